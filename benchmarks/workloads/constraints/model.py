"""A model whose step runs one constraint solver, so that the browser can time it with nothing drawn."""

import param

from sims import Frame, Readouts, Simulation, sudoku
from sims.figures.sudoku.problems import PUZZLES


class ConstraintWorkload(Simulation):
    puzzle: param.Selector[str] = param.Selector(objects=[*PUZZLES], doc="The preset to solve.")
    solver: param.Selector[str] = param.Selector(objects=["backtracking", "gsat", "walksat"], doc="What a step runs.")
    max_steps = param.Integer(100, bounds=(1, 100_000), doc="The solver's step limit.")
    restart_on = {"puzzle", "solver", "max_steps"}

    def reset(self) -> None:
        self.graph, self.clues = sudoku.get_sudoku_graph(), sudoku.parse_puzzle(PUZZLES[self.puzzle])
        self.formula = sudoku.encode_clauses(self.graph, self.clues)
        self.step()

    def step(self) -> None:
        if self.solver == "backtracking":
            heuristics = sudoku.Heuristics(mrv=False)
            self.variables = sudoku.run_backtracking(self.graph, self.clues, heuristics, self.max_steps).variables
        elif self.solver == "gsat":
            self.variables = sudoku.run_gsat(self.formula, self.max_steps, self.max_steps).flips
        else:
            self.variables = sudoku.run_walksat(self.formula, self.max_steps).flips

    def frame(self) -> Frame:
        return {}

    def readouts(self) -> Readouts:
        return {"checksum": [len(self.variables), int(self.variables.sum())]}
