from collections import deque

import numpy as np
import param
from bokeh.transform import linear_cmap

from livefig import Figure, Plot, Readout, layer, theme
from sims import Simulation
from sims.trace import Trace

PENDULUM_COUNT = 48
SUBSTEP_COUNT = 4


def compute_derivative(state, gravity):
    """Lagrange's equations for unit masses on 1 m rods. The rows of `state` are two angles and their velocities."""
    upper, lower, upper_velocity, lower_velocity = state
    sin, cos = np.sin(upper - lower), np.cos(upper - lower)
    upper_torque = -(lower_velocity**2) * sin - 2 * gravity * np.sin(upper)
    lower_torque = upper_velocity**2 * sin - gravity * np.sin(lower)
    upper_acceleration = (upper_torque - cos * lower_torque) / (2 - cos**2)
    return np.array([upper_velocity, lower_velocity, upper_acceleration, lower_torque - cos * upper_acceleration])


def integrate_rk4(state, gravity, dt_s):
    k1 = compute_derivative(state, gravity)
    k2 = compute_derivative(state + dt_s / 2 * k1, gravity)
    k3 = compute_derivative(state + dt_s / 2 * k2, gravity)
    k4 = compute_derivative(state + dt_s * k3, gravity)
    return state + dt_s / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


class DoublePendulum(Simulation):
    angle = param.Number(125, bounds=(0, 180), step=1, label="Released from (°)", doc="From hanging straight down.")
    spread = param.Number(1.0, bounds=(0, 2), step=0.01, label="Spread (°)", doc="From the first start to the last.")
    gravity = param.Number(9.81, bounds=(1, 15), step=0.01, label="Gravity (m/s²)", doc="1.62 on the Moon.")
    restart_on = {"angle", "spread"}

    def reset(self):
        self.state = np.zeros((4, PENDULUM_COUNT))
        self.state[:2] = np.radians(self.angle + np.linspace(0, self.spread, PENDULUM_COUNT))
        self.trails = deque([self.get_joints()[:, 2]], maxlen=24)
        self.history = Trace("time_s", "distance_m", size=1200)

    def step(self):
        for _ in range(SUBSTEP_COUNT):
            self.state = integrate_rk4(self.state, self.gravity, 1 / (self.steps_per_second * SUBSTEP_COUNT))
        self.trails.append(self.get_joints()[:, 2])
        self.history.add((self.steps + 1) / self.steps_per_second, self.readouts()["distance_m"])

    def get_joints(self):
        """Return x + iy of the pivot, the elbow and the tip, with a row for each pendulum."""
        rods = -1j * np.exp(1j * self.state[:2].T)
        return np.insert(rods, 0, 0, axis=1).cumsum(axis=1)

    def frame(self):
        joints, trails, index = self.get_joints(), np.transpose(self.trails), np.arange(PENDULUM_COUNT)
        return {
            "rods": {"xs": joints.real, "ys": joints.imag, "index": index},
            "trails": {"xs": trails.real, "ys": trails.imag, "index": index},
            "tips": {"x": joints.real[:, 2], "y": joints.imag[:, 2], "index": index},
            "history": self.history.columns(),
        }

    def readouts(self):
        tips = self.trails[-1]
        return {"distance_m": abs(tips[-1] - tips[0])}


def figure():
    colours = linear_cmap("index", theme.ramp("#4cc9f0", "#b57bff", "#ff5d8f", "#ffd166"), 0, PENDULUM_COUNT - 1)
    stage = Plot(x=(-2.1, 2.1), y=(-2.1, 2.1), axes=False, equal=True, night=True)
    stage.multi_line("xs", "ys", source=layer("trails"), color=colours, alpha=0.3)
    stage.multi_line("xs", "ys", source=layer("rods"), color=colours, alpha=0.7, line_width=2, line_join="round")
    stage.scatter("x", "y", source=layer("tips"), color=colours, size=9)
    chart = Plot(title="First tip to last", x_label="Time (s)", y_label="m", y=(1e-4, 10), y_axis_type="log")
    chart.line("time_s", "distance_m", source=layer("history"), color=theme.PURPLE, line_width=2)
    return Figure(
        DoublePendulum,
        stage,
        title="Double pendulum",
        summary=f"{PENDULUM_COUNT} pendulums start almost together, and chaos pulls them apart.",
        hint="Wait a few seconds, and then try a lower start.",
        charts=[chart],
        readouts=[Readout("distance_m", "Distance", unit="m")],
        text="The distance grows exponentially, unless [a gentle start](?angle=30) keeps the motion regular.",
    )
