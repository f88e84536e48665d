"""Heuristics h: estimates of the remaining cost, from the offset between a cell and the goal."""

import math

from sims.kernels import inline

MANHATTAN, EUCLIDEAN, OCTILE = range(3)
#: √2, rounded to 32 fractional bits. Its sums are exact, so paths of equal length tie exactly.
DIAGONAL_COST = round(math.sqrt(2) * 2**32) / 2**32


@inline
def estimate_cost(heuristic: int, row_delta: int, column_delta: int) -> float:
    dy, dx = abs(float(row_delta)), abs(float(column_delta))
    if heuristic == MANHATTAN:
        return dy + dx
    if heuristic == EUCLIDEAN:
        return math.sqrt(dy * dy + dx * dx)
    return dy + (DIAGONAL_COST - 1) * dx if dy > dx else dx + (DIAGONAL_COST - 1) * dy
