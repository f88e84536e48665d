"""A model whose step finds some shortest paths, so that the browser can time the call with nothing drawn."""

from typing import Any

from sims import Frame, Readouts, Simulation
from sims.search import shortest_path
from sims.simulation import command


class PathfindingWorkload(Simulation):
    def reset(self) -> None:
        self.set_job({"queries": [], "diagonal": False, "repeats": 1})

    @command
    def set_job(self, job: dict[str, Any]) -> None:
        """Store the queries, each a grid with a start and a goal."""
        self.queries, self.diagonal = job["queries"] * job["repeats"], job["diagonal"]
        self.costs: list[float | None] = []

    def step(self) -> None:
        results = (shortest_path(grid, start, goal, self.diagonal) for grid, start, goal in self.queries)
        self.costs = [result and result[1] for result in results]

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"costs": self.costs}
