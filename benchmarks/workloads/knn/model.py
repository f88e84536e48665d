"""A model whose step computes one k-nearest-neighbours map, so that the browser can time it without drawing."""

import json
from time import perf_counter
from typing import Any

import numpy as np
import param

from sims import Frame, Simulation, command
from sims.figures.classifier.decision_maps import GRID_SIZE
from sims.figures.classifier.knn_grid import predict_proba_grid
from sims.figures.classifier.model import Classifier
from sims.points.datasets import GENERATORS
from sims.runtime.player import Player


class KnnWorkload(Simulation):
    shape: Any = param.Selector(objects=list(GENERATORS), doc="The pattern of the points.")
    count = param.Integer(500, bounds=(1, 100_000), doc="How many points.")
    k = param.Integer(15, bounds=(1, 1000), doc="How many of them vote.")
    restart_on = {"shape", "count"}

    def reset(self) -> None:
        x, y, self.labels = GENERATORS[self.shape](self.count, 0.5, self.seed)
        self.points = np.column_stack([x, y])
        self.axis = np.linspace(-1.1, 1.1, GRID_SIZE, dtype=np.float32)
        self.probabilities = np.zeros((self.labels.max() + 1, GRID_SIZE, GRID_SIZE), np.float32)

    def step(self) -> None:
        predict_proba_grid(self.points, self.labels, self.k, self.axis, self.axis, self.probabilities)

    def frame(self) -> Frame:
        return {}

    @command
    def get_task_and_result(self) -> dict[str, Any]:
        """Return the inputs of the map, and its probabilities."""
        self.step()
        arrays = {"x": self.points[:, 0], "y": self.points[:, 1], "labels": self.labels, "axis": self.axis}
        task = {name: values.tolist() for name, values in arrays.items()}
        return {
            "task": task | {"k": self.k, "classes": len(self.probabilities)},
            "probabilities": self.probabilities.ravel().tolist(),
        }

    @command
    def time_drag(self, settings: dict[str, Any], move_count: int) -> list[float]:
        """Drag a point of the real figure. Return the milliseconds that each move takes, with a step and the reply."""
        player, durations_ms = Player(Classifier), []
        player.open({"query": settings})
        sim: Any = player.sim
        x, y = map(float, sim.panes[0].viewport.to_stage(*sim.cloud.samples[0]))
        for move in range(move_count + 1):
            event = {
                "kind": "move" if move else "down",
                "x": x * (1 - move / move_count),
                "y": y + move / move_count / 2,
            }
            start_s = perf_counter()
            reply = player.exchange_bytes(json.dumps({"calls": [["pointer", event], ["step", 1]]}))
            durations_ms.append(1000 * (perf_counter() - start_s))
            if sim.edit is None or b"Traceback" in reply:
                raise RuntimeError(f"The drag failed: {reply[:2000]!r}")
        return durations_ms[1:]
