"""Styles: the author × rule matrix as a product of two non-negative ones, author × style and style × rule."""

from collections import Counter
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix
from sims.chance import uniform
from sims.normalize.rules import Rule

#: Only the commonest rules are counted.
MAX_RULES = 40
ITERATION_COUNT, RESTART_COUNT = 30, 6
#: Prevents division by zero for an unused style.
EPSILON = 1e-12
get_author, get_rule = itemgetter(0), itemgetter(1)


class RuleCounts(NamedTuple):
    """How often each author used each rule. Both are in decreasing order of their totals."""

    authors: list[str]
    rules: list[Rule]
    counts: F64Matrix


class Factors(NamedTuple):
    """`author_weights @ styles` approximates the matrix. `error` is the residual fraction of its sum of squares."""

    author_weights: F64Matrix
    styles: F64Matrix
    error: float


def count_rules(uses: Iterable[tuple[str, Rule]]) -> RuleCounts:
    """Count `uses`, which are (author, rule) pairs."""
    uses = list(uses)
    columns = {rule: index for index, (rule, _) in enumerate(Counter(map(get_rule, uses)).most_common(MAX_RULES))}
    uses = [use for use in uses if use[1] in columns]
    rows = {author: index for index, (author, _) in enumerate(Counter(map(get_author, uses)).most_common())}
    cells = np.array([rows[author] * len(columns) + columns[rule] for author, rule in uses], np.intp)
    counts = np.bincount(cells, minlength=len(rows) * len(columns)).reshape(len(rows), len(columns))
    return RuleCounts([*rows], [*columns], counts.astype(float))


def normalise_counts(counts: F64Matrix) -> F64Matrix:
    """Return the square root of each rule's fraction of an author's uses, so that no author or rule dominates."""
    return np.sqrt(counts / counts.sum(axis=1, keepdims=True))


def factorise(matrix: F64Matrix, style_count: int, seed: int = 0) -> list[Factors]:
    """Return the initial factors and each iteration of the best restart. Any one may end in a poor local minimum."""
    rows, columns = matrix.shape
    random_values = (
        uniform(seed, RESTART_COUNT * style_count, rows + columns) * 2 * np.sqrt(matrix.mean() / style_count)
    )
    runs = (_run_hals(matrix, start[:, :rows].T, start[:, rows:]) for start in np.split(random_values, RESTART_COUNT))
    return min(runs, key=lambda iterations: round(iterations[-1].error, 9))


def _run_hals(matrix: F64Matrix, author_weights: F64Matrix, styles: F64Matrix) -> list[Factors]:
    iterations = []
    for _ in range(ITERATION_COUNT + 1):
        error = np.square(matrix - author_weights @ styles).sum() / np.square(matrix).sum()
        norms = np.sqrt(np.square(styles).sum(axis=1)) + EPSILON
        iterations.append(Factors(author_weights * norms, styles / norms[:, None], float(error)))
        styles = _update_factor(matrix, author_weights, styles)
        author_weights = _update_factor(matrix.T, styles.T, author_weights.T).T
    return iterations


def _update_factor(matrix: F64Matrix, left: F64Matrix, right: F64Matrix) -> F64Matrix:
    """Hierarchical alternating least squares (Cichocki and Phan 2009).

    Each row of `right` is optimised in turn with the others fixed, so the error never increases.
    """
    right, projection, gram = right.copy(), left.T @ matrix, left.T @ left
    for row in range(len(right)):
        right[row] = np.maximum(0, right[row] + (projection[row] - gram[row] @ right) / (gram[row, row] + EPSILON))
    return right
