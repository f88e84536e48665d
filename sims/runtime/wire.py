"""A reply as bytes: the header's length (4 bytes, little-endian), the header in JSON, then the arrays it points to."""

import datetime
import json
from typing import Any

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.layers import SCALAR_TYPES, FrozenLayer

ALIGNMENT = 8
#: JavaScript has no convenient arrays of these.
SUBSTITUTE_TYPES = {"bool": "uint8", "float16": "float32"}
#: {the code of a 64-bit integer type: the type that an array is sent as if all of its values fit}
NARROW_TYPES = {"i8": np.dtype(np.int32), "u8": np.dtype(np.uint32)}
#: For each type of array, the type that it is sent as, and that type's name on the wire.
WIRE_TYPES = {
    dtype: (sent, sent.str[1:])
    for dtype in map(np.dtype, "?bhiqBHIQefd")
    for sent in [np.dtype(SUBSTITUTE_TYPES.get(dtype.name, dtype))]
}
#: The types that are always sent unconverted, and their names on the wire.
NATIVE_CODES = {dtype: code for dtype, (sent, code) in WIRE_TYPES.items() if sent == dtype and code not in NARROW_TYPES}
#: A column's values, a copy of them that is quick to compare, and whether they are frozen.
SentColumn = tuple[Any, Any, bool]
UNSENT: SentColumn = None, None, False


def encode_reply(reply: dict[str, Any]) -> bytes:
    """Each array becomes {"$": its type, "shape": ..., "at": its offset}. NaN outside an array becomes null."""
    parts: list[bytes] = []
    offset = 0

    def encode_object(value: Any) -> Any:
        """Replace a value that JSON cannot hold. The encoder, which is in C, traverses all the rest."""
        nonlocal offset
        if not (isinstance(value, np.ndarray) and (shape := value.shape)):
            return _convert_to_json(value)
        if not (code := NATIVE_CODES.get(value.dtype)):
            if value.dtype not in WIRE_TYPES:
                return value.tolist()
            value, code = _convert_array(value)
        data, array_offset = np.ndarray.tobytes(value), offset
        if remainder := len(data) % ALIGNMENT:
            data += bytes(ALIGNMENT - remainder)
        parts.append(data)
        offset += len(data)
        return {"$": code, "shape": shape, "at": array_offset}

    text = json.dumps(reply, default=encode_object, separators=(",", ":"))
    if "NaN" in text or "Infinity" in text:
        text = json.dumps(json.loads(text, parse_constant=lambda _: None))
    header = text.encode() + b" " * (-(4 + len(text)) % ALIGNMENT)
    return b"".join([len(header).to_bytes(4, "little"), header, *parts])


def _convert_array(array: np.ndarray) -> tuple[np.ndarray, str]:
    """Return `array` in a type that JavaScript has, and that type's name on the wire."""
    dtype, code = WIRE_TYPES[array.dtype]
    array = np.asarray(array, dtype)
    if code in NARROW_TYPES and ((narrowed := array.astype(NARROW_TYPES[code])) == array).all():
        return narrowed, narrowed.dtype.str[1:]
    return array, code


def _convert_to_json(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "to_wire"):
        return value.to_wire()
    raise TypeError(f"a {type(value).__name__} cannot be sent to the page")


class FrameDiffer:
    """Holds the last frame, so that only the columns that differ from it are sent."""

    def __init__(self) -> None:
        self._sent: dict[str, dict[str, SentColumn]] = {}
        #: Those of the last frame's layers that are frozen, and None for the rest.
        self._frozen_layers: dict[str, Layer | None] = {}

    def get_row_count(self, layer: str) -> int:
        """Return how many rows a layer had in the last frame."""
        columns = (values for values, *_ in self._sent.get(layer, {}).values())
        return max((max(getattr(values, "shape", None) or [len(values)]) for values in columns), default=0)

    def diff_frame(self, frame: Frame) -> Frame:
        """Return the columns that are new or different, and None for each that has gone."""
        sent_layers, frozen_layers, ndarray = self._sent, self._frozen_layers, np.ndarray
        changed: Frame = {}
        for layer, columns in frame.items():
            if layer not in sent_layers:
                sent_layers[layer] = {}
            elif columns is frozen_layers[layer]:
                continue
            sent, is_layer_frozen = sent_layers[layer], type(columns) is FrozenLayer
            frozen_layers[layer], changed_columns = columns if is_layer_frozen else None, {}
            for name, values in columns.items():
                previous_values, previous_copy, is_frozen = sent.get(name, UNSENT)
                if is_frozen and values is previous_values:
                    continue
                # The common case is written out, as a call would take a third of the time.
                if type(values) is ndarray and not (dtype := values.dtype).hasobject:
                    copy = values.tobytes(), values.shape, dtype
                else:
                    copy = _copy_for_comparison(values)
                if copy != previous_copy:
                    changed_columns[name] = values
                sent[name] = values, copy, is_layer_frozen or (values is previous_values and _is_frozen(values))
            if len(sent) > len(columns):
                for name in [name for name in sent if name not in columns]:
                    changed_columns[name] = None
                    del sent[name]
            if changed_columns:
                changed[layer] = changed_columns
        if len(sent_layers) > len(frame):
            for layer in [layer for layer in sent_layers if layer not in frame]:
                del frozen_layers[layer]
                if names := sent_layers.pop(layer):
                    changed[layer] = dict.fromkeys(names)
        return changed


def _is_frozen(values: Any) -> bool:
    if isinstance(values, tuple):
        return SCALAR_TYPES.issuperset(map(type, values)) or all(map(_is_frozen, values))
    return isinstance(values, np.ndarray) and not values.flags.writeable


def _copy_for_comparison(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        dtype = values.dtype
        return values.tolist() if dtype.hasobject else values.tobytes(), values.shape, dtype
    if not isinstance(values, (list, tuple)):
        return values
    return list(values if SCALAR_TYPES.issuperset(map(type, values)) else map(_copy_for_comparison, values))
