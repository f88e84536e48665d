"""Converts a scene's description to JSON values, in the page's coordinates, where y is always up."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from .colours import describe_unknown_colour, is_colour_name, is_name, suggest_colour_name
from .marks import Mark

#: The fields that hold a vector.
VECTOR_FIELDS = {
    "at",
    "to",
    "size",
    "radii",
    "position",
    "narrow_position",
    "target",
    "light",
    "lamp",
    "box",
    "initial",
    "pole",
}
#: The names of the fields that each hold one component of a vector.
COMPONENT_FIELDS = ("{}", "d{}", "q{}", "pole_{}", "{}_label")
#: By default a pole points up, whichever axis that is.
DEFAULT_POLE = (0.0, 1.0, 0.0)


def convert_to_spec(value: Any, up: str) -> Any:
    """Convert `value` recursively. A path becomes its file name."""
    if is_dataclass(value):
        members = {item.name: getattr(value, item.name) for item in fields(value)}
        if isinstance(value, Mark):
            members["colour_error"] = _describe_misspelt_colour(value)
        return {"kind": type(value).__name__.lower(), **convert_members(members, up)}
    if isinstance(value, Mapping):
        return {key: convert_to_spec(item, up) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [convert_to_spec(item, up) for item in value]
    return value.name if isinstance(value, Path) else value


def convert_members(members: dict[str, Any], up: str) -> dict[str, Any]:
    """Convert the fields of one object, and rotate its vectors if z is `up`."""
    spec = convert_to_spec(members, up)
    return spec | _rotate_vectors(spec) if up == "z" else spec


def _rotate_vectors(spec: dict[str, Any]) -> dict[str, Any]:
    """Return each vector's (y, z, x). A cyclic permutation is a rotation, so it preserves handedness."""
    rotated = {}
    for name in VECTOR_FIELDS:
        vector = spec.get(name)
        if isinstance(vector, list) and len(vector) == 3 and not (name == "pole" and tuple(vector) == DEFAULT_POLE):
            rotated[name] = [*vector[1:], vector[0]]
    for pattern in COMPONENT_FIELDS:
        names = [pattern.format(axis) for axis in "xyz"]
        if spec.keys() >= set(names):
            x, y, z = (spec[name] for name in names)
            if not (pattern == "pole_{}" and (x, y, z) == DEFAULT_POLE):
                rotated |= zip(names, (y, z, x), strict=True)
    return rotated


def _describe_misspelt_colour(mark: Mark) -> str | None:
    """Return the error that the page reports if `mark.colour`, which resembles a colour's name, is not a column."""
    name = mark.colour
    is_misspelt = is_name(name) and not is_colour_name(name) and suggest_colour_name(name)
    return (
        f'The layer "{mark.layer}" has no column "{name}", and {describe_unknown_colour(name)}' if is_misspelt else None
    )
