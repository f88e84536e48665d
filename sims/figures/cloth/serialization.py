"""Encodes and validates the reader's pins, ball position and cuts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sims.toolkit.dragging import Point
from sims.toolkit.state_validation import is_integer_list, parse_position

from .scenes import Scene
from .sheet import MAX_PINS, WORLD_LIMIT_M, Sheet


class Edits(NamedTuple):
    """Validated saved state."""

    #: By slot.
    pins_m: dict[int, Point]
    ball_m: Point | None
    removed_edges: NDArray[np.bool]


def encode_edits(sheet: Sheet) -> dict[str, Any] | None:
    """Return the differences between `sheet` and its scene as JSON values, or None if there are none."""
    mesh, scene = sheet.mesh, sheet.scene
    saved: dict[str, Any] = {}
    pins = sorted(
        [*mesh.grid_indices[:, slot].tolist(), *encode_point(sheet.anchor_targets_m[slot])]
        for slot in sheet.pinned_slots
    )
    if pins != sorted(encode_scene_pins(scene)):
        saved["pins"] = pins
    if scene.ball_m and encode_point(sheet.ball_target_m) != encode_point(scene.ball_m):
        saved["ball"] = encode_point(sheet.ball_target_m)
    if sheet.torn_edge_count:
        # Run-length encoding: the runs are alternately of intact and of removed edges.
        run_starts = np.flatnonzero(np.diff(mesh.intact_edges.ravel(), prepend=True))
        saved["cuts"] = np.diff(run_starts, prepend=0).tolist()
    return {"side": mesh.resolution, **saved} if saved else None


def parse_edits(saved: Any, sheet: Sheet) -> Edits:
    """Decode what `encode_edits` returned, or raise ValueError if it is invalid for `sheet`."""
    mesh, scene = sheet.mesh, sheet.scene
    if not isinstance(saved, dict) or saved.keys() - {"side", "pins", "ball", "cuts"}:
        raise ValueError(f"the saved cloth must hold only side, pins, ball and cuts; got {saved!r:.40}")
    if (side := saved.get("side")) != mesh.resolution:
        raise ValueError(f"the pins and cuts were saved at another resolution: {side!r:.40}, not {mesh.resolution}")

    pins = saved.get("pins", encode_scene_pins(scene))
    if not isinstance(pins, list) or len(pins) > MAX_PINS:
        raise ValueError(f"pins must be a list of at most {MAX_PINS}; got {pins!r:.40}")
    for pin in pins:
        if not (isinstance(pin, list) and len(pin) == 5 and is_integer_list(pin[:2], 0, mesh.resolution - 1)):
            raise ValueError(f"a pin must be a row and a column of the sheet, then x, y and z; got {pin!r:.40}")
    pins_m = {int(mesh.slot_grid[pin[0], pin[1]]): parse_point(pin[2:], "a pin", scene) for pin in pins}

    if "ball" in saved and scene.ball_m is None:
        raise ValueError("this scene has no ball")
    ball_m = parse_point(saved["ball"], "the ball", scene) if "ball" in saved else None

    run_lengths, edge_count = saved.get("cuts", []), mesh.intact_edges.size
    if not is_integer_list(run_lengths, 0, edge_count) or sum(run_lengths) > edge_count:
        raise ValueError(f"cuts must be run lengths that fit the sheet's {edge_count} edges; got {run_lengths!r:.40}")
    is_removed = np.repeat(np.arange(len(run_lengths) + 1) % 2 == 1, [*run_lengths, edge_count - sum(run_lengths)])
    return Edits(pins_m, ball_m, is_removed.reshape(mesh.intact_edges.shape))


def apply_edits(edits: Edits, sheet: Sheet) -> None:
    """Apply `edits` to a `sheet` that is in its initial state."""
    sheet.anchor_targets_m = edits.pins_m
    if edits.ball_m is not None:
        sheet.ball_target_m = edits.ball_m
        sheet.balls[0, :3] = edits.ball_m
    sheet.cut_edges(edits.removed_edges)
    sheet.rebuild_attachments()


def encode_scene_pins(scene: Scene) -> list[list[float]]:
    """Return the row, column, x, y and z of each of the scene's pins."""
    return [[*pin, *encode_point(scene.pos_m[:, *pin])] for pin in scene.pins]


def encode_point(point_m: Any) -> list[float]:
    """Return `point_m` rounded to 0.1 mm."""
    return [round(float(value), 4) for value in point_m]


def parse_point(values: Any, name: str, scene: Scene) -> Point:
    """Return `values` as a point within the world's limits, raised to the floor if it is below that."""
    x, y, z = parse_position(values, [-WORLD_LIMIT_M] * 3, [WORLD_LIMIT_M] * 3, name)
    return np.array([x, max(y, scene.floor_m), z])
