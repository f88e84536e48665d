"""A figure with a kernel, a drawing and each kind of state that an edit must keep."""

import numpy as np
import param

from livefig import Figure, Plot, layer
from sims import Simulation, command, kernel


@kernel
def advance(position: float, speed: float) -> float:
    return position + speed


class Sketch(Simulation):
    speed = param.Number(1.0, bounds=(0, 10), step=0.5)
    size = param.Integer(3, bounds=(1, 9))
    shape = param.Selector(default="dot", objects=["dot", "ring"])

    def reset(self):
        self.position = 0.0
        self.marks = getattr(self, "marks", [])

    def step(self):
        self.position = advance(self.position, float(self.speed))

    @command
    def add_mark(self, x):
        self.marks.append(float(x))

    def save(self):
        return self.marks or None

    def restore(self, state):
        self.marks = [float(x) for x in state]

    def frame(self):
        x = np.array([self.position % 10, *self.marks])
        return {"points": {"x": x, "y": np.ones_like(x)}}

    def readouts(self):
        return {"position": self.position, "mark_count": len(self.marks)}


def figure():
    plot = Plot(x=(0, 10), y=(0, 2))
    plot.scatter("x", "y", source=layer("points"), size=12)
    return Figure(Sketch, plot, title="Sketch")
