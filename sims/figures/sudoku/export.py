"""The sudoku figure's tables. A value of 0 is a blank."""

import numpy as np

from sims.simulation import Frame, Layer

from .race import SOLVER_NAMES, Race


def build_tables(race: Race, step: int) -> Frame:
    """Return the clues, up to two solutions and each solver's board, and every solver's steps up to `step`."""
    variables: Layer = {"name": race.problem.names, "clue": race.clues}
    variables |= {f"solution_{index}": solution for index, solution in enumerate(race.solutions, 1)}
    for index, name in enumerate(SOLVER_NAMES):
        variables[name.lower()] = race.get_board_state(index, step).assignment

    def build_steps(indices: np.ndarray, values: np.ndarray) -> Layer:
        names = [race.problem.names[index] for index in indices.tolist()]
        return {"step": np.arange(1, len(names) + 1), "name": names, "value": values}

    tree = race.backtracking
    tables = {
        "variables": variables,
        "backtracking": build_steps(tree.variables[:step], tree.values[:step]) | {"depth": tree.depths[:step]},
    }
    for name, trace in (("gsat", race.gsat), ("walksat", race.walksat)):
        indices, values = np.divmod(race.formula.options[trace.flips[:step]], race.problem.graph.value_count)
        tables[name] = build_steps(indices, values + 1) | {"unsatisfied": trace.unsatisfied_counts[1 : step + 1]}
    return tables
