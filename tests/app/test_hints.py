"""The wording of a hint on a touch screen."""

import pytest

from livefig.hints import Hint, parse_hint


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Click a body, or click beside it.", "Tap a body, or tap beside it."),
        ("Count the clicks of the clicker.", "Count the clicks of the clicker."),
    ],
)
def test_plain_hint_says_tap_on_touch_screen(text, expected):
    assert parse_hint(text) == Hint(text, touch=expected)


def test_explicit_touch_wording_is_unchanged():
    assert parse_hint(Hint("Hover.", touch="Hear it click.")).touch == "Hear it click."
