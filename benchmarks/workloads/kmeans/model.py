"""A model whose step is whole runs of k-means, so that the browser can time them with nothing drawn."""

from typing import Any

import numpy as np
import param

from sims import Frame, Readouts, Simulation, chance
from sims.learning.clustering import allocate_workspace, run_lloyd


class KMeansWorkload(Simulation):
    count = param.Integer(500, bounds=(100, 100_000), doc="How many points.")
    axes = param.Integer(2, bounds=(1, 32), doc="How many numbers each has.")
    k = param.Integer(5, bounds=(1, 100), doc="How many centres.")
    runs = param.Integer(1, bounds=(1, 40), doc="How many runs. Each starts on the next k points.")
    restart_on = {"count", "axes", "k", "runs"}

    def reset(self) -> None:
        cluster_ids = (7 * chance.uniform(1, self.count, 1)[:, 0]).astype(np.int32)
        rows = chance.uniform(2, 7, self.axes)[cluster_ids] + 0.15 * chance.normal(3, self.count, self.axes)
        self.points = np.ascontiguousarray(rows.T)
        self.starts = rows[: self.runs * self.k].reshape(self.runs, self.k, self.axes)
        self.labels, self.scratch = np.empty(self.count, np.int32), allocate_workspace(self.k, self.axes)
        self.step()

    def step(self) -> None:
        self.centres: Any = self.starts.copy()
        self.rounds = sum(
            run_lloyd(self.points, centres, self.labels, False, *self.scratch) for centres in self.centres
        )

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"centres": self.centres.ravel().tolist(), "rounds": self.rounds}
