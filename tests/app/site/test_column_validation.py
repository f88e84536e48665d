"""The build reports columns that a mark cannot draw."""

import numpy as np
import pytest

from livefig import Figure, Plot, layer, plots, theme
from livefig.runtime.model_bundle import ColumnInfo, ModelBundle
from livefig.runtime.pyodide_tasks import describe_column
from livefig.scene import Labels, Scene, Spheres
from livefig.site import figure_validation
from livefig.support.errors import BuildError
from sims import Simulation

GRID = np.zeros((3, 3), np.uint8)
EDGES = {"left": [0], "right": [1], "bottom": [0], "top": [1]}
POSITION = {"x": [0], "y": [0], "z": [0]}
GLYPHS = {
    "field": lambda plot, source: plots.field(plot, source, theme.HEAT),
    "image": lambda plot, source: plot.image("image", 0, 0, 1, 1, source=source),
    "line": lambda plot, source: plot.line("x", "y", source=source),
    "lines": lambda plot, source: plot.multi_line("xs", "ys", source=source),
}


def check_columns(mark, columns):
    if mark in list(GLYPHS):
        GLYPHS[mark](stage := Plot(x=(0, 1), y=(0, 1)), layer("a"))
    else:
        stage = Scene(mark)
    shape = {"a": {name: ColumnInfo(*describe_column(values)) for name, values in columns.items()}}
    figure_validation.check_frame(Figure(Simulation, stage, "A"), __file__, ModelBundle([], shape, [], [], []))


@pytest.mark.parametrize(
    ("mark", "columns", "message"),
    [
        ("field", {"image": GRID, **EDGES}, "must be a list of 2-D arrays"),
        ("field", {"image": [GRID / 2], **EDGES}, "holds float64, but a field takes bytes"),
        ("field", {"image": [GRID > 0], **EDGES}, "holds bool"),
        ("field", {"picture": [GRID], **EDGES}, 'no column "image"'),
        ("image", {"image": GRID}, "must be a list of 2-D arrays"),
        ("line", {"x": GRID[:, :1], "y": GRID[0]}, "Flatten it"),
        ("line", {"x": range(3), "y": GRID[0]}, "is a range"),
        ("line", {"x": GRID[0] * 1j, "y": GRID[0]}, "is complex"),
        ("lines", {"xs": GRID[0], "ys": GRID[0]}, "a whole line for each row"),
        (Spheres("a", radius="r"), POSITION, 'no column "r"'),
        (Spheres("a"), POSITION | {"z": [0, 1]}, "x has 1, y has 1, z has 2"),
        (Spheres("a", colour="oragne"), POSITION, 'no column "oragne".*Did you mean "orange"'),
        (Labels("a"), POSITION, 'no column "text"'),
    ],
)
def test_invalid_column_is_named(mark, columns, message):
    with pytest.raises(BuildError, match=message):
        check_columns(mark, columns)


def test_valid_columns_pass():
    check_columns("field", {"image": [GRID.T], **EDGES})
    check_columns("image", {"image": [GRID / 2]})
    check_columns("line", {"x": [], "y": np.zeros(0)})
    check_columns("lines", {"xs": GRID, "ys": GRID.tolist()})
    check_columns(Spheres("a", colour="red"), POSITION)
    check_columns(Spheres("a", colour="oragne"), POSITION | {"oragne": ["red"]})
    check_columns(Spheres("a", radius="r", when={"seed": [1]}), POSITION)
