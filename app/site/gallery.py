"""Arranges the gallery: cards that fill every row, whatever their number, and an index of their subjects."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import normalize

#: The range of a thumbnail's width over its height. A picture outside it is cropped.
MIN_ASPECT, MAX_ASPECT = 1.2, 2.0


class Card(NamedTuple):
    page: dict[str, Any]
    aspect: float
    #: Its fraction of its row's width, on a wide screen and on a narrow one.
    wide_fraction: float
    narrow_fraction: float


def compute_row_lengths(count: int, max_length: int) -> list[int]:
    """Divide `count` cards evenly among the fewest rows. Short rows, whose pictures are larger, come first."""
    row_count = -(-count // max_length)
    return [(count + row) // row_count for row in range(row_count)]


def _compute_width_fractions(aspects: Sequence[float], max_length: int) -> list[float]:
    """Return each picture's fraction of its row, such that a row's pictures are equally tall without cropping."""
    remaining = iter(aspects)
    rows = [list(islice(remaining, length)) for length in compute_row_lengths(len(aspects), max_length)]
    return [aspect / sum(row) for row in rows for aspect in row]


def _create_cards(pages: Sequence[dict[str, Any]]) -> list[Card]:
    """Lay out up to three figures in a row, or two on a narrow screen."""
    aspects = [min(max(page["aspect"], MIN_ASPECT), MAX_ASPECT) for page in pages]
    return [
        *map(
            Card,
            pages,
            aspects,
            _compute_width_fractions(aspects, 3),
            _compute_width_fractions(aspects, 2),
            strict=True,
        )
    ]


def arrange_section(names: Sequence[str], rendered: dict[str, Any], is_first: bool) -> tuple[list[Card], list[Card]]:
    """Return a section's mosaic and its other cards. Only the first has a mosaic, which never leaves one card over."""
    pages = [rendered[name] for name in names]
    sizes = [size for size in (5, 3) if is_first and size <= len(pages) and len(pages) - size != 1]
    size = max(sizes, default=0)
    return _create_cards(pages[:size]), _create_cards(pages[size:])


def build_subject_index(pages: Iterable[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """Return the pages of each subject, in alphabetical order. Subjects that differ only in letter case are merged."""
    spellings: dict[str, str] = {}
    pages_by_key: dict[str, dict[str, dict[str, Any]]] = {}
    for page in pages:
        for subject in page["subjects"]:
            # Decomposing sorts an accented letter beside its base letter.
            key = normalize("NFKD", subject).casefold()
            spellings.setdefault(key, subject)
            pages_by_key.setdefault(key, {})[page["name"]] = page
    return {spellings[key]: [*pages_by_key[key].values()] for key in sorted(spellings)}
