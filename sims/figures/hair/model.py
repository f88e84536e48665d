"""Hair as chains of masses and springs, with a choice of explicit or semi-implicit Euler.

A step of the figure is about 1/60 s, and consists of many substeps whose length is the setting `time_step`.
"""

import math
from typing import Any

import numpy as np

from sims.arrays import F32Matrix
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation
from sims.trace import Trace

from . import scalp, view
from .export import build_tables
from .external_forces import DRYER_M_S, add_dryer_jet, compute_contact_planes, set_wind_and_gravity
from .interaction import MAX_DRAG_SPEED_M_S, HairInteraction
from .serialization import DECIMALS, decode_origin, encode_origin
from .settings import HairSettings
from .strands import MAX_STRETCH_M, Material, Strands

FRAME_S = 1 / 60
#: The limit on masses × substeps in a frame. Beyond it the run slows down, and the time step is unchanged.
MAX_MASS_UPDATES = 3_000_000
#: An unstable run is slowed until its error grows by about this factor a frame, so that the growth is visible.
MAX_GROWTH_PER_FRAME = 1.08


class Hair(Simulation):
    """Strands to comb, blow and pull."""

    settings = HairSettings()

    time_s: float
    history: Trace
    #: The last mass's upward velocity, and the latest times at which that crossed zero from below.
    tip_velocity_m_s: float
    bounce_times_s: list[float]

    def setup(self) -> None:
        self.origin_m = np.zeros(2)

    def reset(self) -> None:
        settings = self.settings
        is_head = settings.scene == "head"
        # Rounded as in the saved state, so that a reset and the link give the same run.
        self.origin_m[:] = self.origin_m.round(DECIMALS)
        roots = scalp.create_head_roots(settings.strands, self.seed) if is_head else scalp.create_single_root()
        self.hair = hair = Strands(roots, settings.masses, settings.length, self.origin_m)
        self.interaction = HairInteraction(hair, self.origin_m, settings)
        self.time_s = self.stretch_m = self.tip_velocity_m_s = 0.0
        self.history = Trace("time_s", "stretch_mm", size=300)
        self._apply_settings()
        if is_head:
            for _ in range(2):
                self._update_external_forces()
                hair.drape(self._get_colliders_m())
        elif settings.scene == "strand":
            angle = np.linspace(0, 1.5, settings.masses + 1)[1:] ** 0.5 * 1.1
            links_m = hair.spacing_m[0] * np.array([np.sin(angle), -np.cos(angle)])
            hair.pos_m[:, 2:] = self.origin_m[:, None] + links_m.cumsum(axis=1)

    def step(self) -> None:
        hair, frame_s = self.hair, self.substeps * self.dt_s
        if self.settings.scene == "head":
            compute_contact_planes(hair.contact_planes, hair.pos_m, hair.slice_scale, self._get_colliders_m())
        self.interaction.advance(frame_s, self.dt_s)
        self._update_external_forces()
        hair.advance(self.material, self.substeps, self.dt_s, self.explicit)
        self.time_s += frame_s
        self._record_measurements(frame_s)

    def _update_external_forces(self) -> None:
        """Compute the acceleration from gravity and moving air. Drag is its rate × (air velocity - mass velocity)."""
        hair, settings = self.hair, self.settings
        state = hair.external_m_s2, hair.pos_m, hair.phase, self.time_s
        set_wind_and_gravity(*state, settings.drag * settings.wind, settings.gravity)
        if self.interaction.drag and self.interaction.action == "blow":
            add_dryer_jet(*state, settings.drag * DRYER_M_S, self.interaction.get_pose())

    def _record_measurements(self, frame_s: float) -> None:
        """Record the stretch, detect divergence, and time the oscillation."""
        self.stretch_m = self.hair.get_max_stretch_m()
        self.history.add(self.time_s, 1000 * self.stretch_m)
        if self.stretch_m >= self.divergence_threshold_m:
            self.halted = "diverged"
        previous_m_s, self.tip_velocity_m_s = self.tip_velocity_m_s, float(self.hair.vel_m_s[1, -1])
        if self.interaction.drag:
            self.bounce_times_s = []
        elif previous_m_s < 0 <= self.tip_velocity_m_s:
            crossing_s = self.time_s - frame_s * self.tip_velocity_m_s / (self.tip_velocity_m_s - previous_m_s)
            self.bounce_times_s = [*self.bounce_times_s[-4:], crossing_s]

    def _apply_settings(self) -> None:
        """Derive the material, the stability limit and the playback rate from the settings."""
        settings = self.settings
        mass_kg = settings.mass / 1000
        stiffness_per_s2, bending_per_s2 = settings.stiffness / mass_kg, settings.bending / mass_kg
        damping_s = settings.damping / settings.stiffness
        self.material = Material(stiffness_per_s2, bending_per_s2, damping_s, settings.drag, settings.body)
        self.dt_s, self.explicit = settings.time_step / 1000, settings.integrator == "explicit"
        mode = self.material.get_fastest_mode(settings.masses)
        self.limit_s, self.growth = mode.get_max_step_s(self.explicit), mode.get_growth(self.dt_s, self.explicit)
        self.stability_layers = view.build_stability_layers(mode, self.dt_s, self.explicit)

        real_time_substeps = max(1, round(FRAME_S / self.dt_s))
        max_visible_substeps = math.log(MAX_GROWTH_PER_FRAME) / math.log(self.growth) if self.growth > 1 else math.inf
        max_substeps = min(MAX_MASS_UPDATES / self.hair.coupling.size, max_visible_substeps)
        self.substeps = max(1, int(min(real_time_substeps, max_substeps)))
        self.steps_per_second = min(1 / (real_time_substeps * self.dt_s), max(10, max_visible_substeps / FRAME_S))

        # Only instability can stretch a spring further than a pull, a jolt and the total load together.
        load_m_s2 = settings.gravity + settings.drag * (2 * abs(settings.wind) + DRYER_M_S)
        pulled_m = (self.interaction.max_pull_ratio + 1) * settings.length
        jolt_m = 4 * MAX_DRAG_SPEED_M_S / math.sqrt(stiffness_per_s2)
        max_stretch_m = pulled_m + jolt_m + 2 * settings.masses * load_m_s2 / stiffness_per_s2
        self.divergence_threshold_m = min(max_stretch_m, float(MAX_STRETCH_M))
        self.bounce_times_s = []

    def changed(self, names: set[str]) -> None:
        if "scene" in names:
            self.setup()
        if self.halted or names & {"seed", *self.restart_on}:
            self.restart()
        elif names & {"integrator", "time_step"}:
            self.history = Trace(*self.history.names, size=self.history.size)
        self._apply_settings()

    def _get_colliders_m(self) -> F32Matrix:
        """Return the spheres of the skull and the back, at the head's current position."""
        return (scalp.COLLIDERS_M + np.append(self.origin_m, 0)).astype(np.float32)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def frame(self) -> Frame:
        build_subject_layers = view.build_head_layers if self.settings.scene == "head" else view.build_chain_layers
        layers, interaction = build_subject_layers(self.hair, self.origin_m), self.interaction
        if action := interaction.action:
            layers |= view.build_tool_layers(action, interaction.get_pose(), bool(interaction.drag), self.time_s)
        if not self.settings.bending:
            layers["bends"] = {}
        return layers | self.stability_layers | {"history": self.history.columns()}

    def export_tables(self) -> Frame:
        return build_tables(self, self.material.get_fastest_mode(self.settings.masses))

    def readouts(self) -> Readouts:
        bounces_s = self.bounce_times_s if self.settings.masses == 1 else []
        return {
            "time_s": self.time_s,
            "limit_ms": 1000 * self.limit_s,
            "growth": self.growth,
            "stretch_mm": 1000 * self.stretch_m,
            "springs": self.hair.count * self.settings.masses * (2 if self.settings.bending else 1),
            "period_s": (bounces_s[-1] - bounces_s[0]) / (len(bounces_s) - 1) if len(bounces_s) > 1 else "",
            "predicted_period_s": self._predict_period_s(),
            "message": self._get_message(),
        }

    def _predict_period_s(self) -> float | str:
        """Return the period of a single mass on its damped springs, or "" if there are more or it is overdamped."""
        w2, g = self.material.get_fastest_mode(self.settings.masses)
        return 2 * math.pi / math.sqrt(w2 - g * g / 4) if self.settings.masses == 1 and g * g < 4 * w2 else ""

    def _get_message(self) -> str:
        """Return a notice if the time step is unstable, the run is slowed, or moving air has no effect."""
        method = "explicit Euler" if self.explicit else "semi-implicit Euler"
        cause = f"{method} needs a step under {1000 * self.limit_s:.3g} ms."
        if not self.limit_s:
            cause = f"without damping, {method} gains energy at any time step."
        slowdown = 1 / (self.steps_per_second * self.substeps * self.dt_s)
        slowdown_text = f"Shown {slowdown:,.0f} times slower." if slowdown > 1.5 else ""
        if self.halted:
            cause = cause if self.dt_s > self.limit_s else f"{method} fed a sideways swing, so shorten the time step."
            return f"Diverged: {cause}"
        if self.dt_s > self.limit_s:
            return f"Unstable: {cause} {slowdown_text}".strip()
        if not self.settings.drag and (self.settings.wind or self.settings.tool == "blow"):
            return "Moving air does nothing while the air drag is 0."
        return slowdown_text

    def save(self) -> Any:
        return encode_origin(self.origin_m)

    def restore(self, saved: Any) -> None:
        self.origin_m[:] = decode_origin(saved)
        self.restart()
