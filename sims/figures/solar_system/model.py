"""The solar system figure: a clock, and the trajectory, real or experimental, that it samples."""

import datetime
import math
from typing import Any

from sims.orbits.solar import time_scale
from sims.orbits.solar.bodies import AU_KM, NAMES, SUN
from sims.orbits.solar.ephemeris import get_real_trajectory
from sims.orbits.solar.time_scale import TICKS_PER_DAY
from sims.orbits.solar.trajectory import GM, POSITION, Trajectory
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Layer, Readouts, Simulation, command
from sims.toolkit.memo import LastValueCache

from . import experiments
from .body_states import BodyStates, compute_lag_rates
from .export import build_tables
from .interaction import SolarSystemInteraction
from .serialization import decode_trajectory, encode_trajectory
from .settings import SolarSystemSettings
from .view import stage, text
from .view.orbit_lines import EMPTY_ORBIT_LAYER, OrbitLines, build_moon_orbit_layer
from .view.scales import SCALES

MERCURY = NAMES.index("mercury")
#: The interval at which the real planets' orbit lines are recomputed.
ORBIT_LINE_INTERVAL_TICKS = 512 * TICKS_PER_DAY


class SolarSystem(Simulation):
    """The state is a function of the date alone, so a step only advances the clock."""

    settings = SolarSystemSettings()
    steps_per_second = time_scale.TICKS_PER_SECOND

    def setup(self) -> None:
        settings = self.settings
        #: The time of day that the reader last entered. A newly picked date starts at it.
        self.entered_time = time_scale.parse_time(settings.time)
        start = datetime.datetime.combine(settings.date or time_scale.get_current_time().date(), self.entered_time)
        if settings.date is None and settings.speed == "real_time" and settings.time == self.param.time.default:
            start = time_scale.get_current_time()
        #: The tick that a reset returns to: the last that the reader picked, or started an experiment at.
        self.start_tick = self.tick = time_scale.to_tick(start)
        self.trajectory = self._initial_trajectory = experiments.create_initial_trajectory(self.day)
        #: {body name: the factor by which `trajectory` has scaled its mass}
        self.mass_factors: dict[str, float] = {}
        self.interaction = SolarSystemInteraction(settings)
        self._state_cache: LastValueCache[BodyStates] = LastValueCache()
        self._orbit_line_cache: LastValueCache[OrbitLines] = LastValueCache()
        if not settings.relativity or settings.mass != 1:
            self._apply_physics_settings()

    def reset(self) -> None:
        self._set_tick(self.start_tick)
        self.settle()

    def step(self) -> None:
        tick = self.tick + self.settings.ticks_per_step * (-1 if self.settings.backwards else 1)
        self._set_tick(time_scale.clamp_tick(tick))
        if tick != self.tick:
            self.halted = "ended"

    def changed(self, names: set[str]) -> None:
        settings = self.settings
        if "time" in names:
            self.entered_time = time_scale.parse_time(settings.time)
        if names & {"date", "time"}:
            self._restart_at(datetime.datetime.combine(settings.date, self.entered_time))
        if names & {"relativity", "mass"} or ("mass_of" in names and settings.mass != 1):
            self._apply_physics_settings()
        if "speed" in names:
            self.settle()
        if "backwards" in names:
            self.halted = None
        if "follow" in names:
            self.interaction.is_sun_card_open = False
        super().changed(names)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    # The clock

    @property
    def day(self) -> float:
        """Days since J2000."""
        return self.tick / TICKS_PER_DAY

    def _set_tick(self, tick: int) -> None:
        """Set the clock, and the date and time settings with it, so that the link always has the displayed time."""
        self.tick, moment = tick, time_scale.to_datetime(tick)
        self.settings.date, self.settings.time = moment.date(), moment.time().isoformat()

    def _restart_at(self, moment: datetime.datetime) -> None:
        self.start_tick = time_scale.to_tick(moment)
        self.restart()

    @command
    def today(self) -> None:
        """Go to the present moment."""
        self._restart_at(time_scale.get_current_time())

    def settle(self) -> None:
        """Reset the lag of the slowed spins and moons to zero."""
        self.zero_lag_day = self.day

    # Experiments

    def _start_experiment(self, trajectory: Trajectory) -> None:
        self.trajectory, self.start_tick = trajectory, self.tick

    def _apply_physics_settings(self) -> None:
        """Branch the trajectory at the current time, with the settings for relativity and mass."""
        state, factors = self.trajectory.get_state(self.day), {self.settings.mass_of: self.settings.mass}
        for name in {*self.mass_factors, *factors}:
            state[GM, NAMES.index(name)] *= factors.get(name, 1) / self.mass_factors.get(name, 1)
        self.mass_factors = factors
        self._start_experiment(experiments.branch_trajectory(self.day, state, self.settings.relativity))

    @command
    def rogue_star(self) -> None:
        """Send a star of 0.7 solar masses through the solar system. It arrives in about two years."""
        settings = self.settings
        state = experiments.add_rogue_star(self.trajectory.get_state(self.day), settings.seed, settings.backwards)
        self._start_experiment(experiments.branch_trajectory(self.day, state, settings.relativity))

    @command
    def real_sky(self) -> None:
        """End every experiment, and show the real sky of this date."""
        follow = self.settings.follow
        self.settings.update(relativity=True, mass=1.0, follow="sun" if follow == "rogue" else follow)
        self.trajectory, self.mass_factors = get_real_trajectory(), {}

    def save(self) -> Any:
        """The initial trajectory is not saved, since restoring it would override a later edit of `universe`."""
        return None if self.trajectory is self._initial_trajectory else encode_trajectory(self.trajectory)

    def restore(self, saved: Any) -> None:
        self.trajectory = decode_trajectory(saved, self.settings.relativity)

    # Output

    def _compute_body_states(self, day: float) -> BodyStates:
        lag_rad = compute_lag_rates(self.settings.ticks_per_step / TICKS_PER_DAY) * (day - self.zero_lag_day)
        return BodyStates(day, self.trajectory.get_state(day), lag_rad)

    @property
    def body_states(self) -> BodyStates:
        """The displayed states, which are cached for `frame` and `readouts` to share."""
        key = self.trajectory, self.tick, self.settings.speed, self.zero_lag_day
        return self._state_cache.get(key, self._compute_body_states, self.day)

    def frame(self) -> Frame:
        settings, states = self.settings, self.body_states
        scale, followed = SCALES[settings.scale], NAMES.index(settings.follow)
        followed = followed if states.present[followed] else SUN
        positions = stage.compute_positions(states, scale)
        labelled = stage.get_labelled_bodies(states, followed) if settings.show_labels else []
        self.interaction.labelled_bodies = labelled
        moons = stage.get_nearby_moons(followed) if settings.show_orbits else []
        return {
            "bodies": stage.build_body_layer(states, scale, positions, self.interaction.hovered_body),
            "orbits": self._build_orbit_layer(states, followed) if settings.show_orbits else EMPTY_ORBIT_LAYER,
            "moon_orbits": build_moon_orbit_layer(states, scale, positions, moons),
            "labels": stage.build_label_layer(labelled, positions, followed),
            "focus": stage.build_focus_layer(scale, positions, followed),
        }

    def _build_orbit_layer(self, states: BodyStates, followed: int) -> Layer:
        """Reuse the lines, except in an experiment or a true-scale close-up, where they would miss their bodies."""
        scale_name = self.settings.scale
        is_close_up = scale_name == "true" and followed != SUN
        interval = 1 if is_close_up or self.trajectory is not get_real_trajectory() else ORBIT_LINE_INTERVAL_TICKS
        tick = time_scale.clamp_tick(self.tick - self.tick % interval + interval // 2)

        def compute_lines() -> OrbitLines:
            line_states = states if tick == self.tick else self._compute_body_states(tick / TICKS_PER_DAY)
            return OrbitLines(line_states, SCALES[scale_name], is_close_up)

        lines = self._orbit_line_cache.get((self.trajectory, tick, scale_name, is_close_up), compute_lines)
        # In a close-up, a bright orbit would distract from its planet.
        return lines.build_layer(states, brightness=1.0 if followed == SUN else 0.25)

    def export_tables(self) -> Frame:
        return build_tables(self.trajectory, self.day)

    def readouts(self) -> Readouts:
        settings, states, followed = self.settings, self.body_states, NAMES.index(self.settings.follow)
        is_real, shift_km = self.trajectory is get_real_trajectory(), 0.0
        if not is_real and states.present[MERCURY]:
            real_au = get_real_trajectory().get_state(self.day)[POSITION]
            shift_km = math.dist(states.position_au[:, MERCURY], real_au[:, MERCURY] - real_au[:, SUN]) * AU_KM
        has_card = states.present[followed] and (followed != SUN or self.interaction.is_sun_card_open)
        message = text.describe_end(settings.backwards) if self.halted else text.describe_absent(states, followed)
        return {
            "date": text.format_date(time_scale.to_datetime(self.tick), settings.ticks_per_step),
            "jd": time_scale.J2000_JD + self.day,
            "mercury_shift_km": shift_km,
            "experiment": "" if is_real else text.describe_experiment(shift_km),
            "message": message,
            **(text.build_card(followed) if has_card else text.EMPTY_CARD),
        }
