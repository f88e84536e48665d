"""Runs the three solvers to completion, and reconstructs each one's board at any step."""

from typing import NamedTuple

import numpy as np

from sims import sudoku

from .problems import Problem
from .settings import SudokuSettings

SOLVER_NAMES = ("Backtracking", "GSAT", "WalkSAT")


class BoardState(NamedTuple):
    #: The value of each variable that has exactly one, and otherwise 0.
    assignment: np.ndarray
    #: By variable and value - 1: the values that remain possible or, in local search, that are true together.
    candidates: np.ndarray
    #: Whether each variable breaks a constraint or has no value left.
    is_violated: np.ndarray
    #: The variable that the last step changed, while the solver is unfinished.
    active_variable: int | None


class Race:
    def __init__(self, problem: Problem, clue_text: str, settings: SudokuSettings) -> None:
        self.problem = problem
        graph, max_steps = problem.graph, settings.max_steps
        self.clues = np.array([*map(int, clue_text.replace(".", "0"))], np.int32)
        # A map may have been coloured when there were more colours.
        self.clues[self.clues > graph.value_count] = 0
        self.clashes = graph.find_clashes(self.clues)
        self.solutions = sudoku.find_solutions(graph, self.clues, limit=2)
        self.formula = sudoku.encode_clauses(graph, self.clues)
        self.heuristics = sudoku.Heuristics(settings.forward_checking, settings.mrv, settings.degree, settings.lcv)
        self.backtracking = sudoku.run_backtracking(graph, self.clues, self.heuristics, max_steps)
        self.gsat = sudoku.run_gsat(self.formula, max_steps, settings.restart_interval, settings.seed)
        self.walksat = sudoku.run_walksat(self.formula, max_steps, settings.noise, settings.seed)
        self.traces: list[sudoku.BacktrackingTrace | sudoku.FlipTrace] = [self.backtracking, self.gsat, self.walksat]
        self.step_count = max(trace.step_count for trace in self.traces)

    @property
    def verdict(self) -> str:
        return "clash" if len(self.clashes) else ("none", "unique", "several")[len(self.solutions)]

    def get_board_state(self, solver_index: int, step: int) -> BoardState:
        """Return the board of `traces[solver_index]` after `step` steps."""
        graph, trace = self.problem.graph, self.traces[solver_index]
        is_running = 0 < step < trace.step_count
        if isinstance(trace, sudoku.BacktrackingTrace) or trace.outcome == "unsatisfiable":
            # An exhausted search has retracted every value.
            is_refuted = trace.outcome == "unsatisfiable" and step >= trace.step_count
            assignment = self.clues if is_refuted else self.backtracking.get_assignment(step)
            is_checking = self.heuristics.forward_checking and not len(self.clashes)
            candidates = graph.compute_candidates(assignment) & is_checking
            is_violated = (assignment == 0) & ~candidates.any(axis=1) & is_checking
            is_violated[graph.find_clashes(assignment)] = True
            active_variable = int(self.backtracking.variables[step - 1]) if is_running else None
            return BoardState(assignment, candidates & (solver_index == 0), is_violated, active_variable)
        is_true = np.zeros((graph.variable_count, graph.value_count), bool)
        is_true.ravel()[self.formula.options] = trace.get_state(step)
        true_counts = is_true.sum(axis=1)
        assignment = np.where(true_counts == 1, is_true.argmax(axis=1) + 1, self.clues)
        is_violated = assignment == 0
        is_violated[graph.find_clashes(assignment)] = True
        active_variable = int(self.formula.options[trace.flips[step - 1]]) // graph.value_count if is_running else None
        return BoardState(assignment, is_true & (true_counts > 1)[:, None], is_violated, active_variable)
