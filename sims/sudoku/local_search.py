"""GSAT (Selman, Levesque and Mitchell 1992) and WalkSAT (Selman, Kautz and Cohen 1994). A step flips one variable.

A variable's *break count* is the number of clauses that flipping it would make unsatisfied. Its *gain* is the number
that it would satisfy, minus its break count. Both are updated incrementally.
"""

import random
from typing import NamedTuple

import numpy as np
from numba import njit

from sims.arrays import I32Matrix, I32Vector

from .clauses import Formula

#: A variable's index fits in this many bits.
INDEX_BITS = 12


class FlipTrace(NamedTuple):
    #: "solved", "step_limit", or "unsatisfiable" if the formula has an empty clause.
    outcome: str
    #: The truth values at the start of each try. Every try but the last has `try_length` flips.
    initial_states: list[I32Vector]
    try_length: int
    #: The variable that each step flipped.
    flips: I32Vector
    #: The number of unsatisfied clauses after 0, 1, ... steps.
    unsatisfied_counts: I32Vector

    @property
    def step_count(self) -> int:
        return len(self.flips)

    def get_state(self, step_count: int) -> np.ndarray:
        """Return the truth value of each variable after `step_count` steps."""
        step_count = min(step_count, self.step_count)
        try_index = min(step_count // self.try_length, len(self.initial_states) - 1)
        state = self.initial_states[try_index]
        flip_counts = np.bincount(self.flips[try_index * self.try_length : step_count], minlength=len(state))
        return (state + flip_counts) % 2 == 1


def run_gsat(formula: Formula, max_steps: int = 100_000, restart_interval: int = 1000, seed: int = 0) -> FlipTrace:
    """Flip a variable of greatest gain, and restart from random values after every `restart_interval` flips."""
    if restart_interval < 1:
        raise ValueError(f"restart_interval must be at least 1; got {restart_interval}")
    return _run_tries(formula, max_steps, restart_interval, True, 0.0, seed)


def run_walksat(formula: Formula, max_steps: int = 100_000, noise: float = 0.3, seed: int = 0) -> FlipTrace:
    """Flip a variable of a random unsatisfied clause: one of least break count or, with probability `noise`, any."""
    if not 0 <= noise <= 1:
        raise ValueError(f"noise must be from 0 to 1; got {noise}")
    return _run_tries(formula, max_steps, max(max_steps, 1), False, noise, seed)


def _run_tries(formula: Formula, max_steps: int, try_length: int, is_gsat: bool, noise: float, seed: int) -> FlipTrace:
    if max_steps < 0:
        raise ValueError(f"max_steps must be at least 0; got {max_steps}")
    generator, variable_count = random.Random(seed), len(formula.options)
    has_empty_clause = bool((np.diff(formula.clause_starts) == 0).any())
    max_steps = 0 if has_empty_clause else max_steps
    flips, counts = np.empty(max_steps, np.int32), np.empty(max_steps + 1, np.int32)
    initial_states: list[I32Vector] = []
    step = 0
    while not initial_states or (step < max_steps and counts[step]):
        state = np.frombuffer(generator.randbytes(variable_count), np.uint8).astype(np.int32) & 1
        initial_states.append(state.copy())
        workspace = np.zeros((2, variable_count), np.int32), np.zeros((4, formula.clause_count), np.int32)
        options = is_gsat, float(noise), generator.getrandbits(31)
        step += flip_variables(*formula[1:], *options, state, *workspace, flips[step:][:try_length], counts[step:])
    outcome = "unsatisfiable" if has_empty_clause else "step_limit" if counts[step] else "solved"
    return FlipTrace(outcome, initial_states, try_length, flips[:step], counts[: step + 1])


@njit(boundscheck=False)
def flip_variables(
    clause_starts: I32Vector,
    literals: I32Vector,
    occurrence_starts: I32Vector,
    occurrences: I32Vector,
    is_gsat: bool,
    noise: float,
    random_state: int,
    state: I32Vector,
    variable_workspace: I32Matrix,
    clause_workspace: I32Matrix,
    flips: I32Vector,
    unsatisfied_counts: I32Vector,
) -> int:
    """Flip variables of `state` until every clause is satisfied or `flips` is full, and return the number flipped."""
    make_counts, break_counts = variable_workspace[0], variable_workspace[1]
    # While a clause has one true literal, the XOR of its true literals' variables is that variable.
    true_counts, true_xors = clause_workspace[0], clause_workspace[1]
    unsatisfied, positions = clause_workspace[2], clause_workspace[3]
    count = 0
    for clause in range(len(true_counts)):
        for index in range(clause_starts[clause], clause_starts[clause + 1]):
            is_true = state[literals[index] >> 1] ^ literals[index] & 1
            true_counts[clause] += is_true
            true_xors[clause] ^= is_true * (literals[index] >> 1)
        if true_counts[clause] == 1:
            break_counts[true_xors[clause]] += 1
        elif true_counts[clause] == 0:
            unsatisfied[count], positions[clause] = clause, count
            count += 1
            for index in range(clause_starts[clause], clause_starts[clause + 1]):
                make_counts[literals[index] >> 1] += 1

    unsatisfied_counts[0] = count
    for step in range(len(flips)):
        if count == 0:
            return step
        random_state = advance_random(random_state)
        if is_gsat:
            variable = select_gsat_variable(make_counts, break_counts, random_state)
        else:
            clause = unsatisfied[random_state * count >> 32]
            random_state = advance_random(random_state)
            is_noisy = random_state < noise * 2.0**32
            random_state = advance_random(random_state)
            clause_literals = literals[clause_starts[clause] : clause_starts[clause + 1]]
            variable = select_walksat_variable(clause_literals, break_counts, is_noisy, random_state)

        true_literal = 2 * variable + state[variable]
        state[variable] ^= 1
        for index in range(occurrence_starts[true_literal], occurrence_starts[true_literal + 1]):
            clause = occurrences[index]
            if true_counts[clause] == 0:
                count -= 1
                unsatisfied[positions[clause]], positions[unsatisfied[count]] = unsatisfied[count], positions[clause]
                break_counts[variable] += 1
                if is_gsat:
                    for other in range(clause_starts[clause], clause_starts[clause + 1]):
                        make_counts[literals[other] >> 1] -= 1
            elif true_counts[clause] == 1:
                break_counts[true_xors[clause]] -= 1
            true_counts[clause] += 1
            true_xors[clause] ^= variable
        for index in range(occurrence_starts[true_literal ^ 1], occurrence_starts[(true_literal ^ 1) + 1]):
            clause = occurrences[index]
            true_counts[clause] -= 1
            true_xors[clause] ^= variable
            if true_counts[clause] == 0:
                unsatisfied[count], positions[clause] = clause, count
                count += 1
                break_counts[variable] -= 1
                if is_gsat:
                    for other in range(clause_starts[clause], clause_starts[clause + 1]):
                        make_counts[literals[other] >> 1] += 1
            elif true_counts[clause] == 1:
                break_counts[true_xors[clause]] += 1
        flips[step], unsatisfied_counts[step + 1] = variable, count
    return len(flips)


@njit(inline="always")
def advance_random(random_state: int) -> int:
    """Return the next state of a 32-bit linear congruential generator. Only its high bits are used."""
    return (1664525 * random_state + 1013904223) & 0xFFFFFFFF


@njit(boundscheck=False, inline="always")
def select_gsat_variable(make_counts: I32Vector, break_counts: I32Vector, random_state: int) -> int:
    """Return a variable of greatest gain. Ties go to the greatest index XOR a random mask, in one vectorised pass."""
    mask, best_key = np.int32(random_state >> 32 - INDEX_BITS), np.int32(-(2**31))
    for variable in range(len(make_counts)):
        gain = make_counts[variable] - break_counts[variable]
        best_key = max(best_key, np.int32((gain << INDEX_BITS) + (variable ^ mask)))
    return int((best_key ^ mask) & (1 << INDEX_BITS) - 1)


@njit(boundscheck=False, inline="always")
def select_walksat_variable(literals: I32Vector, break_counts: I32Vector, is_noisy: bool, random_state: int) -> int:
    """Return a variable of least break count in `literals` or, if `is_noisy` and that count is not 0, a random one."""
    offset = random_state * len(literals) >> 32
    best = random_variable = literals[offset] >> 1
    for index in range(1, len(literals)):
        variable = literals[(offset + index) % len(literals)] >> 1
        if break_counts[variable] < break_counts[best]:
            best = variable
    return int(random_variable if is_noisy and break_counts[best] > 0 else best)
