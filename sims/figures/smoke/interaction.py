"""Stirs and paints the fluid, and draws, moves or erases obstacles and emitters. A position is x + iy, in metres."""

import math

from sims.pointer import Grip, Pointer
from sims.smoke.fluid import Fluid, Splat
from sims.toolkit.gestures import DragHandler, Interaction

from .scene_editor import SceneEditor
from .scene_objects import DYE_COUNT, SceneObject, create_splat, round_to_mm
from .scenes import SCENES, STEP_S
from .settings import SmokeSettings

MAX_DRAG_SPEED_M_S = 3.0
#: The minimum distance between the points of a drawn wall.
MIN_SEGMENT_M = 0.025


def get_drag_velocity(displacement_m: complex) -> complex:
    """Return the velocity that covers `displacement_m` in one step, up to MAX_DRAG_SPEED_M_S."""
    return displacement_m / max(STEP_S, abs(displacement_m) / MAX_DRAG_SPEED_M_S)


def sample_segment(start: complex, stop: complex, brush_m: float) -> list[complex]:
    """Return points after `start` up to `stop`, close enough for a brush of radius `brush_m` to leave no gaps."""
    count = 1 + int(2 * abs(stop - start) / brush_m)
    return [start + (stop - start) * (n + 1) / count for n in range(count)]


class SceneDrag(DragHandler):
    """An undoable drag in the tank. A subclass implements `apply_segment`."""

    def __init__(self, interaction: SmokeInteraction, position: complex, index: int = -1) -> None:
        self.interaction, self.position, self.index = interaction, position, index
        self.transaction = interaction.editor.begin_edit()

    def move(self, event: Pointer) -> None:
        editor = self.interaction.editor
        objects, start, self.position = list(editor.objects), self.position, self.interaction.clamp_to_tank(event)
        self.apply_segment(objects, start, self.position)
        editor.set_objects(tuple(objects))

    def apply_segment(self, objects: list[SceneObject], start: complex, stop: complex) -> None:
        """Respond to a move from `start` to `stop`, editing `objects` in place."""
        raise NotImplementedError


class StirDrag(SceneDrag):
    """Paints dye immediately, and stirs in the next step."""

    def apply_segment(self, objects: list[SceneObject], start: complex, stop: complex) -> None:
        interaction, brush_m = self.interaction, self.interaction.settings.brush
        dye, amount = interaction.dye_index, 0.0 if interaction.settings.dye == "none" else 0.9
        points = sample_segment(start, stop, brush_m)
        interaction.fluid.add_splats([create_splat(point, brush_m, dye=dye, amount=amount) for point in points])
        interaction.pending_stir = interaction.pending_stir[0] if interaction.pending_stir else start, stop

    def cancel(self) -> None:
        self.interaction.pending_stir = None


class EraseDrag(SceneDrag):
    def apply_segment(self, objects: list[SceneObject], start: complex, stop: complex) -> None:
        brush_m = self.interaction.settings.brush
        points = sample_segment(start, stop, brush_m)
        objects[:] = [item for item in objects if min(map(item.get_distance_m, points)) > brush_m / 2]


class WallDrag(SceneDrag):
    """Extends the obstacle at `index`."""

    def apply_segment(self, objects: list[SceneObject], start: complex, stop: complex) -> None:
        wall = objects[self.index]
        if abs(stop - wall.points[-1]) >= MIN_SEGMENT_M:
            objects[self.index] = wall._replace(points=(*wall.points, stop))


class ObjectDrag(SceneDrag):
    """Moves the object at `index`. An emitter is centered on the pointer, which keeps it in the tank."""

    def apply_segment(self, objects: list[SceneObject], start: complex, stop: complex) -> None:
        scene_object, offset, displacements = objects[self.index], stop - start, self.interaction.pending_displacements
        if offset and scene_object.kind != "obstacle":
            offset = stop - scene_object.points[0]
        objects[self.index] = scene_object.translate(offset)
        displacements[self.index] = displacements.get(self.index, 0j) + offset


class SmokeInteraction(Interaction):
    def __init__(self, fluid: Fluid, editor: SceneEditor, settings: SmokeSettings) -> None:
        self.fluid, self.editor, self.settings = fluid, editor, settings
        self.stroke_count = 0
        #: Since the last step: the ends of the stirred segment, and the displacement of each dragged object by index.
        self.pending_stir: tuple[complex, complex] | None = None
        self.pending_displacements: dict[int, complex] = {}

    @property
    def dye_index(self) -> int:
        return {"first": 0, "second": 1, "third": 2}.get(self.settings.dye, self.stroke_count % DYE_COUNT)

    def clamp_to_tank(self, event: Pointer) -> complex:
        length_m = SCENES[self.settings.scene].length_m
        return round_to_mm(complex(min(max(event.x, 0), length_m), min(max(event.y, 0), 1)))

    def hover(self, event: Pointer) -> Grip:
        if abs(self.clamp_to_tank(event) - complex(event.x, event.y)) > event.reach:
            return None
        return "stroke" if self._find_object(event) is None else "hold"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if not (grip := self.hover(event)):
            return None
        drag = self._create_drag(self.clamp_to_tank(event), self._find_object(event))
        drag.grip = grip
        drag.move(event)
        return drag

    def pop_stir_splats(self) -> list[Splat]:
        """Return splats that give the fluid the pointer's velocity, along its path since the last step."""
        if not self.pending_stir:
            return []
        (start, stop), self.pending_stir = self.pending_stir, None
        velocity, brush_m = get_drag_velocity(stop - start), self.settings.brush
        points = sample_segment(start, stop, brush_m)
        return [create_splat(point, 1.5 * brush_m, relaxation=0.6, velocity=velocity) for point in points]

    def pop_object_velocities(self) -> dict[int, complex]:
        """Return {index: velocity} for the objects that were dragged since the last step."""
        displacements, self.pending_displacements = self.pending_displacements, {}
        return {index: get_drag_velocity(displacement_m) for index, displacement_m in displacements.items()}

    def _find_object(self, event: Pointer) -> int | None:
        """Return the index of the nearest object within reach."""
        position, objects = self.clamp_to_tank(event), self.editor.objects
        distances_m = ((item.get_distance_m(position), index) for index, item in enumerate(objects))
        distance_m, index = min(distances_m, default=(math.inf, 0))
        return index if distance_m <= event.reach / 2 else None

    def _create_drag(self, position: complex, index: int | None) -> SceneDrag:
        tool, objects = self.settings.tool, self.editor.objects
        if tool == "erase":
            return EraseDrag(self, position)
        if index is not None:
            return ObjectDrag(self, position, index)
        self.stroke_count += 1
        if tool == "stir":
            return StirDrag(self, position)
        # The drag's transaction must begin before the object is added.
        drag = (WallDrag if tool == "obstacle" else ObjectDrag)(self, position, len(objects))
        new_object = SceneObject(tool, (position,), round(self.settings.brush, 3), self.dye_index)
        self.editor.set_objects((*objects, new_object))
        return drag
