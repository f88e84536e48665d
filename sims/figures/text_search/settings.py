"""The settings of the text-search figure."""

from typing import Any

import param

from sims.setting_group import SettingGroup
from sims.settings import Listed, Logarithmic, Paragraph

from . import samples

MAX_CHARACTERS, MAX_PAGES = 100_000, 200
DEFAULT_QUERIES = {"sample": "moon AND (ocean OR volcanoes)", "own": "water OR flour"}


class TextSearchSettings(SettingGroup):
    view: param.Selector[str] = param.Selector(
        default="crawl",
        objects={"Crawl": "crawl", "Index": "index", "Ranks": "ranks"},
        label="Show",
        doc="The links between pages, the posting lists, or the score of each result.",
    )
    query = param.String(
        DEFAULT_QUERIES["sample"], label="Search", doc="Words, with AND, OR, NOT and brackets. A space means AND."
    )
    pages: param.Selector[str] = param.Selector(
        default="sample",
        objects={"Solar System": "sample", "Your own": "own"},
        label="Pages",
        doc="Thirty model-written pages, or your documents.",
    )
    documents = Paragraph(
        samples.KITCHEN,
        rows=8,
        longest=MAX_CHARACTERS,
        label="Your documents",
        doc="A line “# Title” starts a page, and [[Title]] links to it. With no titles, each paragraph is a page.",
    )
    start = Listed(1, bounds=(1, MAX_PAGES), label="Crawl from", doc="The page that the crawler fetches first.")
    target = Listed(
        26, bounds=(1, MAX_PAGES), label="Path to", doc="The end of the path, and the result whose score is explained."
    )
    use_idf = param.Boolean(True, label="Favour rare words", doc="Weight each word by its inverse document frequency.")
    normalize = param.Boolean(True, label="Divide by length", doc="Scale each page's vector to length 1.")
    sublinear_tf = param.Boolean(False, label="Damp repeated words", doc="Replace a count n with 1 + ln n.")
    fetch_unlinked = param.Boolean(
        True, label="Fetch unlinked pages too", doc="When the queue is empty, go on with a page that no link led to."
    )
    speed = Logarithmic(3.0, bounds=(0.5, 60), label="Speed (pages/s)", doc="How fast the crawler fetches.")

    presets = {"pages": {"own": {"start": 1, "target": 4}}}

    @classmethod
    def get_dependent_defaults(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Each sample has its own query, but one that the reader has typed is kept."""
        return {"query": DEFAULT_QUERIES[settings["pages"]]}

    @property
    def source_text(self) -> str:
        return self.documents if self.pages == "own" else samples.SOLAR_SYSTEM
