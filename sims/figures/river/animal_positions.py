"""Tracks individual animals, which a State only counts. They are numbered from 0, chickens first.

A crew is the set of animals that makes one crossing.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate

from sims.river.puzzle import Puzzle, State

Animals = frozenset[int]
NO_ANIMALS: Animals = frozenset()
#: The maximum length of a reader's game, which still fits in a link.
MAX_CROSSINGS = 500


def get_right_bank(crews: Sequence[Animals]) -> Animals:
    """Return the animals on the right bank after the crossings of `crews`."""
    return reduce(frozenset.symmetric_difference, crews, NO_ANIMALS)


def count_species(puzzle: Puzzle, animals: Animals) -> tuple[int, int]:
    """Return the numbers of chickens and of foxes in `animals`."""
    chickens = sum(animal < puzzle.chickens for animal in animals)
    return chickens, len(animals) - chickens


def get_state(puzzle: Puzzle, right_bank: Animals, crossing_count: int) -> State:
    chickens, foxes = count_species(puzzle, right_bank)
    return State(puzzle.chickens - chickens, puzzle.foxes - foxes, crossing_count % 2 == 1)


def crews_to_path(puzzle: Puzzle, crews: Sequence[Animals]) -> list[int]:
    """Return the nodes that the crossings of `crews` visit, including the start."""
    banks = accumulate(crews, frozenset.symmetric_difference, initial=NO_ANIMALS)
    return [
        puzzle.state_nodes[get_state(puzzle, right_bank, crossing_count)]
        for crossing_count, right_bank in enumerate(banks)
    ]


def find_outnumbered_chickens(puzzle: Puzzle, right_bank: Animals) -> Animals:
    bank = puzzle.find_unsafe_bank(get_state(puzzle, right_bank, 0))
    return frozenset(chicken for chicken in range(puzzle.chickens) if (chicken in right_bank) == bank)


def choose_crew(puzzle: Puzzle, right_bank: Animals, target: State) -> Animals:
    """Return a crew whose crossing leads to the state `target`."""
    crew: list[int] = []
    species = range(puzzle.chickens), range(puzzle.chickens, puzzle.chickens + puzzle.foxes)
    for members, left_count in zip(species, target[:2], strict=True):
        left, right = (
            [animal for animal in members if animal not in right_bank],
            [animal for animal in members if animal in right_bank],
        )
        crew += left[left_count:] if target.across else right[: left_count - len(left)]
    return frozenset(crew)


def path_to_crews(puzzle: Puzzle, path: Sequence[int]) -> list[Animals]:
    """Return the crew for each edge of `path`, which begins at the start."""
    crews, right_bank = [], NO_ANIMALS
    for node in path[1:]:
        crews.append(choose_crew(puzzle, right_bank, puzzle.states[node]))
        right_bank ^= crews[-1]
    return crews


def get_boarding_error(puzzle: Puzzle, previous_crews: Sequence[Animals], crew: Animals) -> str:
    """Return a notice for the reader if `crew` cannot board, or else ""."""
    right_bank = get_right_bank(previous_crews)
    if any((animal in right_bank) != len(previous_crews) % 2 for animal in crew):
        return "The boat is at the other bank. Somebody must row it over."
    return f"The boat holds only {puzzle.boat}. Tap a passenger to put it ashore." if len(crew) > puzzle.boat else ""


def get_crossing_error(puzzle: Puzzle, previous_crews: Sequence[Animals], crew: Animals) -> str:
    """Return a notice for the reader if `crew` cannot make the next crossing, or else ""."""
    right_bank = get_right_bank(previous_crews)
    state, next_state = (
        get_state(puzzle, right_bank, len(previous_crews)),
        get_state(puzzle, right_bank ^ crew, len(previous_crews) + 1),
    )
    if puzzle.find_unsafe_bank(state) is not None:
        return "The foxes outnumber the chickens before anyone has moved."
    if not crew:
        return "The boat cannot row itself. Tap an animal to put it aboard."
    if error := get_boarding_error(puzzle, previous_crews, crew):
        return error
    if len(previous_crews) >= MAX_CROSSINGS:
        return f"A game may have {MAX_CROSSINGS} crossings. Step back, or reset."
    if (bank := puzzle.find_unsafe_bank(next_state)) is not None:
        chickens, foxes = puzzle.count_on_bank(next_state, bank)
        return f"Foxes would outnumber chickens on the {'right' if bank else 'left'} bank, {foxes} to {chickens}."
    return ""
