"""The recent history of a few numbers, for a chart."""

import numpy as np

from .arrays import F64Matrix, F64Vector


class Trace:
    """Keeps the last `size` rows."""

    def __init__(self, *names: str, size: int = 600) -> None:
        if not all(isinstance(name, str) for name in names):
            raise TypeError('a Trace takes each name as an argument of its own: Trace("time", "energy", size=600)')
        self.names = names
        self.size = size
        # Each row is written twice, `size` apart, so the newest rows are always one slice.
        self.rows = np.zeros((2 * size, len(names)))
        self.count = 0

    def add(self, *values: float) -> None:
        """Append one value for each name."""
        if len(values) != len(self.names):
            raise TypeError(f"add() takes a value for each of {', '.join(self.names)}; got {len(values)}")
        index = self.count % self.size
        self.rows[index] = self.rows[index + self.size] = values
        self.count += 1

    def get_rows(self) -> F64Matrix:
        """Return a view of the rows, oldest first."""
        first = self.count % self.size if self.count > self.size else 0
        return self.rows[first : first + min(self.count, self.size)]

    def columns(self) -> dict[str, F64Vector]:
        """Return a layer, oldest row first."""
        rows = self.get_rows()
        return {name: rows[:, index] for index, name in enumerate(self.names)}
