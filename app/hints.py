"""The line under a stage that says what to try, worded for a mouse and for a touch screen."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Hint:
    """A hint with another wording for touch screens, which have no hover, wheel or keys.

    A plain string needs none: on a touch screen its word "click" becomes "tap".
    """

    text: str
    touch: str


def parse_hint(hint: str | Hint) -> Hint:
    """Return `hint` with both wordings, deriving `touch` if it is a plain string."""
    if isinstance(hint, Hint):
        return hint
    return Hint(hint, touch=re.sub(r"\bClick\b", "Tap", re.sub(r"\bclick\b", "tap", hint)))
