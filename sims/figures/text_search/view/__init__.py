"""Converts the engine's state to layers. Rows that take the pointer have a `page`, or else -1 and a `term`."""

#: What the pointer can select: a page's index, a term, or nothing.
type Item = int | str | None

#: A query's terms take the first TERM_COLOUR_COUNT colours in turn. The next one is for everything else.
TERM_COLOUR_COUNT = 7
NEUTRAL = TERM_COLOUR_COUNT


def assign_term_colours(terms: list[str]) -> dict[str, int]:
    return {term: index % TERM_COLOUR_COUNT for index, term in enumerate(terms)}
