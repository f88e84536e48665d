"""The puzzle in which chickens and foxes cross a river."""

from .puzzle import Puzzle, State, solve

__all__ = ["Puzzle", "State", "solve"]
