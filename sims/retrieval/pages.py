"""Parses one text into pages. A line `# Title` starts a page, and `[[Title]]` or `[[Title|label]]` is a link."""

import re
from typing import NamedTuple

from sims.text import split_words

HEADING = re.compile(r"^#{1,6}(?!#)(.*)", re.MULTILINE)
CLOSING_HASHES = re.compile(r"\s#+$")
LINK = re.compile(r"\[\[([^\[\]|]*)(?:\|([^\[\]]*))?\]\]")
#: The number of words in the label of a page that has no heading.
LABEL_WORD_COUNT = 3


class Page(NamedTuple):
    title: str
    #: The text to index: any heading, and then the body with each link replaced by its label.
    text: str
    #: The indices of the pages that it links to, once each, in order of appearance and without itself.
    links: tuple[int, ...]
    #: The link targets that are the title of no page.
    broken_links: tuple[str, ...]


class ParsedPages(NamedTuple):
    pages: list[Page]
    #: The text before the first heading, which belongs to no page.
    preamble: str


def parse_pages(source: str, max_pages: int = 2000) -> ParsedPages:
    """Split `source` at its headings. Without any, each paragraph is a page, or each line of a single paragraph.

    Links ignore case and punctuation. If several pages have the same title, links lead to the first.
    """
    if "\0" in source:
        raise ValueError("the documents contain a NUL character, so they are not plain text")
    source = "\n".join(line.strip() for line in source.removeprefix("\ufeff").splitlines()).strip()
    preamble, *parts = HEADING.split(source)
    if parts:
        headings, bodies = [CLOSING_HASHES.sub("", heading).strip() for heading in parts[::2]], parts[1::2]
    else:
        bodies = re.split(r"\n{2,}", source) if "\n\n" in source else source.splitlines()
        preamble, headings = "", [""] * len(bodies)
    if len(bodies) > max_pages:
        raise ValueError(f"the documents may have at most {max_pages:,} pages; got {len(bodies):,}")

    texts = [" ".join(LINK.sub(lambda link: link[2] or link[1], body).split()) for body in bodies]
    titles = [heading or _format_label(text) for heading, text in zip(headings, texts, strict=True)]
    indices_by_key = {_get_title_key(title): index for index, title in reversed(list(enumerate(titles)))}
    pages = []
    for index, (heading, body) in enumerate(zip(headings, bodies, strict=True)):
        targets = {name: indices_by_key.get(_get_title_key(name)) for name, _ in LINK.findall(body)}
        links = dict.fromkeys(target for target in targets.values() if target is not None and target != index)
        broken_links = (" ".join(name.split()) for name, target in targets.items() if target is None)
        text = f"{heading}: {texts[index]}" if heading else texts[index]
        pages.append(Page(titles[index], text, tuple(links), tuple(broken_links)))
    return ParsedPages(pages, preamble.strip())


def _format_label(text: str) -> str:
    words = text.split()
    return " ".join(words[:LABEL_WORD_COUNT]) + "…" * (len(words) > LABEL_WORD_COUNT) or "Untitled"


def _get_title_key(title: str) -> str:
    """Keep "+" and "#", which are all that distinguishes some names, and a title that has no word."""
    return " ".join(split_words(title) + re.findall("[+#]", title)) or title.strip()
