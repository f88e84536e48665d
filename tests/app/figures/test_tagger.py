"""A browser test of the tagger figure."""

from axe import find_violations
from playwright.sync_api import expect

CONLLU = "\ufeff# text = <b> bellt\r\n1\t<b>\t_\tNOUN\r\n2\tbellt\t_\tVERB\r\n\r\n" * 5


def test_hover_then_train_on_file(open_figure):
    driver = open_figure("tagger", "step=11")
    page = driver.page
    page.locator(".prose-words .prose-list > *").nth(1).hover()
    expect(driver.stage).to_contain_text("“plants” as noun: best reached from PRON")
    assert find_violations(page, ".prose") == []

    page.get_by_role("button", name="Train on a CoNLL-U file").click()
    picker, file = page.locator("dialog[open] input"), {"name": "de.conllu", "mimeType": "text/plain"}
    picker.set_input_files(file | {"buffer": CONLLU.replace("VERB", "VVFIN").encode()})
    expect(page.locator("dialog[open] .refusal")).to_contain_text("line 3 has 'VVFIN' in column 4")
    picker.set_input_files(file | {"buffer": CONLLU.encode()})
    page.get_by_role("button", name="Try a held-out sentence").click()
    expect(page.get_by_role("textbox", name="Your sentence")).to_have_value("<b> bellt")
    expect(driver.stage).to_contain_text("<b>")
    assert "bellt" not in page.url
