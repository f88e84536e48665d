"""The particles figure's gestures: grab, select, pin, cut and build."""

import numpy as np

from sims.particles.parts import clamp_to_room
from sims.particles.rig import BEAD_RADIUS_M, MAX_POSITION_M, MIN_POSITION_M, Rig
from sims.particles.solver import STEP_S, Solver
from sims.pointer import Grip, Pointer
from sims.toolkit.dragging import GrabTarget
from sims.toolkit.gestures import DragHandler, Interaction

from . import tools
from .editor import RigEditor

MAX_DRAG_SPEED_M_S = 8.0
MAX_CUT_POINTS, MAX_BUILD_POINTS = 16, 2000


class ParticlesInteraction(Interaction):
    def __init__(self, editor: RigEditor) -> None:
        self.editor = editor
        self.hovered_particle: int | None = None

    @property
    def grab(self) -> GrabTarget | None:
        return self.drag.target if isinstance(self.drag, ParticleDrag) else None

    @property
    def draft(self) -> Rig | None:
        """The rig that the current stroke would build."""
        return self.drag.draft if isinstance(self.drag, BuildDrag) else None

    @property
    def cut_path(self) -> list[complex]:
        return self.drag.path if isinstance(self.drag, CutDrag) else []

    def hover(self, event: Pointer) -> Grip:
        tool = self._get_tool(event)
        self.hovered_particle = None if tool == "cut" else self._pick_particle(event, tool == "grab")
        return "stroke" if tool in {"cut", "build"} else None if self.hovered_particle is None else "hold"

    def leave(self, event: Pointer) -> None:
        self.hovered_particle = None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        tool = self._get_tool(event)
        particle = self._pick_particle(event, tool != "pin")
        if tool in {"cut", "build"}:
            drag = (CutDrag if tool == "cut" else BuildDrag)(self.editor, complex(event.x, event.y))
            drag.grip = "stroke" if particle is None else "hold"
            return drag
        return None if particle is None else ParticleDrag(self.editor, particle, event)

    def click(self, event: Pointer) -> None:
        if (tool := self._get_tool(event)) not in {"grab", "pin"}:
            return
        particle = self._pick_particle(event, include_interior=False)
        if tool == "grab":
            self.editor.select_particle(particle)
        if particle is not None and not self.editor.stepper and (tool == "pin" or event.clicks == 2):
            self.editor.toggle_pin(particle)

    def discard_drag(self) -> None:
        """End any drag with no call to its handler, because its rig or solver is being replaced."""
        self.drag = None

    def _get_tool(self, event: Pointer) -> str:
        return "grab" if self.editor.stepper else "cut" if event.shift else self.editor.settings.tool

    def _pick_particle(self, event: Pointer, include_interior: bool) -> int | None:
        """Return the particle at `event`. With `include_interior`, a point in a blob picks the nearest of its skin."""
        rig, point = self.editor.displayed_rig, complex(event.x, event.y)
        particle = tools.find_particle(rig, point, event.reach)
        if particle is None and include_interior and (ring := tools.find_blob(rig, point)):
            return tools.find_nearest_in_ring(rig, ring, point)
        return particle


class ParticleDrag(DragHandler):
    """Drags a particle. Moving a pin, or arranging a paused rig, is an edit; a throw is not."""

    def __init__(self, editor: RigEditor, particle: int, event: Pointer) -> None:
        position_m = editor.displayed_rig.pos_m[:, particle]
        self.target = GrabTarget(
            particle, position_m, (event.x, event.y), MIN_POSITION_M, MAX_POSITION_M, MAX_DRAG_SPEED_M_S
        )
        self.editor, self.initial_rig, self.has_moved = editor, editor.rig.copy(), False

    def move(self, event: Pointer) -> None:
        self.target.set_goal((event.x, event.y))
        self.has_moved = True
        if stepper := self.editor.stepper:
            stepper.move_particle(self.target.index, self.target.snap_to_goal())
        elif not self.target.has_stepped:
            self._solve_quasistatic()

    def commit(self, event: Pointer) -> None:
        self._release_particle()

    def cancel(self) -> None:
        self._release_particle()

    def _solve_quasistatic(self) -> None:
        """Move the particle to its goal without inertia or gravity, then relax the rig. Velocities are preserved."""
        rig, target, particle = self.editor.rig, self.target, self.target.index
        physics = self.editor.settings.physics._replace(gravity=0.0, substeps=10, iterations=4)
        vel_m_s, solver = rig.vel_m_s.copy(), Solver(rig, physics, kinematic_particle=particle)
        distance_m = np.hypot(*(target.snap_to_goal() - rig.pos_m[:, particle]))
        for remaining_steps in range(1 + int(distance_m / (MAX_DRAG_SPEED_M_S * STEP_S)), 0, -1):
            rig.vel_m_s[:] = 0
            rig.vel_m_s[:, particle] = (target.goal - rig.pos_m[:, particle]) / (remaining_steps * STEP_S)
            solver.step()
        rig.vel_m_s[:] = 0
        self.editor.solver.step()
        rig.vel_m_s[:] = vel_m_s

    def _release_particle(self) -> None:
        """Record the edit, or else give the particle, or its whole blob, the pointer's velocity."""
        editor, rig, particle = self.editor, self.editor.rig, self.target.index
        if not self.has_moved or editor.stepper:
            return
        if rig.pinned[particle] or not self.target.has_stepped:
            rig.vel_m_s[:, rig.pinned] = 0
            editor.apply_edit(rig, previous_rig=self.initial_rig)
            return
        blob_ids = editor.solver.contacts.blob_ids
        body = np.flatnonzero((blob_ids == blob_ids[particle]) & ~rig.pinned) if blob_ids[particle] >= 0 else [particle]
        rig.vel_m_s[:, body] += (self.target.get_release_velocity() - rig.vel_m_s[:, body].mean(axis=1))[:, None]


class CutDrag(DragHandler):
    """Removes the links and unlinked particles that the pointer crosses. One stroke is one undo step."""

    def __init__(self, editor: RigEditor, start: complex) -> None:
        self.editor, self.path = editor, [start]

    def move(self, event: Pointer) -> None:
        editor, point = self.editor, complex(event.x, event.y)
        cut_links, hit_particles = tools.find_cut_targets(editor.rig, self.path[-1], point)
        self.path = [*self.path[1 - MAX_CUT_POINTS :], point]
        if cut_links.any() or hit_particles.any():
            rig = editor.rig.copy()
            rig.cut(cut_links, hit_particles)
            editor.apply_edit(rig, series=self)
            editor.select_particle(None)


class BuildDrag(DragHandler):
    """Previews a part along the pointer's path, and adds it on release."""

    def __init__(self, editor: RigEditor, start: complex) -> None:
        self.editor, self.path = editor, [clamp_to_room(start, BEAD_RADIUS_M)]
        self.draft: Rig | None = None

    def move(self, event: Pointer) -> None:
        editor, point = self.editor, clamp_to_room(complex(event.x, event.y), BEAD_RADIUS_M)
        if abs(point - self.path[-1]) > BEAD_RADIUS_M and len(self.path) < MAX_BUILD_POINTS:
            self.draft = tools.copy_with_part(editor.rig, editor.settings.part, [*self.path, point], event.reach)
            self.path.append(point)

    def commit(self, event: Pointer) -> None:
        editor = self.editor
        rig = tools.copy_with_part(editor.rig, editor.settings.part, self.path, event.reach)
        tools.check_no_overlap(editor.rig, rig)
        editor.apply_edit(rig)
