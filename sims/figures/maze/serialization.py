"""Encodes the reader's map edits for a link or for storage, and validates and decodes them."""

from typing import Any

from sims.toolkit.grid_codec import decode_grid, encode_grid
from sims.toolkit.state_validation import parse_position

from .edits import MAX_COORDINATE, MAX_LAYERS, MAX_PAINT_RESOLUTION, MapEdits
from .map_presets import WALL, Position


def encode_edits(edits: MapEdits) -> dict[str, Any] | None:
    """Return JSON values, or None if `edits` is empty."""
    layers = [*map(encode_grid, edits.layers)]
    endpoints = edits.endpoints and [*map(list, edits.endpoints)]
    fields = {"dabs": layers and layers[0], "overlays": layers[1:], "ends": endpoints}
    return {name: value for name, value in fields.items() if value} or None


def decode_edits(saved: Any) -> MapEdits:
    """Reverse `encode_edits`."""
    return MapEdits() if saved is None else parse_edits(saved)


def parse_edits(saved: Any) -> MapEdits:
    """Return the non-empty edits in `saved`, or raise ValueError."""
    if not isinstance(saved, dict) or not saved or saved.keys() - {"dabs", "overlays", "ends"}:
        raise ValueError(f"a maze's state must be an object with dabs, overlays or ends; got {saved!r:.40}")
    encoded_layers = [saved["dabs"], *saved.get("overlays", [])] if saved.keys() - {"ends"} else []
    if len(encoded_layers) > MAX_LAYERS:
        raise ValueError(f"the state has {len(encoded_layers):,} layers of paint; the limit is {MAX_LAYERS}")
    layers = tuple(decode_grid(layer, MAX_PAINT_RESOLUTION, WALL + 1) for layer in encoded_layers)
    if "ends" not in saved:
        return MapEdits(layers)
    match saved["ends"]:
        case [start, goal]:
            return MapEdits(layers, (_parse_endpoint(start, "the start"), _parse_endpoint(goal, "the goal")))
    raise ValueError(f"ends must be one start and one goal; got {saved['ends']!r:.40}")


def _parse_endpoint(saved: Any, name: str) -> Position:
    y, x = parse_position(saved, (0, 0), (MAX_COORDINATE, MAX_COORDINATE), name)
    return y, x
