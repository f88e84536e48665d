"""The reader's selection for each tool, and its encoding as JSON values."""

from typing import Any, NamedTuple

from sims.toolkit.state_validation import is_number_list

MAX_TIME, MAX_COORDINATE = 1e9, 4096


class Selection(NamedTuple):
    """A box in the frame at `time`, in pixels as x + iy. The colour tool uses only `center`."""

    time: float
    center: complex
    size: complex


def encode_selections(selections: dict[str, Selection]) -> dict[str, list[float]] | None:
    return {
        tool: [time, center.real, center.imag, size.real, size.imag]
        for tool, (time, center, size) in selections.items()
    } or None


def parse_selections(saved: Any) -> dict[str, Selection]:
    """Return what `encode_selections` encoded, or raise ValueError."""
    if not isinstance(saved, dict) or not saved.keys() <= {"box", "colour"}:
        raise ValueError(f"a tracking state must have only the keys box and colour; got {saved!r:.40}")
    selections = {}
    for tool, values in saved.items():
        if not (is_number_list(values) and len(values) == 5):
            raise ValueError(f"{tool} must be [time, x, y, width, height]; got {values!r:.40}")
        time, x, y, width, height = values
        if not (0 <= time <= MAX_TIME and all(0 <= value <= MAX_COORDINATE for value in values[1:])):
            raise ValueError(f"{tool} is out of bounds; got {values!r:.40}")
        selections[tool] = Selection(float(time), complex(x, y), complex(width, height))
    return selections
