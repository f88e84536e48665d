"""Sudoku and map colouring as one constraint problem, solved by backtracking or by local search on clauses."""

from .backtracking import BacktrackingTrace, Heuristics, run_backtracking
from .clauses import Formula, encode_clauses
from .constraints import ConstraintGraph
from .exact_search import find_solutions
from .grid import get_sudoku_graph, parse_puzzle, solve_sudoku
from .local_search import FlipTrace, run_gsat, run_walksat
from .text_layouts import read_puzzle

__all__ = [
    "BacktrackingTrace",
    "ConstraintGraph",
    "FlipTrace",
    "Formula",
    "Heuristics",
    "encode_clauses",
    "find_solutions",
    "get_sudoku_graph",
    "parse_puzzle",
    "read_puzzle",
    "run_backtracking",
    "run_gsat",
    "run_walksat",
    "solve_sudoku",
]
