"""Encodes each obstacle or emitter as [kind, dye, radius, x, y, ...], with lengths in integer millimetres."""

from typing import Any

from .scene_objects import (
    DYE_COUNT,
    KINDS,
    MAX_OBJECTS,
    MAX_RADIUS_M,
    MIN_RADIUS_M,
    SceneObject,
    SceneObjects,
    check_capacity,
)

#: An obstacle that is dragged by one end may extend outside the tank, to this distance from the origin.
MAX_DISTANCE_M = 5.0


def encode_objects(objects: SceneObjects) -> list[Any]:
    return [_encode_object(scene_object) for scene_object in objects]


def decode_objects(saved: Any, length_m: float) -> SceneObjects:
    """Validate and decode the result of `encode_objects`, for a tank that is `length_m` long."""
    if not isinstance(saved, list) or not all(isinstance(row, list) and len(row) >= 3 for row in saved):
        raise ValueError("state must be a list of [kind, dye, radius, x, y, ...] rows")
    objects = tuple(_decode_object(row, index, length_m) for index, row in enumerate(saved[: MAX_OBJECTS + 1]))
    check_capacity(objects)
    return objects


def _encode_object(scene_object: SceneObject) -> list[Any]:
    kind, points, radius_m, dye = scene_object
    coordinates_mm = [round(1000 * value) for point in points for value in (point.real, point.imag)]
    return [kind, dye, round(1000 * radius_m), *coordinates_mm]


def _decode_object(row: list[Any], index: int, length_m: float) -> SceneObject:
    kind, dye, radius_mm, *coordinates_mm = row
    if kind not in KINDS or any(type(value) is not int for value in row[1:]):
        raise ValueError(f"object {index} must be one of {', '.join(KINDS)}, followed by integers")
    if not coordinates_mm or len(coordinates_mm) % 2:
        raise ValueError(f"object {index} must have pairs of coordinates; got {len(coordinates_mm)} values")
    if not MIN_RADIUS_M <= radius_mm / 1000 <= MAX_RADIUS_M or dye not in range(DYE_COUNT):
        raise ValueError(
            f"object {index} must have a radius from {MIN_RADIUS_M} to {MAX_RADIUS_M} m "
            f"and a dye from 0 to {DYE_COUNT - 1}"
        )
    points = tuple(complex(x / 1000, y / 1000) for x, y in zip(coordinates_mm[::2], coordinates_mm[1::2], strict=True))
    is_in_tank = len(points) == 1 and 0 <= points[0].real <= length_m and 0 <= points[0].imag <= 1
    if max(map(abs, points)) > MAX_DISTANCE_M or not (is_in_tank or kind == "obstacle"):
        raise ValueError(f"object {index} ({kind}) is outside the tank of {length_m} m by 1 m")
    return SceneObject(kind, points, radius_mm / 1000, dye)
