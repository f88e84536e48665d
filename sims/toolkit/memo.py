"""Avoids recomputing a result whose inputs have not changed."""

from collections.abc import Callable
from typing import Any

from sims.simulation import Frame

from .layers import freeze_frame


class LastValueCache[Result]:
    """Caches the last result, and recomputes it when the key changes. A key need not be hashable."""

    def __init__(self) -> None:
        self._entry: tuple[Any, Result] | None = None

    def get(self, key: Any, compute: Callable[..., Result], *arguments: Any) -> Result:
        """Return `compute(*arguments)`, which is called only if the key differs from the last."""
        if self._entry is None or self._entry[0] != key:
            self._entry = key, compute(*arguments)
        return self._entry[1]


class LayerCache:
    """Caches groups of layers. Their arrays are made read-only, so that the player does not compare them either."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Any, Frame]] = {}

    def get(self, name: str, key: Any, build_layers: Callable[..., Frame], *arguments: Any) -> Frame:
        """Return `build_layers(*arguments)`, which is called only if `key` differs from the last one for `name`."""
        entry = self._entries.get(name)
        if entry is None or entry[0] != key:
            entry = self._entries[name] = key, freeze_frame(build_layers(*arguments))
        return entry[1]
