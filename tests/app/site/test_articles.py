import re
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from livefig import manifest
from livefig.site import articles
from livefig.site.assets import Assets
from livefig.support.errors import BuildError

PAGES = {"descent": {"name": "descent", "title": "Descent", "model": "sims.figures.descent.model:Descent"}}
OPENING = "# A *title*\n\nIn short & sweet.\n\n"
FIGURE = '![It\'s $x$.](descent?surface=bowl&controls=view,surface "bowl")\n\n'


def load_article(directory, text, articles_entry="note.md", assets=None):
    (directory / "panel.yaml").write_text(
        f"version: 1\ntitle: T\nsections: [figures: [descent]]\narticles: [{articles_entry}]"
    )
    for name in ("note.md", "descent.md", "My note.md"):
        (directory / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return articles.load_articles(manifest.load_manifest(directory), PAGES, assets or Assets())["note"]


def test_image_syntax_embeds_figure_with_caption(tmp_path):
    article = load_article(tmp_path, f"{OPENING}Before.\n\n## Next\n\n{FIGURE}")
    assert (article.title, article.summary) == ("A title", "In short & sweet.")
    first, second = re.findall("(?s)<section>(.*?)</section>", article.body)
    assert first.strip() == "<p>Before.</p>"
    assert '<live-fig src="../descent/?surface=bowl&amp;controls=view,surface">' in second
    assert re.search('<figure id="bowl"><figcaption>It’s <span[^>]*><math.*</figcaption><live-fig', second)
    assert "<p>" not in second


def test_link_merges_settings_with_later_figure(tmp_path):
    body = load_article(
        tmp_path, f"{OPENING}[a](#bowl?surface=saddle&seed=2) [b](#bowl) [c](../descent/)\n\n{FIGURE}"
    ).body
    assert re.findall('<a href="([^"]*)" data-figure="bowl">', unescape(str(body))) == [
        "../descent/?surface=saddle&controls=view,surface&seed=2",
        "../descent/?surface=bowl&controls=view,surface",
    ]
    assert '<a href="../descent/">c</a>' in body


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=20))
def test_setting_text_round_trips_through_url(text):
    quoted = "".join(f"%{byte:02X}" for byte in text.encode())
    url = articles.EmbeddedFigure(PAGES["descent"], "seed=1").get_url(f"formula={quoted}")
    assert parse_qs(urlsplit(url).query) == {"seed": ["1"], "formula": [text]}


def test_html_is_escaped(tmp_path):
    body = load_article(tmp_path, f"{OPENING}<script>1</script>\n\n![<b onclick=x>](descent)").body
    assert "<script" not in body and "<b " not in body


def test_only_referenced_images_are_published(tmp_path):
    for name in ("my café.png", "private.png"):
        (tmp_path / name).write_bytes(name.encode())
    assets = Assets()
    body = load_article(tmp_path, f"{OPENING}![A café](<my café.png>)", assets=assets).body
    ((name, path),) = assets.files.items()
    assert path.name == "my café.png"
    assert f'<img src="../assets/my%20caf%C3%A9.{name.split(".")[1]}.png" alt="A café"' in body


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("No title.", "note.md:1: an article begins with"),
        ("---\ntitle: A\ntags: [a\n---\n", "note.md:4: invalid front matter"),
        ("---\ntitle: A\n---\n\nB\n\n## More\n\n[a](#less)", "note.md:9: .* label less; .* headings are more"),
        (b"# Caf\xe9", "note.md: this file is not UTF-8"),
        (f"{OPENING}![](decent)", "note.md:5: decent is not a picture .* figures are descent"),
        (f"{OPENING}![](panel.yaml)", "note.md:5: panel.yaml is not a picture"),
        (f"{OPENING}See ![](descent)", "note.md:5: a figure needs a paragraph to itself"),
        (f"{OPENING}![](descent)\n\n![](descent)", "note.md:7: give this figure a one-word label"),
        (f"{OPENING}![](descent?surface=moon)", "note.md:5: surface must be"),
        (f"{OPENING}{FIGURE}One,\n[two](#bowl?sgd_rate=-1)", "note.md:8: sgd_rate must be"),
        (f"{OPENING}{FIGURE}[a](#bowl?rate=1)", "note.md:7: there is no setting named rate"),
        (f"{OPENING}{FIGURE}| a |\n|---|\n| [b](#bow) |", "note.md:9: no figure .* label bow; the labels are bowl"),
    ],
)
def test_error_names_line(tmp_path, text, message):
    with pytest.raises(BuildError, match=message):
        load_article(tmp_path, text)


@pytest.mark.parametrize(
    ("articles_entry", "message"),
    [
        ("lost.md", "there is no file lost.md"),
        ("descent.md", "the site already has a descent/"),
        ("note.md, note.md", "the site already has a note/"),
        ("My note.md", "rename My note.md"),
    ],
)
def test_invalid_entry_names_manifest_line(tmp_path, articles_entry, message):
    with pytest.raises(BuildError, match=f"panel.yaml:4:\\d+: articles: {message}"):
        load_article(tmp_path, OPENING, articles_entry)


def test_social_card_has_article_url_and_first_figure_image(tmp_path):
    cards, url = {"descent": {"url": "elsewhere", "image": "descent.jpg"}}, "https://example.com/"
    assert load_article(tmp_path, OPENING + FIGURE).get_social_card(url, cards) == {
        "url": f"{url}note/",
        "image": "descent.jpg",
    }
    assert load_article(tmp_path, OPENING).get_social_card(url, cards) == {"url": f"{url}note/", "image": None}
    assert load_article(tmp_path, OPENING + FIGURE).get_social_card(None, cards) is None


@pytest.mark.parametrize(
    "text",
    ["$5-$10", "$5–$10", "$5k/$10k", "US$5 or US$10", "$1,000 to $2,000", "$1-$.50", "5$-10$", "$HOME/$USER", "$5."],
)
def test_prices_are_not_equations(tmp_path, text):
    body = load_article(tmp_path, f"{OPENING}It is {text} and $x$.").body
    assert f"It is {text} and <span" in body and body.count("<math") == 1


@pytest.mark.parametrize(
    "text", ["$2x$", "10$^3$", "$n$th", "$3$D", "$x^*$s", "$5-3$", "$a$-$b$", "$$x$$", "$5 **$x$**"]
)
def test_equations_next_to_digits_and_letters_stay_equations(tmp_path, text):
    body = load_article(tmp_path, f"{OPENING}See {text}.").body
    assert "<math" in body and "$" not in body.replace("See $5 <strong>", "")


@pytest.mark.parametrize(
    ("opening", "summary"),
    [
        ("---\ntitle: Ignored\n---\n# 1.10\n\nFirst.", "First."),
        ("---\r\ntitle: 1.10\r\ntags: [a]\r\n---\r\n\r\nFirst.", "First."),
        ("---\ntitle: 1.10\ndescription: Other.\n---", "Other."),
        ('+++\ntitle = "1.10"\nsummary = "Other."\n+++', "Other."),
        ("---\n---\n<!-- a\n\nnote -->\n# 1.10\n\nFirst.<!-- more -->", "First."),
        ("# 1.10\n\n![A caption](descent)", ""),
    ],
)
def test_title_and_summary_come_from_text_or_front_matter(tmp_path, opening, summary):
    article = load_article(tmp_path, f"{opening}\n\n## Next\n\nText.")
    assert (article.title, article.summary) == ("1.10", summary)
    assert article.body.striptags().removeprefix("A captionDescent") == "Next Text."


def test_summary_keeps_links_and_equations(tmp_path):
    article = load_article(tmp_path, "# Hi\n\nSee [the source](https://example.org) for $x^2$.[^1]\n\n[^1]: A note.")
    assert article.summary == "See the source for x^2."
    assert '<a href="https://example.org">the source</a>' in article.summary_html and "<msup>" in article.summary_html


def test_links_to_headings_and_footnotes_have_targets(tmp_path):
    links = "[a](#more) [b](#More-1) [c](#café-au-lait) [d](#own) [e](#bowl-section) Text[^1]"
    headings = "## More\n\n## More\n\n### Café au lait!\n\n## Other {#own}\n\n## Bowl"
    figure = '![Caption[^note]](descent "bowl")'
    body = load_article(tmp_path, f"{OPENING}{links}\n\n{headings}\n\n{figure}\n\n[^1]: Page 3.\n[^note]: Page 4.").body
    ids, targets = re.findall(' id="(.*?)"', body), [*map(unquote, re.findall('href="#(.*?)"', body))]
    assert len(ids) == len(set(ids)) and len(targets) == 9 and set(targets) <= set(ids)
    assert "[^" not in body and "{#" not in body and "Page 4." in body


def test_github_extensions_and_links_between_articles(tmp_path):
    body = load_article(tmp_path, f"{OPENING}~~a~~ https://example.org model.py `<!-- b -->` [c](./note.md#d)").body
    assert re.findall('href="(.*?)"', body) == ["https://example.org", "../note/#d"]
    assert "<s>a</s>" in body and "&lt;!-- b --&gt;" in body
