from livefig.support.strings import load_built_in_strings
from sims.editing.notices import ENGLISH


def test_page_has_every_notice():
    strings = load_built_in_strings("en")
    assert {key: strings.get(key) for key in ENGLISH} == ENGLISH
