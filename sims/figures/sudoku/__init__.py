"""Races backtracking against GSAT and WalkSAT, on a Sudoku puzzle or a map."""

from .model import Sudoku

__all__ = ["Sudoku"]
