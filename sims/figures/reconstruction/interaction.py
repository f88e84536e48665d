"""Dragging a camera in the overview, and pointing in either image."""

import math
from typing import Protocol

from sims import DragHandler, EditTransaction, Grip, Interaction, Pointer

from .layout import OBSERVER
from .run import Run
from .settings import MAX_DISTANCE_M, MIN_DISTANCE_M
from .view import IMAGE_NAMES, Board, Probe

#: In pixels of the overview: how far from a camera's centre a press still takes hold of it, beyond the pointer's reach.
HANDLE_RADIUS_PX = 24


class Model(Protocol):
    """What the gestures need of the simulation."""

    run: Run
    board: Board

    def move_camera(self, values: dict[str, float]) -> None: ...


class CameraDrag(DragHandler):
    """Moves a camera at its own height."""

    def __init__(self, model: Model, index: int, event: Pointer) -> None:
        self.model, self.position = model, model.run.cameras[index].position
        self.names = f"{IMAGE_NAMES[index]}_angle", f"{IMAGE_NAMES[index]}_distance"
        self.offset_px = OBSERVER.project(self.position) - model.board.layout.overview.to_world(event.x, event.y)
        self.transaction = EditTransaction(
            lambda: {name: getattr(model, name) for name in self.names}, model.move_camera
        )

    def move(self, event: Pointer) -> None:
        pixel = self.offset_px + self.model.board.layout.overview.to_world(event.x, event.y)
        ray = OBSERVER.compute_ray(*pixel)
        # Above the horizon, the ray would meet the camera's plane behind the observer.
        x, y, _ = OBSERVER.position + ray * (self.position[2] - OBSERVER.position[2]) / min(ray[2], -1e-3)
        distance_m = min(max(math.hypot(x, y), MIN_DISTANCE_M), MAX_DISTANCE_M)
        values = round(math.degrees(math.atan2(x, -y)), 1), round(distance_m, 2)
        self.model.move_camera(dict(zip(self.names, values, strict=True)))


class ProbeDrag(DragHandler):
    """A finger has no hover, so it slides the probe instead."""

    grip: Grip = "stroke"

    def __init__(self, interaction: ReconstructionInteraction) -> None:
        self.interaction = interaction

    def move(self, event: Pointer) -> None:
        self.interaction.probe = self.interaction.find_probe(event) or self.interaction.probe


class ReconstructionInteraction(Interaction):
    def __init__(self, model: Model) -> None:
        self.model = model
        self.probe: Probe | None = None

    def find_probe(self, event: Pointer) -> Probe | None:
        for index, pane in enumerate(self.model.board.layout.images):
            if pane.bounds.contains(event.x, event.y):
                local = pane.event_to_world(event)
                return Probe(index, local.x, local.y, local.reach / 2)
        return None

    def find_camera(self, event: Pointer) -> int | None:
        local = self.model.board.layout.overview.event_to_world(event)
        distances = [
            math.dist(OBSERVER.project(camera.position), (local.x, local.y)) for camera in self.model.run.cameras
        ]
        return distances.index(min(distances)) if min(distances) <= HANDLE_RADIUS_PX + local.reach else None

    def hover(self, event: Pointer) -> Grip:
        self.probe = self.find_probe(event)
        if self.probe:
            return "stroke"
        return None if self.find_camera(event) is None else "hold"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        self.probe = self.find_probe(event)
        if self.probe:
            return ProbeDrag(self)
        index = self.find_camera(event)
        return None if index is None else CameraDrag(self.model, index, event)

    def leave(self, event: Pointer) -> None:
        self.probe = None
