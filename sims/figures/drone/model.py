"""A quadcopter that tracks a target, or tumbles without gravity. Lengths are in metres, and y is up."""

import math
from typing import Any

import numpy as np

from sims import chance
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation, command
from sims.trace import Trace

from . import flight
from .airframe import HUBS_M, MASS_KG, ROTORS, apply_inverse_inertia, get_hub_m, get_yaw_sign
from .controller import MAX_FAIL_SAFE_GAINS, MAX_TILT_TANGENT
from .export import build_tables
from .flight import INTEGRATOR, SPEED, STEP_S, Craft
from .interaction import CraftDrag, DroneInteraction
from .serialization import decode_target, encode_target
from .settings import AXES, DroneSettings
from .target import HOME_M, KEY_TURN_DEG_S, MOVE_DIRECTIONS, TURN_SIGNS, Target
from .vectors import cross, rotate_inverse, scale
from .view import stage
from .view.camera import FollowCamera
from .wind import Wind

#: A tumble starts at this rate, with this fraction of it about each of the other axes.
TUMBLE_RAD_S, TUMBLE_PERTURBATION = 6.0, 0.02
SHOVE_N_S = 2.4
#: The craft starts this far behind a moving target.
INITIAL_LAG_S = 0.3
#: A crash is this many steps below this height, unable to climb. The motors restart above twice the height.
CRASH_HEIGHT_M, CRASH_STEPS = 0.4, 45
#: Blades are shown this much slower than they turn, or they would flicker.
BLADE_SLOWDOWN = 16
TRAIL_STEPS = 240
TRAIL_OPACITY = np.linspace(0, 1, TRAIL_STEPS)
RIBBON_STEPS = 80
#: The camera aims this fraction of the way from the craft to the target.
CAMERA_LEAD = 0.3
YAW_SIGNS = np.array([get_yaw_sign(rotor) for rotor in range(4)])


class Drone(Simulation):
    """Each step runs sixteen substeps of control and dynamics, and then updates the target and the wind."""

    settings = DroneSettings()

    def setup(self) -> None:
        self.target = Target()
        self.held_actions: frozenset[str] = frozenset()
        self.interaction = DroneInteraction(self)

    def reset(self) -> None:
        settings = self.settings
        self.is_tumbling = settings.task == "tumble"
        self.interaction.drag = None
        self.wind_field, self.blades_rad = Wind(self.seed), np.array([0.4, 1.3, 2.0, 0.9])
        self.step_count = self.shove_count = self.grounded_steps = 0
        self.target.set_position(self.target.pos_m)
        self._update_target()
        self.craft = Craft(np.array(HOME_M) if self.is_tumbling else self.target.pos_m, math.radians(settings.heading))
        if self.is_tumbling:
            self.craft.rotors[SPEED] = 0
            self.craft.spin_rad_s[:] = [
                TUMBLE_RAD_S * (1 if axis == settings.axis else TUMBLE_PERTURBATION) for axis in AXES
            ]
        else:
            self.craft.pos_m -= INITIAL_LAG_S * self.target.vel_m_s
            self.craft.vel_m_s[:] = self.target.vel_m_s / 2
        self.trail = Trace("x", "y", "z", size=TRAIL_STEPS)
        self.ribbons = Trace(*(f"{rotor}_{axis}" for axis in "xyz" for rotor in ROTORS), size=RIBBON_STEPS)
        self.camera = FollowCamera(self.craft.pos_m, settings.task == "tour")
        self.history = Trace("time_s", *ROTORS, "x_m", "target_x_m", *AXES, "lx", "ly", "lz", size=480)
        self._apply_settings()
        self._record_history()

    def step(self) -> None:
        craft, settings, inputs = self.craft, self.settings, np.zeros((6, 3))
        inputs[flight.SETPOINT] = HOME_M if self.is_tumbling else self.target.pos_m
        inputs[flight.WIND] = self.wind_field.vel_m_s
        if settings.feed_forward or settings.task == "chase":
            inputs[flight.SETPOINT_VEL], inputs[flight.SETPOINT_ACC] = self.target.vel_m_s, self.target.acc_m_s2
        drag = self.interaction.drag
        if isinstance(drag, CraftDrag):
            inputs[flight.ATTACHMENT], inputs[flight.ANCHOR] = drag.attachment_m, drag.grab.goal
        flight.run_substeps(
            craft.state, craft.attitude, craft.rotors, inputs, self.gains, math.radians(settings.heading),
            self.is_fail_safe, isinstance(drag, CraftDrag), self.is_tumbling, settings.gyroscopic,
        )  # fmt: skip
        self.step_count += 1
        self.blades_rad -= YAW_SIGNS * craft.rotors[SPEED] * STEP_S / BLADE_SLOWDOWN
        self.wind_field.travel_m += self.wind_field.vel_m_s * STEP_S
        self._update_target()
        self._update_wind()
        self._detect_crash()
        if not self.interaction.drag:
            self.camera.follow(craft.pos_m + CAMERA_LEAD * (self.target.pos_m - craft.pos_m), settings.task == "tour")
        self._record_history()

    @property
    def time_s(self) -> float:
        return self.step_count * STEP_S

    @property
    def has_crashed(self) -> bool:
        return self.grounded_steps >= CRASH_STEPS

    def _update_target(self) -> None:
        settings = self.settings
        if settings.task == "tour":
            self.target.follow_tour(self.time_s)
        elif settings.task == "steps":
            self.target.follow_steps(self.time_s)
        elif settings.task == "chase" and self.step_count:
            if turn_sign := sum(TURN_SIGNS.get(action, 0) for action in self.held_actions):
                settings.heading = round((settings.heading + turn_sign * KEY_TURN_DEG_S * STEP_S + 180) % 360 - 180, 3)
            self.target.steer(self.held_actions, math.radians(settings.heading), STEP_S)

    def _detect_crash(self) -> None:
        height_m, had_crashed = self.craft.pos_m[1], self.has_crashed
        is_far_below_target = self.target.pos_m[1] > height_m + CRASH_HEIGHT_M
        cannot_climb = self.craft.tilt_rad > 1 or (bool(self.settings.cut) and is_far_below_target)
        if height_m < CRASH_HEIGHT_M and cannot_climb and not self.is_tumbling:
            self.grounded_steps += 1
        elif not self.has_crashed or height_m > 2 * CRASH_HEIGHT_M:
            self.grounded_steps = 0
        if self.has_crashed != had_crashed:
            self.craft.state[INTEGRATOR] = 0
            self._apply_settings()

    def _apply_settings(self) -> None:
        """Update the motors, the mixer, the gains and the wind from the settings."""
        settings = self.settings
        self.is_fail_safe = settings.fail_safe and bool(settings.cut)
        self.is_intact = np.array([rotor not in settings.cut for rotor in ROTORS])
        self.craft.rotors[flight.ENABLED] = self.is_intact & (not self.has_crashed)
        self.craft.rotors[flight.AVAILABLE] = self.is_intact | (not settings.fail_safe)
        self.craft.rotors[SPEED] *= self.is_intact
        outer_gains = settings.position_gain, settings.velocity_gain, settings.integral_gain
        gains = *outer_gains, settings.attitude_gain, settings.rate_gain, MAX_TILT_TANGENT
        self.gains = np.minimum(gains, MAX_FAIL_SAFE_GAINS if self.is_fail_safe else math.inf)
        self.craft.state[INTEGRATOR] *= settings.integral_gain > 0
        self._update_wind()

    def _update_wind(self) -> None:
        self.wind_field.update_velocity(
            0.0 if self.is_tumbling else self.settings.wind, self.settings.gusts, self.time_s
        )

    def _record_history(self) -> None:
        craft = self.craft
        hubs_m = craft.pos_m[:, None] + craft.axes @ HUBS_M.T
        self.trail.add(*hubs_m[:, 0])
        self.ribbons.add(*hubs_m.ravel())
        x_positions_m = craft.pos_m[0], self.target.pos_m[0]
        self.history.add(self.time_s, *craft.thrusts_n, *x_positions_m, *craft.spin_rad_s, *craft.angular_momentum)

    def changed(self, names: set[str]) -> None:
        changes_initial_state = "task" in names and (self.is_tumbling or self.settings.task in {"tumble", "steps"})
        changes_tumble = self.is_tumbling and names & {"axis", "gyroscopic"}
        if changes_initial_state or changes_tumble or self.has_crashed or "seed" in names:
            self.restart()
            return
        if "task" in names:
            self.interaction.drag = None
            self.target.set_position(self.target.pos_m)
            self._update_target()
        self._apply_settings()

    def begin_manual_control(self) -> None:
        """Switch to the task "chase", in which the reader moves the target. A crashed craft is restarted."""
        if self.settings.task != "chase":
            self.settings.task = "chase"
            self.target.set_position(self.target.pos_m)
        if self.has_crashed:
            self.restart()

    def keys(self, held: frozenset[str]) -> None:
        self.held_actions = held & {*MOVE_DIRECTIONS, *TURN_SIGNS}
        if self.held_actions and not self.is_tumbling:
            self.begin_manual_control()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def toggle_rotor(self, index: int) -> None:
        """Cut the rotor at `index` of ROTORS, or restore it if it is cut."""
        self.settings.cut = [rotor for rotor in ROTORS if (rotor in self.settings.cut) != (rotor == ROTORS[index])]
        self.changed({"cut"})

    @command
    def shove(self) -> None:
        """Knock it sideways and upwards, off centre, so that it spins as well."""
        self.shove_count += 1
        bearing, arm = chance.uniform(self.seed + self.shove_count, 1, 2)[0]
        x, y, z = SHOVE_N_S * np.array([math.cos(math.tau * bearing), 0.6, math.sin(math.tau * bearing)])
        point_m = scale(get_hub_m(int(4 * arm)), 0.1 if self.is_tumbling else 0.35)
        self.craft.spin_rad_s += apply_inverse_inertia(cross(point_m, rotate_inverse(self.craft.quaternion, (x, y, z))))
        self.craft.vel_m_s += np.array([x, y, z]) / MASS_KG

    def frame(self) -> Frame:
        trail, drag = self.trail.columns(), self.interaction.drag
        tether = [self.craft.to_world(drag.attachment_m), drag.grab.goal] if isinstance(drag, CraftDrag) else []
        return {
            **stage.build_craft_layers(self.craft, self.blades_rad, self.is_intact),
            **(stage.build_spin_layers(self.craft) if self.is_tumbling else stage.build_target_layers(self.target)),
            "trail": trail | {"freshness": TRAIL_OPACITY[-len(trail["x"]) :]} if self.is_tumbling else {},
            "ribbons": {} if self.is_tumbling else stage.build_ribbon_layer(self.ribbons),
            "focus": stage.build_layer("x y z frame", [*self.camera.focus_m, self.camera.frame_height_m]),
            "tether": stage.build_layer("x y z", tether) if tether else stage.NO_TETHER_LAYER,
            "wind": stage.build_wind_layer(self.wind_field),
            "pad": stage.PAD,
            "history": self.history.columns(),
        }

    def export_tables(self) -> Frame:
        return build_tables(self)

    def readouts(self) -> Readouts:
        craft = self.craft
        remedy = "Select a cut rotor to mend it." if self.settings.cut else "Throw it back into the air, or reset."
        return {
            **{
                f"{rotor}_n": round(thrust_n, 3)
                for rotor, thrust_n in zip(ROTORS, craft.thrusts_n.tolist(), strict=True)
            },
            "error_cm": round(100 * math.dist(craft.pos_m.tolist(), self.target.pos_m), 1),
            "lean_deg": round(math.degrees(craft.tilt_rad), 1),
            "yaw_deg_s": round(math.degrees(craft.spin_rad_s[1])),
            "momentum": math.hypot(*craft.angular_momentum.tolist()),
            "spin_rad_s": math.hypot(*craft.spin_rad_s.tolist()),
            "energy_j": craft.spin_energy_j,
            "message": f"Crashed. {remedy}" if self.has_crashed else "",
        }

    def save(self) -> Any:
        return encode_target(self.target) if self.settings.task == "chase" else None

    def restore(self, saved: Any) -> None:
        self.target.set_position(decode_target(saved))
        self.restart()
