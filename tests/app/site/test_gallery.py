"""The gallery's rows are balanced for any number of figures, and its index lists each of them."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from livefig.site.gallery import arrange_section, build_subject_index, compute_row_lengths


@pytest.mark.parametrize(("count", "rows"), [(0, []), (1, [1]), (4, [2, 2]), (5, [2, 3]), (6, [3, 3]), (7, [2, 2, 3])])
def test_row_lengths_are_balanced(count, rows):
    assert compute_row_lengths(count, 3) == rows


@given(st.lists(st.floats(0.3, 4), min_size=2, max_size=14), st.booleans())
def test_rows_are_full_with_equal_heights_and_no_single_card(aspects, is_first):
    pages = {f"figure-{index}": {"aspect": aspect, "number": index} for index, aspect in enumerate(aspects)}
    mosaic, other_cards = arrange_section([*pages], pages, is_first)
    assert [card.page for card in mosaic + other_cards] == [*pages.values()]
    assert len(mosaic) in ({0, 3, 5} if is_first else {0})
    lengths = compute_row_lengths(len(other_cards), 3)
    for length, end in zip(lengths, accumulate(lengths), strict=True):
        row = other_cards[end - length : end]
        assert len(row) > 1 and sum(card.wide_fraction for card in row) == pytest.approx(1)
        assert [card.wide_fraction / card.aspect for card in row] == pytest.approx(
            [row[0].wide_fraction / row[0].aspect] * length
        )


def test_subject_index_is_alphabetical_and_merges_letter_case():
    first = {"name": "first", "subjects": ["Waves", "k-means", "waves"]}
    second = {"name": "second", "subjects": ["WAVES", "Équations", "Fluids"]}
    assert [*build_subject_index([first, second, {"name": "third", "subjects": []}]).items()] == [
        ("Équations", [second]),
        ("Fluids", [second]),
        ("k-means", [first]),
        ("Waves", [first, second]),
    ]


def test_gallery_links_reach_sections_and_index_lists_every_figure(shared_driver, gallery_url, pages):
    page = shared_driver.page
    page.goto(gallery_url)
    for link in page.locator(".contents a").all():
        assert page.locator(f"{link.get_attribute('href')} h2").text_content() == link.text_content()
    indexed = page.eval_on_selector_all(".subjects a", "(links) => links.map((link) => link.getAttribute('href'))")
    assert {*indexed} == {f"{name}/" for name in pages}
