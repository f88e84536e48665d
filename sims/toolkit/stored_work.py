"""Serializes a reader's work for storage in the browser, as a graph of immutable, content-addressed parts.

A part is JSON that may hold NumPy arrays and other parts. A part that several states share, such as a loaded file, is
encoded and stored once, so an edit costs only the parts that it changes.
"""

import base64
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypedDict

import numpy as np

#: Quotes inside a JSON string are escaped, so a reader's text cannot match this.
REFERENCE = re.compile(r'\{"\$part":"([0-9a-f]{32})"\}')


class StoredWork(TypedDict):
    """The key of the root part, and the JSON of every part by key."""

    root: str
    parts: dict[str, str]


class Part:
    """An encoded value. Two parts are equal if their contents are."""

    def __init__(self, key: str, text: str, children: dict[str, Part]) -> None:
        self.key, self.text, self.children = key, text, children

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @classmethod
    def encode(cls, value: Any) -> Part:
        """Copy JSON values, numeric arrays and nested parts into a new part. Tuples become lists."""
        children: dict[str, Part] = {}

        def encode_object(item: Any) -> Any:
            if isinstance(item, Part):
                children[item.key] = item
                return {"$part": item.key}
            if isinstance(item, np.ndarray) and not item.dtype.hasobject:
                data = base64.b64encode(item.tobytes()).decode()
                return {"$array": item.dtype.str, "shape": item.shape, "data": data}
            if isinstance(item, np.generic):
                return item.item()
            raise TypeError(f"saved work may hold only JSON values, arrays and parts; got {type(item).__name__}")

        text = json.dumps(value, default=encode_object, separators=(",", ":"))
        return cls(blake2b(text.encode(), digest_size=16).hexdigest(), text, children)

    @classmethod
    def load(cls, stored: StoredWork) -> Part:
        """Rebuild the graph under `stored["root"]`. Raise ValueError if a part is missing."""
        loaded: dict[str, Part] = {}

        def load_part(key: str) -> Part:
            if key not in loaded:
                if (text := stored["parts"].get(key)) is None:
                    raise ValueError("part of it is missing from the browser's storage")
                loaded[key] = cls(key, text, {child: load_part(child) for child in REFERENCE.findall(text)})
            return loaded[key]

        return load_part(stored["root"])

    def decode(self) -> Any:
        """Return a new copy of the value. Nested parts stay encoded."""

        def decode_object(item: dict[str, Any]) -> Any:
            if "$part" in item:
                return self.children[item["$part"]]
            if "$array" in item:
                data = bytearray(base64.b64decode(item["data"]))
                return np.frombuffer(data, item["$array"]).reshape(item["shape"])
            return item

        return json.loads(self.text, object_hook=decode_object)

    def walk(self) -> Iterator[Part]:
        """Yield this part and each of its descendants once."""
        pending, visited = [self], {self.key}
        while pending:
            yield (part := pending.pop())
            pending += [child for key, child in part.children.items() if key not in visited]
            visited.update(part.children)


@lru_cache(maxsize=16)
def encode_text(text: str) -> Part:
    """Return the part for a string that may be long, without encoding it again for each edit."""
    return Part.encode(text)


class WorkExporter:
    """Sends the page each part once. Nothing is sent until the work differs from `initial_root`."""

    def __init__(self, token: int, initial_root: Part, stored: StoredWork | None = None) -> None:
        self._token = token
        self._root_key = initial_root.key
        self._sent_keys = set(stored["parts"] if stored else ())

    def export_changes(self, root: Part) -> dict[str, Any] | None:
        """Return the "root" key, all "keys" in use and the unsent "parts", or None if `root` was the last one sent."""
        if root.key == self._root_key:
            return None
        texts = {part.key: part.text for part in root.walk()}
        unsent = {key: text for key, text in texts.items() if key not in self._sent_keys}
        self._root_key, self._sent_keys = root.key, set(texts)
        return {"store": self._token, "root": root.key, "keys": list(texts), "parts": unsent}
