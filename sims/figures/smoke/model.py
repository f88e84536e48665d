"""Smoke in a tank: emitters and the pointer add splats, obstacles set the boundaries, and the fluid takes a step."""

import math
from typing import Any, Self

import numpy as np

from sims.chance import uniform
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation, command
from sims.smoke.boundaries import Boundaries, Source
from sims.smoke.fluid import Fluid, Splat
from sims.smoke.grid import HALO, Grid
from sims.toolkit.layers import clip_for_log_axis, zip_columns
from sims.trace import Trace

from .export import build_tables
from .interaction import SmokeInteraction
from .scene_editor import SceneEditor
from .scene_objects import DYE_COUNT, MAX_OBJECTS, SceneObjects, create_splat
from .scenes import SCENES, STEP_S, WARM_UP_STEP_S, build_inlet_dye, compute_ghia_error, set_initial_dye
from .serialization import decode_objects, encode_objects
from .settings import SmokeSettings
from .view import build_field_layers, build_object_layers

STEPS_PER_CHART_SAMPLE = 4
INVISCID_LID_MESSAGE = "With no viscosity, the lid slides over the fluid without dragging it."


class Smoke(Simulation):
    """Obstacles and emitters persist across resets, and are saved in the link. Dye and velocity are not."""

    settings = SmokeSettings()

    def setup(self) -> None:
        self.editor = SceneEditor(self.settings)

    def reset(self) -> None:
        self.tank = tank = SCENES[self.settings.scene]
        rows = self.settings.resolution // 2
        self.fluid = Fluid(Grid(tank.length_m * rows, rows), tank.sides)
        self.interaction = SmokeInteraction(self.fluid, self.editor, self.settings)
        self.phases_rad = (math.tau * uniform(self.seed, MAX_OBJECTS, 1)).ravel().tolist()
        self.inlet_dye = build_inlet_dye(rows)[:, None]
        self.boundary_inputs: Any = None
        self.time_s, self.colour_scale = 0.0, 1.0
        self.history = Trace("time", "before", "after", size=150)
        set_initial_dye(self.fluid, self.settings.scene)
        if tank.sides.wind_m_s:
            # A wake that is exactly symmetric would take many seconds to start shedding.
            self.fluid.add_splats([create_splat(0.5 + 0.5j, 0.12, relaxation=1.0, velocity=0.9j * (-1) ** self.seed)])
        for _ in range(tank.warm_up_steps):
            self._advance(WARM_UP_STEP_S)
        self.fluid.pressure *= STEP_S / WARM_UP_STEP_S

    def step(self) -> None:
        self._advance(STEP_S)
        fluid = self.fluid
        if not math.isfinite(fluid.divergence_after_per_s):
            self.halted = "diverged"
        elif self.steps % STEPS_PER_CHART_SAMPLE == 0:
            self.history.add(self.steps * STEP_S, fluid.divergence_before_per_s, fluid.divergence_after_per_s)

    def _advance(self, dt_s: float) -> None:
        fluid, settings = self.fluid, self.settings
        self._update_boundaries()
        fluid.add_splats(self.get_emitter_splats(self.time_s) + self.interaction.pop_stir_splats())
        if self.tank.sides.wind_m_s:
            fluid.grid.reshape(fluid.dye)[HALO:-HALO, : HALO + 1, :DYE_COUNT] = self.inlet_dye
        fluid.step(
            dt_s,
            viscosity_m2_s=settings.viscosity,
            buoyancy_m_s2=settings.buoyancy,
            confinement=settings.confinement,
            fading_per_s=settings.fading,
            solver=settings.solver,
        )
        self.time_s += dt_s

    def get_emitter_splats(self, time_s: float) -> list[Splat]:
        """Return the emitters' splats for the step that starts at `time_s`."""
        strength = self.settings.strength
        return [
            splat
            for scene_object, phase_rad in zip(self.editor.objects, self.phases_rad, strict=False)
            if scene_object.kind != "obstacle"
            for splat in scene_object.get_splats(time_s, phase_rad, strength)
        ]

    def _update_boundaries(self) -> None:
        """Rasterise the objects, if they have changed. A dragged obstacle is a moving wall."""
        objects, strength = self.editor.objects, self.settings.strength
        velocities = self.interaction.pop_object_velocities()
        if (inputs := (objects, strength, velocities)) != self.boundary_inputs:
            capsules, sources = [], []
            for index, scene_object in enumerate(objects):
                if scene_object.kind == "obstacle":
                    capsules += scene_object.get_capsules(velocities.get(index, 0j))
                elif speed_m_s := scene_object.get_outflow_m_s(strength):
                    sources.append(Source(scene_object.points[0], scene_object.radius_m, speed_m_s))
            self.fluid.set_boundaries(Boundaries(self.fluid.grid, self.tank.sides, capsules, sources))
            self.boundary_inputs = inputs

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @command
    def undo(self) -> None:
        """Take back the last change to the obstacles and emitters (Ctrl+Z)."""
        self.editor.undo()
        self.interaction.drag = None

    @command
    def clear(self) -> None:
        """Take out every obstacle and emitter. Undo brings them back."""
        self._replace_objects(())

    @command
    def revert(self) -> None:
        """Put back the scene's own obstacles and emitters. Undo brings yours back."""
        self._replace_objects(self.tank.objects)

    def _replace_objects(self, objects: SceneObjects) -> None:
        self.interaction.drag = None
        if objects != self.editor.objects:
            with self.editor.begin_edit():
                self.editor.set_objects(objects)

    def save(self) -> Any:
        return None if self.editor.objects == self.tank.objects else encode_objects(self.editor.objects)

    def restore(self, saved: Any) -> None:
        self.editor.set_objects(decode_objects(saved, self.tank.length_m))
        self.restart()

    def save_work(self) -> Any:
        return self.editor.save_work()

    def restore_work(self, work: Any) -> None:
        self.editor.restore_work(work)
        if self.settings.scene in self.editor.edited_scenes:
            self.restart()

    def inherit_work(self, previous: Self) -> None:
        inherited = previous.editor.edited_scenes.copy()
        inherited.pop(self.settings.scene, None)
        self.editor.edited_scenes = inherited | self.editor.edited_scenes

    def _get_velocity_profile(self) -> tuple[np.ndarray, np.ndarray]:
        rows = self.fluid.grid.rows
        return (np.arange(rows) + 0.5) / rows, self.fluid.centre_line()

    def frame(self) -> Frame:
        layers, self.colour_scale = build_field_layers(self.fluid, self.settings.view, STEP_S)
        if self.settings.scene == "cavity":
            layers["profile"] = zip_columns("yu", self._get_velocity_profile())
        history = clip_for_log_axis(self.history.columns(), 1e-9, "before", "after")
        extent = {"x": [0, self.tank.length_m], "y": [0, 1]}
        return {**layers, **build_object_layers(self.editor.objects), "view": extent, "history": history}

    def export_tables(self) -> Frame:
        return build_tables(self, STEP_S)

    def readouts(self) -> Readouts:
        settings, sides = self.settings, self.tank.sides
        before, after = self.fluid.divergence_before_per_s, self.fluid.divergence_after_per_s
        inertia_m2_s = (sides.wind_m_s + sides.lid_m_s) * self.tank.reference_length_m
        return {
            "divergence_before": before,
            "divergence_after": after,
            "reduction": before / after if after else 1.0,
            "iterations": self.fluid.iterations,
            "reynolds": inertia_m2_s / settings.viscosity if settings.viscosity > 1e-12 else "∞",
            "scale_high": self.colour_scale,
            "scale_low": 0 if settings.view == "velocity" else -self.colour_scale,
            **({"ghia_gap": compute_ghia_error(*self._get_velocity_profile())} if settings.scene == "cavity" else {}),
            "message": INVISCID_LID_MESSAGE if sides.lid_m_s and not settings.viscosity else "",
        }
