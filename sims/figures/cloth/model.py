"""Cloth by extended position-based dynamics (XPBD): a square metre of cotton, as particles joined by constraints.

There are no internal forces. Each substep predicts positions from the external forces, projects them onto the
constraints, and adds the correction to the velocities. That is stable at any stiffness.
"""

import math
from typing import Any

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation
from sims.trace import Trace

from . import serialization, view
from .export import build_tables
from .interaction import ClothInteraction
from .scenes import SCENE_BUILDERS
from .settings import ClothSettings
from .sheet import STEP_S, Sheet

CULL_INTERVAL_STEPS = 30


class Cloth(Simulation):
    """A sheet to grab, throw, pin, tear and cut."""

    settings = ClothSettings()

    def reset(self) -> None:
        settings = self.settings
        self.sheet = Sheet(SCENE_BUILDERS[settings.scene](settings.resolution))
        self.sheet.set_compliances(settings.stretch_compliance, settings.bend_compliance)
        self.interaction = ClothInteraction(self.sheet, settings, on_paused_move=self.relax_sheet)
        self.step_count, self.max_strain = 0, 0.0
        self.history = Trace("time_s", "strain_percent", size=600)
        self.uv_layer = view.build_uv_layer(settings.resolution)

    def step(self) -> None:
        sheet, settings = self.sheet, self.settings
        self.interaction.advance_drag()
        sheet.drive_kinematic_bodies()
        sheet.apply_forces(settings.gravity, settings.damping, settings.wind, self.time_s + settings.seed % 10_007)
        sheet.solve(settings.substeps, settings.friction, settings.self_collision)
        self.max_strain = sheet.compute_max_strain()
        sheet.tear_threads(self.max_strain, settings.breaking_strain)

        self.step_count += 1
        self.history.add(self.time_s, 100 * self.max_strain)
        if not math.isfinite(self.max_strain):
            self.halted = "diverged"
        elif self.step_count % CULL_INTERVAL_STEPS == 0:
            sheet.cull_distant_pieces()

    @property
    def time_s(self) -> float:
        """Simulated time since the run began."""
        return self.step_count * STEP_S

    def relax_sheet(self, max_steps: int = 4) -> None:
        """Move the sheet after its anchors and the ball without advancing time, as in a drag while paused."""
        settings = self.settings
        self.sheet.solve_quasistatic(max_steps, settings.substeps, settings.friction, settings.self_collision)
        self.max_strain = self.sheet.compute_max_strain()

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        if names & {"stretch_compliance", "bend_compliance"}:
            self.sheet.set_compliances(self.settings.stretch_compliance, self.settings.bend_compliance)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def frame(self) -> Frame:
        return {
            **view.build_sheet_layers(self.sheet, self.settings.colour_by_strain),
            **view.build_pointer_layers(self.sheet, self.interaction.highlighted_slots, self.interaction.cut_rays),
            "weave": self.uv_layer,
            "history": self.history.columns(),
        }

    def export_tables(self) -> Frame:
        return build_tables(self.sheet, self.history)

    def readouts(self) -> Readouts:
        return {
            "worst_strain_percent": 100 * self.max_strain,
            "particles": self.settings.resolution**2,
            "torn": self.sheet.torn_edge_count,
            "time_s": self.time_s,
        }

    def save(self) -> Any:
        return serialization.encode_edits(self.sheet)

    def restore(self, saved: Any) -> None:
        edits = serialization.parse_edits(saved, self.sheet)
        self.restart()
        serialization.apply_edits(edits, self.sheet)
        self.relax_sheet(max_steps=40)
