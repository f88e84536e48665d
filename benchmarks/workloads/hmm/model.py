"""A model whose step smooths and decodes a whole run, so that the browser can time that with nothing drawn."""

from typing import Any

import numpy as np
import param

from sims import Frame, Readouts, Simulation, chance, command, hmm
from sims.figures.robot.beliefs import Beliefs
from sims.figures.robot.trajectory import Trajectory
from sims.figures.robot.world import World, generate_tiles


class HmmWorkload(Simulation):
    maze = param.Boolean(False, doc="The robot's moves, or else a dense table.")
    size = param.Integer(11, bounds=(2, 1000), doc="The side of the maze, or the number of states.")
    length = param.Integer(100, bounds=(2, 100_000), doc="How many observations.")
    runs = param.Integer(1, bounds=(1, 1000), doc="How many times a step does the work.")
    restart_on = {"maze", "size", "length", "runs"}

    def reset(self) -> None:
        if self.maze:
            self.world = World(generate_tiles("maze", self.size, self.size, 0), error=0.25, slip=0.1, kidnap=0.02)
            self.trajectory = Trajectory(self.world, 0, None)
            for _ in range(self.length - 1):
                self.trajectory.append_random_move(self.world, True)
            self.beliefs = Beliefs(self.trajectory, len(self.world.tiles))
        else:
            tables = (
                chance.uniform(1, 1, self.size),
                chance.uniform(2, self.size, self.size),
                chance.uniform(3, self.size, 6),
            )
            start, transition, emission = (table**3 / (table**3).sum(axis=1, keepdims=True) for table in tables)
            self.chain: Any = (
                start[0],
                transition,
                emission,
                (6 * chance.uniform(4, 1, self.length)[0]).astype(np.int32),
            )
        self.step()

    def step(self) -> None:
        maze, last = self.maze, self.length - 1
        for _ in range(self.runs):
            if maze:
                self.beliefs.invalidate_from(0)
                self.window = self.beliefs.compute_window(self.world, True, 0, last)
                self.result: Any = self.window.smoothed, self.window.viterbi
            else:
                self.result = hmm.smoothed(*self.chain), hmm.viterbi(*self.chain)

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"smoothed": self.result[0][0].tolist()}

    @command
    def get_path(self) -> Any:
        """Return the Viterbi path."""
        return np.asarray(self.result[1]).tolist()
