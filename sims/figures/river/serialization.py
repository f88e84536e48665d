"""Encodes a reader's game for a link, and validates and decodes it."""

from typing import Any

from sims.river.puzzle import Puzzle
from sims.toolkit.state_validation import is_integer_list

from .animal_positions import MAX_CROSSINGS, Animals, get_crossing_error


def encode_game(crews: list[Animals]) -> list[list[int]] | None:
    return [sorted(crew) for crew in crews] or None


def parse_game(puzzle: Puzzle, saved: Any) -> list[Animals]:
    """Return the crews in `saved`, or raise ValueError if they are not a legal game of `puzzle`."""
    if not (isinstance(saved, list) and len(saved) <= MAX_CROSSINGS):
        raise ValueError(f"a game must be a list of at most {MAX_CROSSINGS} crossings; got {saved!r:.40}")
    crews: list[Animals] = []
    last_animal = puzzle.chickens + puzzle.foxes - 1
    for number, crew in enumerate(saved, 1):
        if not is_integer_list(crew, 0, last_animal):
            raise ValueError(f"crossing {number} must be a list of animals from 0 to {last_animal}; got {crew!r:.40}")
        if get_crossing_error(puzzle, crews, frozenset(crew)):
            raise ValueError(f"crossing {number} is not a legal move; got {crew!r:.40}")
        crews.append(frozenset(crew))
    return crews
