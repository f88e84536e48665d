"""A model that needs NumPy's random numbers and a data file."""

from pathlib import Path

import numpy as np

from sims import Simulation

DATA_FILES = ["faces.txt"]


class Dice(Simulation):
    def reset(self):
        self.generator = np.random.default_rng(self.seed)
        self.faces = int(Path(__file__).with_name("faces.txt").read_text())
        self.total = 0

    def step(self):
        self.total += int(self.generator.integers(self.faces, dtype=np.int32))

    def frame(self):
        return {}

    def readouts(self):
        return {"total": self.total}
