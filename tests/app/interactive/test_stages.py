"""The options of a function's default stage."""

import numpy as np
import pytest
from bokeh.models import ColorBar

from livefig import Plot, interact, theme


def test_lines_cycle_through_palette_and_then_dashes():
    stage = interact(lambda: tuple(np.eye(4)), palette=["red", theme.GREEN]).figure.stage
    styles = [(line.glyph.line_color, bool(line.glyph.line_dash in ([], "solid"))) for line in stage.renderers]
    assert styles == [("red", True), (theme.GREEN, True), ("red", False)]


@pytest.mark.parametrize(
    ("palette", "expected_ends"),
    [(["blue", "white", "red"], ["#0000ff", "#ff0000"]), ("Greys256", ["#000000", "#ffffff"])],
)
def test_heat_map_blends_palette(palette, expected_ends):
    stage = interact(lambda: np.eye(3), palette=palette).figure.stage
    colours = stage.select_one({"type": ColorBar}).color_mapper.palette
    assert [colours[0], colours[-1]] == expected_ends and len(set(colours)) > 32


def test_surface_takes_palette():
    mesh, _ = interact(lambda: ([0, 1], [0, 1], np.eye(2)), palette=["blue", "red"]).figure.stage.marks
    assert mesh.colour_map.palette == ("blue", "red")


def test_heat_map_rejects_single_colour():
    with pytest.raises(ValueError, match="at least two colours"):
        _ = interact(lambda: np.eye(3), palette=["red"]).figure


def test_default_plot_option_is_rejected_with_custom_plot():
    with pytest.raises(TypeError, match="y_range applies only to the default plot"):
        interact(lambda: {"x": [0]}, plot=Plot(), y_range=(0, 1))
