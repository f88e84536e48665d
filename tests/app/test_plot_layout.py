import panel as pn
import pytest
from bokeh.layouts import column, grid, gridplot, row
from bokeh.models import Slider, Spacer, TabPanel, Tabs

from livefig import Figure, Plot
from livefig.plot_layout import arrange_cells
from sims import Simulation


@pytest.mark.parametrize(
    ("create_layout", "expected"),
    [
        (
            lambda a, b, c: row(a, column(b, c)),
            [(0, 0, 1 / 2, 1), (1 / 2, 0, 1 / 2, 1 / 2), (1 / 2, 1 / 2, 1 / 2, 1 / 2)],
        ),
        (lambda a, b, c: row(a, row(b, c)), [(0, 0, 1 / 3, 1), (1 / 3, 0, 1 / 3, 1), (2 / 3, 0, 1 / 3, 1)]),
        (
            lambda a, b, c: grid([[a], [b, c]]),
            [(0, 0, 1, 1 / 2), (0, 1 / 2, 1 / 2, 1 / 2), (1 / 2, 1 / 2, 1 / 2, 1 / 2)],
        ),
        (lambda a, b, _: gridplot([[a, None], [None, b]]), [(0, 0, 1 / 2, 1 / 2), (1 / 2, 1 / 2, 1 / 2, 1 / 2)]),
        (lambda a, *_: column(a, Spacer(height=200), Plot(height=200)), [(0, 0, 1, 0.6), (0, 0.8, 1, 0.2)]),
    ],
)
def test_cells_divide_the_stage(create_layout, expected):
    cells = arrange_cells(create_layout(Plot(), Plot(), Plot()))
    assert [tuple(cell.box) for cell in cells] == [pytest.approx(box) for box in expected]


def test_many_plots_take_two_columns_on_a_phone():
    cells = arrange_cells(row([Plot() for _ in range(6)]))
    assert cells[3].narrow_box == pytest.approx((1 / 2, 1 / 3, 1 / 2, 1 / 3))


@pytest.mark.parametrize(
    ("create_stage", "message"),
    [
        (lambda: column(Slider(start=0, end=1, value=0), Plot()), "Bokeh's Slider cannot be on the stage. Declare a"),
        (lambda: Tabs(tabs=[TabPanel(child=Plot())]), "Use Stages"),
        (lambda: pn.Row(Plot()), "Panel's Row cannot be on the stage. Pass the Plot itself"),
        (row, "has no plots"),
    ],
)
def test_other_components_are_refused(create_stage, message):
    with pytest.raises(TypeError, match=message):
        Figure(Simulation, create_stage(), title="Layout")
