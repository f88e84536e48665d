"""The table of discs: a row for each quantity and a column for each disc, the large discs first."""

from typing import Any

#: Inside a kernel these are float32 and unsigned integers, which mypy does not count as `float` and `int`.
Real = Any
Index = Any

WIDTH_M, HEIGHT_M = 1.5, 1.0
MAX_SMALL_DISCS, MAX_LARGE_DISCS = 20_000, 12
CAPACITY = MAX_SMALL_DISCS + MAX_LARGE_DISCS
LARGE_RADIUS_M = 0.07

#: WALL_X and WALL_Y accumulate the velocity lost to the walls. A held or frozen disc has an INV_MASS of 0. MARK is 0
#: until a collision changes the disc's colour or freezes it.
X, Y, VX, VY, WALL_X, WALL_Y, RADIUS, INV_MASS, MARK = range(FIELD_COUNT := 9)
