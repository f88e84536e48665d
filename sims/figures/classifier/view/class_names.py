"""Shortens class names to fit a chart."""

import re
from collections.abc import Sequence


def abbreviate_names(names: Sequence[str], max_length: int) -> list[str]:
    """Return distinct `names` as distinct labels of at most `max_length` characters, which must be at least 4."""
    if all(len(name) <= max_length for name in names):
        return list(names)
    # Drop the leading words that all names share, as from "Iris-setosa" and "Iris-virginica".
    prefixes = [names[0][: match.end()] for match in re.finditer(r"[-_ ]", names[0]) if len(names) > 1]
    shared = [prefix for prefix in prefixes if all(name.startswith(prefix) and name != prefix for name in names)]
    suffixes = [name.removeprefix(max(shared, key=len, default="")) for name in names]
    for tail_length in (0, (max_length - 1) // 2):
        labels = [_elide(suffix, max_length, tail_length) for suffix in suffixes]
        if len(set(labels)) == len(labels):
            return labels
    return [f"{number} {_elide(suffix, max_length - 2, 0)}" for number, suffix in enumerate(suffixes, 1)]


def _elide(text: str, max_length: int, tail_length: int) -> str:
    if len(text) <= max_length:
        return text
    return f"{text[: max_length - 1 - tail_length]}…{text[len(text) - tail_length :]}"
