from pathlib import Path

import param

from sims import Simulation

DATA_FILES = ["mass.txt"]
MASS_KG = float(Path(__file__).with_name("mass.txt").read_text())


class Spring(Simulation):
    stiffness = param.Number(4.0, bounds=(1, 10), label="Stiffness (N/m)", doc="Of the spring.")
    damping = param.Number(0.1, bounds=(0, 1), doc="Of the motion.")
    shape = param.Selector(objects=["coil", "leaf", "bar"], doc="Of the spring.")
    marks = param.ListSelector([], objects=["top", "middle", "end"], doc="To draw.")

    def setup(self):
        self.anchor = None

    def reset(self):
        self.x = 1.0

    def step(self):
        self.x -= 0.01 * self.stiffness / MASS_KG

    def frame(self):
        return {"bob": {"x": [self.x], "y": [0.0]}}

    def readouts(self):
        return {"x": self.x, "anchor": self.anchor}

    def pointer(self, event):
        self.anchor = event.x

    def save(self):
        return self.anchor

    def restore(self, saved):
        self.anchor = float(saved)
