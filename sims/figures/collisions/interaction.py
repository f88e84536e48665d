"""The collisions figure's gestures: throw a disc, move the ring, pour small discs and add a large one."""

import math

import numpy as np

from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import GrabTarget, clamp_length, find_nearest
from sims.toolkit.gestures import DragHandler, Interaction

from .box import BOX_SIZE_M
from .discs import INV_MASS, MARK, RADIUS, VX, VY, X, Y
from .editor import MAX_THROW_SPEED_M_S, BoxEditor
from .solver import STEP_S

#: A press pours once it has moved, or has lasted this many steps. Anything shorter is a click.
POUR_DELAY_STEPS = 15
#: Smaller discs cannot be picked: every press would hit one, and none would pour.
MIN_PICK_RADIUS_M = 0.02


class CollisionsInteraction(Interaction):
    def __init__(self, editor: BoxEditor) -> None:
        self.editor = editor
        #: Outlives `drag`, for the click that follows a release.
        self.latest_drag: DragHandler | None = None

    @property
    def is_holding_disc(self) -> bool:
        return isinstance(self.drag, DiscDrag)

    def hover(self, event: Pointer) -> Grip:
        drag = self._create_drag(event, event.reach)
        return drag.grip if drag else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if drag := self._create_drag(event, event.reach):
            self.latest_drag, self.editor.message = drag, ""
        if isinstance(drag, DiscDrag):
            self.editor.box.table[[INV_MASS, MARK], drag.target.index] = 0
        return drag

    def click(self, event: Pointer) -> None:
        has_poured = isinstance(self.latest_drag, PourDrag) and self.latest_drag.is_pouring
        if not has_poured and isinstance(self._create_drag(event, 0), PourDrag):
            self.editor.add_large_disc(np.array([event.x, event.y]))

    def advance_drag(self) -> None:
        """Apply one step of any drag. Call it before each step."""
        if self.drag and isinstance(self.drag, DiscDrag | PourDrag):
            self.drag.advance()

    def _create_drag(self, event: Pointer, reach_m: float) -> DragHandler | None:
        """Return the handler for a press at `event`, without changing any state."""
        editor, box, settings = self.editor, self.editor.box, self.editor.settings
        point_m = np.array([event.x, event.y])
        can_pick_small = box.radius_m > MIN_PICK_RADIUS_M and settings.response != "vanish"
        discs = box.discs if can_pick_small else box.discs[:, : box.large_count]
        index = find_nearest(discs[X : Y + 1], point_m, reach_m / 2, discs[RADIUS])
        if index is not None:
            return DiscDrag(editor, index, point_m)
        if settings.query_radius and math.dist(point_m, editor.ring_m) < max(settings.query_radius, reach_m):
            return RingDrag(editor, point_m)
        return PourDrag(editor, point_m) if ((point_m >= 0) & (point_m <= BOX_SIZE_M)).all() else None


class DiscDrag(DragHandler):
    """Moves a disc as a kinematic body, and releases it with the pointer's velocity."""

    def __init__(self, editor: BoxEditor, index: int, point_m: np.ndarray) -> None:
        self.editor, disc = editor, editor.box.table[:, index]
        low_m, high_m = disc[RADIUS], BOX_SIZE_M - disc[RADIUS]
        self.target = GrabTarget(index, disc[X : Y + 1], point_m, low_m, high_m, MAX_THROW_SPEED_M_S)

    def move(self, event: Pointer) -> None:
        self.target.set_goal((event.x, event.y))
        if not self.target.has_stepped:
            self.editor.box.table[X : Y + 1, self.target.index] = self.target.snap_to_goal()
            self.editor.on_change()

    def advance(self) -> None:
        disc = self.editor.box.table[:, self.target.index]
        self.target.position = disc[X : Y + 1].astype(np.float64)
        disc[VX : VY + 1] = self.target.advance(STEP_S)

    def commit(self, event: Pointer) -> None:
        self._release_disc()

    def cancel(self) -> None:
        self._release_disc()

    def _release_disc(self) -> None:
        self.editor.release_disc(self.target.index, self.target.get_release_velocity())


class RingDrag(DragHandler):
    """Moves the range query's ring."""

    def __init__(self, editor: BoxEditor, point_m: np.ndarray) -> None:
        self.editor, self.target = editor, GrabTarget(0, editor.ring_m, point_m, 0, BOX_SIZE_M)

    def move(self, event: Pointer) -> None:
        self.target.set_goal((event.x, event.y))
        self.editor.ring_m = self.target.snap_to_goal()
        self.editor.on_change()


class PourDrag(DragHandler):
    """Adds small discs at the pointer."""

    grip = "stroke"

    def __init__(self, editor: BoxEditor, point_m: np.ndarray) -> None:
        self.editor, self.target = editor, GrabTarget(0, point_m, point_m, 0, BOX_SIZE_M)
        self.step_count, self.is_pouring = 0, False

    def move(self, event: Pointer) -> None:
        target = self.target
        target.set_goal((event.x, event.y))
        if math.dist(target.goal, target.position) > event.reach / 4:
            self.is_pouring = True
            if not target.has_stepped:
                self.editor.pour_discs(target.snap_to_goal(), np.zeros(2))

    def advance(self) -> None:
        velocity_m_s = self.target.advance(STEP_S)
        self.step_count += 1
        self.is_pouring |= self.step_count > POUR_DELAY_STEPS
        if self.is_pouring:
            self.editor.pour_discs(self.target.position, clamp_length(velocity_m_s, MAX_THROW_SPEED_M_S / 2))
