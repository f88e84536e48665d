import numpy as np
import param

from sims import Simulation, command

from . import kernels


class Gears(Simulation):
    x = param.Number(1.5, bounds=(0, 10), doc="The argument of each kernel.")
    is_cubic = param.Boolean(False, doc="Selects a closure.")

    def reset(self):
        self.power = kernels.create_power(3 if self.is_cubic else 2)

    def changed(self, names):
        self.reset()

    def frame(self):
        return {"dot": {"x": [self.x], "y": [0.0]}}

    def readouts(self):
        return kernels.compute_all(self.x, self.power)

    @command
    def read_item(self, index):
        return kernels.indexing(np.arange(2.0), index)
