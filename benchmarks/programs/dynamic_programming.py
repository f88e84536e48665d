"""Tables and memoized recursion."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import numpy as np
from numba import jit, njit, types
from numba.typed import Dict


@njit
def compute_edit_distance(source, target):
    table = np.zeros((len(source) + 1, len(target) + 1), dtype=np.int32)
    table[:, 0] = np.arange(len(source) + 1)
    table[0, :] = np.arange(len(target) + 1)
    for i, first in enumerate(source):
        for j, second in enumerate(target):
            cost = 0 if first == second else 1
            table[i + 1, j + 1] = min(table[i, j + 1] + 1, table[i + 1, j] + 1, table[i, j] + cost)
    return table[-1, -1]


def create_sequences(length):
    return tuple("".join("ACGT"[code] for code in row) for row in np.random.default_rng(1).integers(0, 4, (2, length)))


@jit(nopython=True)
def solve_knapsack(weights, values, capacity):
    best = np.zeros((len(weights) + 1, capacity + 1), dtype=np.int64)
    for item in range(len(weights)):
        for limit in range(capacity + 1):
            best[item + 1, limit] = best[item, limit]
            if weights[item] <= limit:
                best[item + 1, limit] = max(best[item, limit], best[item, limit - weights[item]] + values[item])
    chosen, limit = [], capacity
    for item in range(len(weights) - 1, -1, -1):
        if best[item + 1, limit] != best[item, limit]:
            chosen.append(item)
            limit -= weights[item]
    return best[-1, -1], np.array(chosen)


def create_items(count):
    return np.arange(count) * 37 % 41 + 1, np.arange(count) * 53 % 97 + 1, 10 * count


@njit(cache=True)
def decode_viterbi(log_transitions, log_emissions, observations):
    state_count = len(log_transitions)
    pointers = np.zeros((len(observations), state_count), dtype=np.intp)
    scores = log_emissions[:, observations[0]].copy()
    for time in range(1, len(observations)):
        updated = np.empty(state_count)
        for state in range(state_count):
            candidates = scores + log_transitions[:, state]
            pointers[time, state] = np.argmax(candidates)
            updated[state] = candidates.max() + log_emissions[state, observations[time]]
        scores = updated
    path = np.empty(len(observations), dtype=np.intp)
    path[-1] = scores.argmax()
    for time in range(len(observations) - 1, 0, -1):
        path[time - 1] = pointers[time, path[time]]
    return path, scores.max()


def create_markov_model(length):
    generator = np.random.default_rng(2)
    # Integer-valued scores add exactly, so that ties break alike on every platform.
    log_transitions, log_emissions = -np.floor(1000 * generator.random((2, 12, 12)))
    return log_transitions, log_emissions, generator.integers(0, 12, length)


@njit(fastmath=True)
def compute_time_warping(first, second):
    costs = np.full((len(first) + 1, len(second) + 1), 1e30)
    costs[0, 0] = 0.0
    for i in range(1, len(first) + 1):
        for j in range(1, len(second) + 1):
            costs[i, j] = (first[i - 1] - second[j - 1]) ** 2 + min(
                costs[i - 1, j], costs[i, j - 1], costs[i - 1, j - 1]
            )
    return np.sqrt(costs[-1, -1])


@njit
def count_collatz_steps(number, memo):
    if number in memo:
        return memo[number]
    step_count = 1 + count_collatz_steps(number // 2 if number % 2 == 0 else 3 * number + 1, memo)
    memo[number] = step_count
    return step_count


@njit
def find_longest_collatz(limit):
    memo = Dict.empty(key_type=types.int64, value_type=types.int64)
    memo[1] = 0
    longest = (0, 1)
    for start in range(2, limit):
        step_count = count_collatz_steps(start, memo)
        if step_count > longest[0]:
            longest = (step_count, start)
    return longest, len(memo)


PROGRAMS = {
    "edit_distance": (compute_edit_distance, create_sequences, 45, 450),
    "knapsack": (solve_knapsack, create_items, 60, 600),
    "viterbi": (decode_viterbi, create_markov_model, 80, 8_000),
    "time_warping": (compute_time_warping, lambda size: tuple(np.random.default_rng(3).random((2, size))), 150, 1_500),
    "collatz": (find_longest_collatz, lambda size: (size,), 500, 40_000),
}
