"""N-body gravity: integrators, orbital elements and an ephemeris of the solar system."""

import importlib
from typing import Any

from .elements import Elements, orbital_elements
from .point_masses import integrate
from .system import METHODS, Outcome, System

#: {attribute: defining module}, imported on first access. The build ships these only with a model that imports them.
LAZY_EXPORTS = {"moon_position": ".solar.ephemeris", "planet_positions": ".solar.ephemeris"}
__all__ = [
    "METHODS",
    "Elements",
    "Outcome",
    "System",
    "integrate",
    "moon_position",
    "orbital_elements",
    "planet_positions",
]


def __getattr__(name: str) -> Any:
    if name in LAZY_EXPORTS:
        return getattr(importlib.import_module(LAZY_EXPORTS[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
