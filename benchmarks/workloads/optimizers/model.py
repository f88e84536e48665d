"""A model whose step computes a whole set of runs or a whole grid, so that the browser can time it undrawn."""

from typing import Any

import numpy as np
import param

from sims import Frame, Readouts, Simulation
from sims.descent import GRADIENT_FREE_METHODS, Formula, Run, run_gradient_free, run_optimizers
from sims.numerics import optimizers

START, RATE, MOMENTUM = (-1.2, 1.0), 1e-4, 0.9
RULES = [optimizers.create_basic_rule(name, RATE, MOMENTUM) for name in optimizers.NAMES]


class OptimizerWorkload(Simulation):
    formula = param.String("x^2 + y^2", doc="The loss.")
    job: Any = param.Selector(objects=["optimizers", "grid", "gradient_free"], doc="What one step computes.")
    size = param.Integer(500, bounds=(1, 10_000), doc="The steps of a run, or the points along a grid's side.")
    restart_on = {"formula", "job", "size"}

    def reset(self) -> None:
        self.loss = Formula(self.formula)
        self.axis = np.linspace(-2, 2, self.size)
        self.runs: list[Run] = []
        self.step()

    def step(self) -> None:
        if self.job == "optimizers":
            self.runs = run_optimizers(self.loss, RULES, START, self.size)
        elif self.job == "gradient_free":
            self.runs = [run_gradient_free(self.loss, name, START, self.size) for name in GRADIENT_FREE_METHODS]
        else:
            self.grid = self.loss.evaluate_grid(self.axis, self.axis)

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        result = self.grid.diagonal() if self.job == "grid" else np.array([run.path[-1] for run in self.runs])
        return {"result": result.ravel().tolist(), "step_counts": [run.step_count for run in self.runs]}
