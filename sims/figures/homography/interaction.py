"""Dragging a quadrilateral or one of its corners, and pointing at a feature."""

from typing import Protocol

import numpy as np

from sims import DragHandler, Grip, Interaction, Pointer
from sims.media import Picture

from .geometry import is_convex
from .search import Search
from .serialization import MIN_AREA, Quad
from .settings import HomographySettings
from .view.layout import Layout


class Model(Protocol):
    """The part of the simulation that gestures use."""

    settings: HomographySettings
    quads: dict[str, Quad]
    own_scene: Picture | None
    search: Search | None
    steps: int

    @property
    def layout(self) -> Layout: ...

    def update_search(self, step: int = -1) -> None: ...


class QuadDrag(DragHandler):
    """Moves the corners at `indices`, as long as the quadrilateral stays convex and in the scene."""

    def __init__(self, model: Model, name: str, indices: list[int], event: Pointer) -> None:
        self.model, self.name, self.indices = model, name, indices
        self.grip = "hold" if len(indices) == 1 else "stroke"
        self.initial_quad, self.initial_step = model.quads[name], model.steps
        self.start = model.layout.scene.to_fractions(event.x, event.y)

    def move(self, event: Pointer) -> None:
        corners, shift = (
            np.array(self.initial_quad),
            self.model.layout.scene.to_fractions(event.x, event.y) - self.start,
        )
        moved = corners[self.indices]
        corners[self.indices] = (moved + shift.clip(-moved.min(axis=0), 1 - moved.max(axis=0))).round(4).clip(0, 1)
        if is_convex(corners, MIN_AREA):
            self.model.quads[self.name] = tuple(map(tuple, corners.tolist()))
            self.model.update_search()

    def commit(self, event: Pointer) -> None:
        has_moved = self.model.quads[self.name] != self.initial_quad
        self.model.update_search(-1 if has_moved else self.initial_step)

    def cancel(self) -> None:
        self.model.quads[self.name] = self.initial_quad
        self.model.update_search(self.initial_step)


class HomographyInteraction(Interaction):
    def __init__(self, model: Model) -> None:
        self.model = model
        #: The scene feature under the pointer.
        self.hovered_index: int | None = None

    @property
    def quad_name(self) -> str | None:
        """The quadrilateral that can be dragged. A book in the reader's own picture cannot."""
        if self.model.settings.task == "corners":
            return "frame"
        return None if self.model.own_scene else "book"

    def pick_corners(self, event: Pointer) -> list[int]:
        """Return the index of the corner at `event`, or all four if it is inside the quadrilateral."""
        if self.quad_name is None:
            return []
        x, y = self.model.layout.scene.from_fractions(np.array(self.model.quads[self.quad_name]))
        offsets = x + 1j * y - complex(event.x, event.y)
        if np.abs(offsets).min() <= 1.3 * event.reach:
            return [int(np.abs(offsets).argmin())]
        return [0, 1, 2, 3] if ((offsets.conj() * offsets[[1, 2, 3, 0]]).imag < 0).all() else []

    def pick_feature(self, event: Pointer) -> int | None:
        """Return the index of the scene feature at `event`, or whose match in the cover is."""
        search, layout = self.model.search, self.model.layout
        if search is None or not (len(search.scene.points) and len(search.cover.points)):
            return None
        partners = search.cover.points[search.neighbors.indices]
        for panel, points in (layout.scene, search.scene.points), (layout.cover, partners):
            x, y = panel.from_pixels(points)
            # Of several matches to one corner of the cover, the most distinctive is picked.
            distances = np.hypot(x - event.x, y - event.y) + 1e-3 * search.ratios
            if distances.min() <= event.reach:
                return int(distances.argmin())
        return None

    def hover(self, event: Pointer) -> Grip:
        indices = self.pick_corners(event)
        self.hovered_index = None if len(indices) == 1 else self.pick_feature(event)
        return "hold" if indices else None

    def click(self, event: Pointer) -> None:
        self.hover(event)

    def leave(self, event: Pointer) -> None:
        self.hovered_index = None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        indices = self.pick_corners(event)
        return QuadDrag(self.model, self.quad_name, indices, event) if self.quad_name and indices else None
