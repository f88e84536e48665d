"""Water by smoothed particle hydrodynamics (SPH): particles in a tank, which repel each other when compressed."""

import math
from typing import Any

import numpy as np

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation
from sims.toolkit.memo import LastValueCache
from sims.trace import Trace
from sims.water.foam import update_foam
from sims.water.tank import NO_BALL, SUBSTEPS, WATER_KG_M3

from .export import build_tables
from .interaction import BallDrag, WaterInteraction, inspect_nearest_particle
from .measurements import MARTIN_MOYCE, measure_dam_front, measure_pressure_profile
from .scenes import BALL_RADIUS_M, HEIGHT_M, SCENES, WIDTH_M, create_tank, set_initial_velocity
from .serialization import decode_state, encode_state
from .settings import WaterSettings
from .tools import Emitter
from .view.magnifier import build_magnifier_layers
from .view.particles import build_particle_layer
from .view.scenery import build_ball_layer, build_brush_layer, build_tank_layers

#: The tank's angular velocity is this gain times its tilt error, up to this limit.
TILT_GAIN_PER_S, MAX_SPIN_RAD_S = 8.0, 1.2
#: The speed and the pressure at the top of their colour scales.
SCALE_MAX_M_S, SCALE_MAX_KPA = 5.0, 10.0
STEPS_PER_MEASUREMENT, STEPS_PER_FOAM_UPDATE = 6, 3


class Water(Simulation):
    """A tank to splash in, pour into and tilt."""

    settings = WaterSettings()

    def setup(self) -> None:
        #: The ball's initial position, if the reader has dragged it.
        self.ball_release_m: tuple[float, float] | None = None

    def reset(self) -> None:
        settings, scene = self.settings, SCENES[self.settings.scene]
        ball_m = (self.ball_release_m or scene.ball_m) if settings.ball else None
        # Only water at rest is in hydrostatic compression.
        compression_per_m = settings.gravity / settings.sound_speed**2 if settings.scene == "still" else 0.0
        self.tank = tank = create_tank(scene, settings.particles, ball_m, compression_per_m, self.seed)
        set_initial_velocity(tank, scene, settings.gravity)
        tank.tilt_rad = math.radians(settings.tilt)
        inspect_nearest_particle(tank, np.array([0.6, 0.25]))
        self.interaction, self.tap = WaterInteraction(tank, settings, self._store_ball_position), Emitter()
        self.step_count, self.time_s, self.rocking_cycles = 0, 0.0, 0.0
        self.foam = np.zeros(tank.capacity, np.float32)
        self.front, self.has_front_arrived = Trace("time", "front"), False
        self.tank_layer_cache: LastValueCache[Frame] = LastValueCache()
        self.settle()

    def step(self) -> None:
        tank, settings, step_s = self.tank, self.settings, self.step_s
        self.interaction.advance(step_s)
        if tap_m := SCENES[settings.scene].tap_m:
            self.tap.emit(tank, np.array(tap_m), settings.gravity, step_s)
        ball_kg_m3 = math.inf if isinstance(self.interaction.drag, BallDrag) else settings.ball_density
        turn_rad = self._get_spin_rad_s() * step_s
        tank.advance(step_s, settings.sound_speed, settings.viscosity, settings.gravity, ball_kg_m3, turn_rad)
        self.step_count, self.time_s = self.step_count + 1, self.time_s + step_s
        self.rocking_cycles += step_s / settings.rocking_period if settings.rocking else 0
        if self.step_count % STEPS_PER_FOAM_UPDATE == 1:
            update_foam(self.foam, tank, STEPS_PER_FOAM_UPDATE * step_s, settings.viscosity)
        self._record_measurements()

    @property
    def step_s(self) -> float:
        """1/60 s, or less if the substeps would then be unstable."""
        return min(1 / 60, SUBSTEPS * self.tank.get_max_substep_s(self.settings.sound_speed, self.settings.viscosity))

    def _get_spin_rad_s(self) -> float:
        target_deg = self.settings.tilt + self.settings.rocking * math.sin(math.tau * self.rocking_cycles)
        spin_rad_s = TILT_GAIN_PER_S * (math.radians(target_deg) - self.tank.tilt_rad)
        return max(-MAX_SPIN_RAD_S, min(spin_rad_s, MAX_SPIN_RAD_S))

    def _record_measurements(self) -> None:
        if self.step_count % STEPS_PER_MEASUREMENT == 0:
            self.settle()
        if self.settings.scene == "dam" and not self.has_front_arrived:
            self.front.add(*measure_dam_front(self.tank, self.time_s, self.settings.gravity))
            self.has_front_arrived = self.tank.pos_m[0].max() > WIDTH_M - self.tank.support_m

    def settle(self) -> None:
        settings = self.settings
        self.pressure_profile = measure_pressure_profile(
            self.tank, settings.sound_speed, settings.gravity, settings.ball_density
        )

    def changed(self, names: set[str]) -> None:
        if "scene" in names:
            self.ball_release_m = None
        super().changed(names)
        if self.settings.ball != (self.tank.ball[4] > 0):
            new_ball = (WIDTH_M / 2, HEIGHT_M - BALL_RADIUS_M, 0, 0, BALL_RADIUS_M)
            self.tank.ball[:] = new_ball if self.settings.ball else NO_BALL
        self.settle()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def _store_ball_position(self) -> None:
        if self.settings.ball:
            x, y = np.clip(self.tank.ball[:2], BALL_RADIUS_M, self.tank.size_m - BALL_RADIUS_M).round(3).tolist()
            self.ball_release_m = x, y

    def frame(self) -> Frame:
        tank, settings = self.tank, self.settings
        if settings.show == "pressure":
            density_scale = WATER_KG_M3 * settings.sound_speed**2 / (1000 * SCALE_MAX_KPA)
            particles = build_particle_layer(tank, density_scale=density_scale)
        else:
            particles = build_particle_layer(tank, speed_scale=1 / SCALE_MAX_M_S)
        cache_key = tank.tilt_rad, settings.tilt, settings.rocking
        return {
            settings.show: particles | {"foam": self.foam[: tank.count]},
            **(build_magnifier_layers(tank, tank.search()) if settings.tool == "inspect" else {}),
            **self.tank_layer_cache.get(cache_key, lambda: build_tank_layers(tank, settings)),
            "ball": build_ball_layer(tank) if settings.ball else {},
            "hand": build_brush_layer(self.interaction.brush_m, settings.tool),
            "depths": self.pressure_profile,
            "front": self.front.columns(),
            "experiment": MARTIN_MOYCE,
        }

    def export_tables(self) -> Frame:
        return build_tables(self)

    def readouts(self) -> Readouts:
        tank = self.tank
        search = tank.search() if self.settings.tool == "inspect" else None
        return {
            "time_s": self.time_s,
            "particles": tank.count,
            "pace": 60 * self.step_s,
            "squeeze_percent": 100 * float(np.maximum(tank.state[4, : tank.count] - 1, 0).mean()),
            "tried": len(search.candidates) if search else 0,
            "neighbours": len(search.neighbours) if search else 0,
            "zero": 0,
            "fast_m_s": SCALE_MAX_M_S,
            "high_kpa": SCALE_MAX_KPA,
        }

    def save(self) -> Any:
        return encode_state(self.ball_release_m)

    def restore(self, saved: Any) -> None:
        self.ball_release_m = decode_state(saved)
        self.restart()
