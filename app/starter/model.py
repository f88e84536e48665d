import math

import numpy as np
import param

from sims import Frame, Grip, Pointer, Simulation, kernel
from sims.arrays import F64Vector


@kernel
def integrate_motion(state: F64Vector, gravity_per_s2: float, damping_per_s: float, dt_s: float) -> None:
    """Advance [angle, angular velocity] by semi-implicit Euler, in 100 substeps."""
    for _ in range(100):
        state[1] -= (gravity_per_s2 * math.sin(state[0]) + damping_per_s * state[1]) * dt_s / 100
        state[0] += state[1] * dt_s / 100


class Pendulum(Simulation):
    length = param.Number(1.0, bounds=(0.2, 1.0), step=0.05, label="Length (m)", doc="From the pivot to the bob.")
    gravity = param.Number(9.81, bounds=(0, 25), step=0.01, label="Gravity (m/s²)", doc="1.62 on the Moon.")
    damping = param.Number(0.1, bounds=(0, 2), step=0.05, label="Damping (1/s)", doc="How fast the swing dies away.")

    def reset(self) -> None:
        self.state, self.is_dragged = np.array([1.0, 0.0]), False

    def step(self) -> None:
        if not self.is_dragged:
            integrate_motion(self.state, self.gravity / self.length, self.damping, 1 / self.steps_per_second)

    def pointer(self, event: Pointer) -> Grip:
        is_near_bob = math.dist((event.x, event.y), self.get_bob_position()) < 0.1 + event.reach
        self.is_dragged = event.kind == "move" or (event.kind == "down" and is_near_bob)
        if self.is_dragged:
            self.state[:] = math.atan2(event.x, -event.y), 0
        return "hold" if is_near_bob else None

    def get_bob_position(self) -> tuple[float, float]:
        return self.length * math.sin(self.state[0]), -self.length * math.cos(self.state[0])

    def frame(self) -> Frame:
        x, y = self.get_bob_position()
        return {"rod": {"x": [0, x], "y": [0, y]}, "bob": {"x": [x], "y": [y]}}
