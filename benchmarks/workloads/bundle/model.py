"""A model whose step is ten iterations of bundle adjustment, so that the browser can time that with nothing drawn."""

import numpy as np
import param

from sims import Frame, Readouts, Simulation, chance
from sims.vision.bundle import run_iterations

ITERATION_COUNT, DAMPING = 10, 10.0


class BundleWorkload(Simulation):
    count = param.Integer(300, bounds=(8, 100_000), doc="The number of matches.")
    runs = param.Integer(1, bounds=(1, 1000), doc="How many times a step does the work.")
    restart_on = {"count", "runs"}

    def reset(self) -> None:
        u, v, w = chance.uniform(1, self.count, 3).T * [[1], [0.8], [0.2]] + [[-0.5], [-0.4], [0.1]]
        self.observed = np.array([u, v, u + w, v]) + 0.002 * chance.normal(2, 4, self.count)
        self.points = np.array([u, v, 1.1 * w])
        self.camera = np.array([[1, 0, 0, 0.96], [0, 1, 0, 0.28], [0, 0, 1, 0]])
        self.step()

    def step(self) -> None:
        for _ in range(self.runs):
            cameras, _, costs, _ = run_iterations(
                self.camera, self.points, self.observed, 1.0, DAMPING, 0.0, ITERATION_COUNT
            )
        self.result = [*cameras[-1].ravel().tolist(), float(costs[-1])]

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"result": self.result}
