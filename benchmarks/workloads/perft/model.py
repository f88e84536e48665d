"""A model whose step is one call of `perft`, so that the browser can time it with nothing drawn."""

from typing import Any

from sims import Frame, Readouts, Simulation
from sims.chess import STARTING_FEN, perft
from sims.simulation import command


class PerftWorkload(Simulation):
    def reset(self) -> None:
        self.set_job({"fen": STARTING_FEN, "depth": 1})

    @command
    def set_job(self, job: dict[str, Any]) -> None:
        """Store the position and the depth."""
        self.fen, self.depth, self.leaf_count = job["fen"], job["depth"], 0

    def step(self) -> None:
        self.leaf_count = perft(self.fen, self.depth)

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"leaf_count": self.leaf_count}
