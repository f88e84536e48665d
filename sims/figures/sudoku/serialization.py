"""Validates the reader's edits: the clues of each problem that they have changed, by the problem's key."""

import re
from typing import Any

from .maps import AUSTRALIA
from .problems import PUZZLES
from .settings import MAX_REGIONS, MIN_REGIONS

VARIABLE_COUNTS = dict.fromkeys(PUZZLES, 81) | {"australia": len(AUSTRALIA)}
VARIABLE_COUNTS |= {f"island-{count}": count for count in range(MIN_REGIONS, MAX_REGIONS + 1)}


def parse_edits(saved: Any) -> dict[str, str]:
    """Return `saved` as {problem key: clues}, or raise ValueError."""
    if not isinstance(saved, dict) or not saved:
        raise ValueError(f"the state must be an object with the clues of at least one problem; got {saved!r:.40}")
    for key, clues in saved.items():
        if key not in VARIABLE_COUNTS:
            raise ValueError(f"the state has the unknown problem {key!r:.40}")
        if not (isinstance(clues, str) and re.fullmatch(f"[.1-9]{{{VARIABLE_COUNTS[key]}}}", clues)):
            raise ValueError(f"the clues of {key} must be {VARIABLE_COUNTS[key]} digits or dots; got {clues!r:.40}")
    return dict(saved)
