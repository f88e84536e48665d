"""Position-based dynamics in two dimensions: particles, and constraints on their positions.

There are no internal forces. Each substep predicts positions from the external forces, projects them onto the
constraints, and adds the correction to the velocities.
"""

from typing import Any

import numpy as np

from sims.arrays import F64Matrix, F64Vector
from sims.particles.catenary import catenary
from sims.particles.constraints import compute_ring_area
from sims.particles.rig import Kind, Rig
from sims.particles.solver import STEP_S, Physics, Solver
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.layers import build_xy_layer
from sims.toolkit.memo import LastValueCache
from sims.trace import Trace

from . import serialization, view
from .editor import RigEditor
from .export import build_tables
from .interaction import ParticlesInteraction
from .scenes import CHAIN_LINK_COUNT
from .settings import DEFAULT_MASS_KG, ParticlesSettings

INTACT_CHAIN_LINKS = [[k, k + 1] for k in range(CHAIN_LINK_COUNT)]
HISTORY_INTERVAL_STEPS = 6


class Particles(Simulation):
    """Ropes, chains, bridges and blobs to build, drag, pin and cut."""

    settings = ParticlesSettings()

    @property
    def rig(self) -> Rig:
        return self.editor.rig

    @property
    def solver(self) -> Solver:
        return self.editor.solver

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return self.settings.pace if self.editor.stepper else 1 / STEP_S

    def setup(self) -> None:
        self.editor = RigEditor(self.settings, on_load=self._handle_rig_load)
        self.interaction = ParticlesInteraction(self.editor)
        if self.settings.mass != DEFAULT_MASS_KG:
            self.editor.load_initial_rig()
            self.editor.apply_mass(self.edit_id)

    def reset(self) -> None:
        self.editor.load_initial_rig()
        self.interaction.discard_drag()
        self.editor.select_particle(self.settings.selected - 1)
        self.step_count, self.smoothed_tensions_n = 0, self.solver.tensions_n()
        self.history = Trace("time_s", *self.errors, size=150)
        self.history.add(0, *self.errors.values())
        self.catenary_cache: LastValueCache[F64Matrix | None] = LastValueCache()

    def step(self) -> None:
        rig, solver, grab = self.rig, self.solver, self.interaction.grab
        if stepper := self.editor.stepper:
            if not grab:
                stepper.advance()
            return
        if grab is None:
            solver.step()
        elif rig.pinned[grab.index]:
            rig.vel_m_s[:, grab.index] = grab.advance(STEP_S)
            solver.step()
            rig.vel_m_s[:, grab.index] = 0
        else:
            grab.advance(STEP_S)
            solver.step(grab.index, grab.position)
        self.step_count += 1
        self._update_diagnostics()

    def compute_errors(self) -> dict[str, float]:
        """Return the maximum errors of the rigid constraints, and the cords' total stretch under each method."""
        rig, uses_pbd, cords = self.rig, self.solver.uses_pbd, self.rig_view.links_by_kind[Kind.ELASTIC]
        stretch_m, is_rigid = rig.get_link_lengths_m() - rig.rest_length_m, rig.kinds != Kind.ELASTIC
        areas_m2 = np.array([compute_ring_area(rig.pos_m, first, end) for first, end, _ in rig.blobs.tolist()])
        return {
            "length_error_percent": 100 * float(np.abs(stretch_m / rig.rest_length_m)[is_rigid].max(initial=0)),
            "area_error_percent": 100 * float(np.abs(areas_m2 / rig.rest_area_m2 - 1).max(initial=0)),
            "pbd_stretch_cm": 100 * float(stretch_m[cords[uses_pbd[cords]]].sum()),
            "xpbd_stretch_cm": 100 * float(stretch_m[cords[~uses_pbd[cords]]].sum()),
        }

    def changed(self, names: set[str]) -> None:
        if "scene" in names:
            self.revert()
            return
        if names & {"walkthrough", *Physics._fields}:
            self.interaction.discard_drag()
            self.editor.load_rig(self.rig)
        if "mass" in names:
            self.editor.apply_mass(self.edit_id)
        self.editor.select_particle(self.settings.selected - 1)
        super().changed(names)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @command
    def undo(self) -> None:
        """Take back your last change."""
        self.editor.undo_edit()
        self.restart()

    @command
    def revert(self) -> None:
        """Go back to the scene as it came."""
        self.editor.clear_edits()
        self.restart()

    @command
    def next_constraint(self) -> None:
        """Project one more constraint."""
        if self.editor.stepper:
            self.editor.stepper.advance()

    @command
    def finish_pass(self) -> None:
        """Project all the constraints that are left in this pass."""
        if self.editor.stepper:
            self.editor.stepper.finish_pass()

    def frame(self) -> Frame:
        rig_view, interaction, catenary_m = self.rig_view, self.interaction, self._get_catenary_m()
        grab = interaction.grab
        highlighted = {grab.index if grab else interaction.hovered_particle, self.settings.selected - 1} - {None, -1}
        return {
            **rig_view.build_rig_layers(self._get_tensions_n()),
            "marked": rig_view.build_highlight_layer([particle for particle in highlighted if particle is not None]),
            **rig_view.build_gesture_layers(grab, interaction.draft, interaction.cut_path),
            "catenary": view.EMPTY_LAYER if catenary_m is None else build_xy_layer(catenary_m),
            **rig_view.build_stepper_layers(self.editor.stepper),
            "history": self.history.columns(),
        }

    def export_tables(self) -> Frame:
        return build_tables(self.editor, self._get_tensions_n(), self._get_catenary_m(), self.history)

    def readouts(self) -> Readouts:
        rig, catenary_m = self.rig, self._get_catenary_m()
        gaps_m = None if catenary_m is None else np.hypot(*(rig.pos_m[:, : CHAIN_LINK_COUNT + 1] - catenary_m))
        return {
            **{name: round(value, 3) for name, value in self.errors.items()},
            "particles": len(rig),
            "constraints": len(rig.links) + len(rig.blobs),
            "catenary_gap_mm": "" if gaps_m is None else 1000 * float(gaps_m.max()),
            "time_s": self.step_count * STEP_S,
            **view.describe_stepper(self.editor.stepper),
        }

    def save(self) -> Any:
        rig = self.editor.edited_rig
        return None if rig is None else serialization.quantise_rig(rig)

    def restore(self, saved: Any) -> None:
        self.editor.restore_edits(serialization.parse_rig(saved))
        self.restart()

    def save_work(self) -> Any:
        rig = self.editor.edited_rig
        return {"rig": None if rig is None else serialization.encode_rig(rig), "undo": self.editor.undo_stack.save()}

    def restore_work(self, work: Any) -> None:
        self.editor.undo_stack.restore(work["undo"])
        if work["rig"]:
            self.editor.restore_edits(serialization.decode_rig(work["rig"]))
            self.restart()

    def _handle_rig_load(self) -> None:
        self.rig_view = view.RigView(self.editor.displayed_rig)
        self.interaction.hovered_particle = None
        self.errors = self.compute_errors()

    def _update_diagnostics(self) -> None:
        """Smooth the tensions for display, sample the errors for the charts, and detect divergence."""
        if len(self.smoothed_tensions_n) == len(self.rig.links):
            self.smoothed_tensions_n += 0.2 * (self.solver.tensions_n() - self.smoothed_tensions_n)
        else:
            self.smoothed_tensions_n = self.solver.tensions_n()
        if self.step_count % HISTORY_INTERVAL_STEPS == 0:
            self.errors = self.compute_errors()
            self.history.add(self.step_count * STEP_S, *self.errors.values())
        if not np.isfinite(self.rig.pos_m).all():
            self.halted = "diverged"

    def _get_tensions_n(self) -> F64Vector:
        is_current = len(self.smoothed_tensions_n) == len(self.rig.links)
        return self.smoothed_tensions_n if is_current else self.solver.tensions_n()

    def _get_catenary_m(self) -> F64Matrix | None:
        """Return the exact curve of the catenary scene's chain, or None unless that is intact and pinned."""
        rig, count = self.rig, CHAIN_LINK_COUNT
        if self.settings.scene != "catenary" or rig.links[:count].tolist() != INTACT_CHAIN_LINKS:
            return None
        if not rig.pinned[[0, count]].all():
            return None
        pins_m, length_m = rig.pos_m[:, [0, count]].T, float(rig.rest_length_m[:count].sum())
        return self.catenary_cache.get((pins_m.tolist(), length_m), catenary, *pins_m, length_m, count)
