"""The four solvers, against brute force and plain statements of their rules."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims import sudoku
from sims.figures.sudoku.problems import PUZZLES
from sims.sudoku import ConstraintGraph, Heuristics

ALL_HEURISTICS = [Heuristics(*flags) for flags in product([False, True], repeat=4)]


@st.composite
def generate_problems(draw):
    variable_count, value_count = draw(st.integers(2, 6)), draw(st.integers(2, 3))
    edges = [pair for pair in combinations(range(variable_count), 2) if draw(st.booleans())]
    clues = [draw(st.sampled_from([0, 0, 0, 1, value_count])) for _ in range(variable_count)]
    solutions = {
        values
        for values in product(range(1, value_count + 1), repeat=variable_count)
        if all(values[a] != values[b] for a, b in edges)
        and all(c in (0, v) for c, v in zip(clues, values, strict=True))
    }
    return ConstraintGraph(variable_count, value_count, edges), clues, solutions


def generate_reference_steps(graph, assignment, heuristics):
    """Yield the (variable, value) of each step of a recursive search, and return whether it succeeds."""
    blanks, all_values = np.flatnonzero(assignment == 0).tolist(), range(1, graph.value_count + 1)
    if not blanks:
        return True
    domains = {blank: {*all_values} - {*assignment[graph.adjacency[blank] > 0].tolist()} for blank in blanks}
    if heuristics.forward_checking and not all(domains.values()):
        return False
    degrees = graph.adjacency[:, blanks].sum(axis=1)
    variable = min(
        blanks, key=lambda blank: (heuristics.mrv * len(domains[blank]), -degrees[blank] * heuristics.degree)
    )
    neighbours = [blank for blank in blanks if graph.adjacency[variable, blank]]
    values = sorted(domains[variable]) if heuristics.forward_checking else all_values
    for value in sorted(values, key=lambda value: heuristics.lcv * sum(value in domains[n] for n in neighbours)):
        yield variable, value
        extended = np.where(np.arange(len(assignment)) == variable, value, assignment)
        if value in domains[variable] and (yield from generate_reference_steps(graph, extended, heuristics)):
            return True
    return False


def count_unsatisfied(formula, state):
    is_true = state[formula.literals // 2] != formula.literals % 2
    return sum(not is_true[start:end].any() for start, end in pairwise(formula.clause_starts))


@given(generate_problems())
def test_solvers_match_brute_force(problem):
    graph, clues, solutions = problem
    assert sorted(map(tuple, sudoku.find_solutions(graph, clues, limit=1000).tolist())) == sorted(solutions)
    for heuristics in ALL_HEURISTICS:
        trace = sudoku.run_backtracking(graph, clues, heuristics)
        assert trace.outcome == ("solved" if solutions else "unsatisfiable")
        assert not solutions or tuple(trace.get_assignment(trace.step_count)) in solutions
    formula = sudoku.encode_clauses(graph, clues)
    for trace in (sudoku.run_gsat(formula, 2000, restart_interval=50), sudoku.run_walksat(formula, 2000)):
        assert (trace.outcome == "solved") == bool(solutions)
        if solutions:
            variables, values = np.divmod(formula.options[trace.get_state(trace.step_count)], graph.value_count)
            assignment = np.array(clues)
            assignment[variables] = values + 1
            assert tuple(assignment) in solutions


@pytest.mark.parametrize("heuristics", ALL_HEURISTICS, ids=lambda flags: "".join(str(int(flag)) for flag in flags))
def test_backtracking_matches_recursive_reference(heuristics):
    graph, clues = sudoku.get_sudoku_graph(), sudoku.parse_puzzle(PUZZLES["medium"])
    trace = sudoku.run_backtracking(graph, clues, heuristics, max_steps=120)
    expected = [step for step, _ in zip(generate_reference_steps(graph, clues, heuristics), range(120), strict=False)]
    assert list(zip(trace.variables.tolist(), trace.values.tolist(), strict=True)) == expected


def test_four_by_four_sudoku_has_288_solutions():
    rows = np.arange(16).reshape(4, 4)
    units = [*rows, *rows.T, *rows.reshape(2, 2, 2, 2).swapaxes(1, 2).reshape(4, 4)]
    assert len(sudoku.find_solutions(ConstraintGraph(16, 4, units=units), [0] * 16, limit=1000)) == 288


def test_flips_follow_their_rules():
    graph = ConstraintGraph(5, 3, combinations(range(5), 2))
    formula = sudoku.encode_clauses(graph, [0] * 5)
    gsat, walksat = sudoku.run_gsat(formula, 30, restart_interval=10), sudoku.run_walksat(formula, 30)
    assert (gsat.outcome, walksat.outcome, len(gsat.initial_states)) == ("step_limit", "step_limit", 3)
    for step in range(31):
        for trace in (gsat, walksat):
            assert trace.unsatisfied_counts[step] == count_unsatisfied(formula, trace.get_state(step))
    for step in (*range(9), *range(10, 19)):
        neighbours = gsat.get_state(step) ^ np.eye(15, dtype=bool)
        assert gsat.unsatisfied_counts[step + 1] == min(count_unsatisfied(formula, state) for state in neighbours)
    for step, variable in enumerate(walksat.flips):
        state = walksat.get_state(step)
        clauses = [formula.literals[start:end] for start, end in pairwise(formula.clause_starts)]
        assert any(variable in clause // 2 and (state[clause // 2] == clause % 2).all() for clause in clauses)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda graph: ConstraintGraph(256, 3), "variable_count"),
        (lambda graph: ConstraintGraph(3, 17), "value_count"),
        (lambda graph: ConstraintGraph(3, 3, [(0, 3)]), r"edge.*\(0, 3\)"),
        (lambda graph: ConstraintGraph(3, 3, units=[[0, 1]]), "unit"),
        (lambda graph: sudoku.find_solutions(graph, [0]), "2 integers"),
        (lambda graph: sudoku.find_solutions(graph, [0, 0], limit=0), "limit"),
        (lambda graph: sudoku.run_backtracking(graph, [0, 4]), "from 0 to 3"),
        (lambda graph: sudoku.run_walksat(sudoku.encode_clauses(graph, [0, 0]), noise=2), "noise"),
        (lambda graph: sudoku.run_gsat(sudoku.encode_clauses(graph, [0, 0]), max_steps=-1), "max_steps"),
    ],
)
def test_invalid_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(ConstraintGraph(2, 3))
