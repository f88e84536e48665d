"""Imports points from two columns of a reader's table."""

import numpy as np

from sims.toolkit.axis_scaling import Axis, AxisScaling
from sims.toolkit.table_import.columns import PairSource

from .drawing import Drawing

#: The fraction of [-1, 1] that the scaled y values span. The x values span all of it.
Y_FILL_FRACTION = 0.8


class CurveSource(PairSource):
    def create_drawing(self) -> Drawing:
        """Return a dot for each row that has both values."""
        x, y = np.ascontiguousarray(self.pairs[:, self.is_complete])
        x_title, y_title = (column.title for column in self.axes)
        scaling = AxisScaling(Axis.fit(x_title, x, 1), Axis.fit(y_title, y, Y_FILL_FRACTION))
        return Drawing(x, y, np.zeros(len(x), bool), scaling)
