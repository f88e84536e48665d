"""The build's errors for Bokeh features that a static page lacks."""

import runpy

import pytest
from bokeh.models import HoverTool
from bokeh.plotting import figure as bokeh_figure

from livefig import Figure, Plot, layer
from livefig.site.figure_validation import check_plots
from livefig.site.plot_validation import find_problems, find_tooltip_problems
from livefig.support.errors import BuildError
from sims import Simulation

SOURCE = """\
from bokeh import layouts, models
from livefig import Figure, Plot, layer
from sims import Simulation
plot, chart, points = Plot(), Plot(), layer("points")
stage = layouts.row(plot)
plot.scatter("x", "y", source=points, legend_label="points")
{statement}
result = Figure(Simulation, stage, title="Test", charts=[chart])
"""
ERROR_CASES = {
    'points.selected.on_change("indices", lambda attr, old, new: None)': "a Python callback on a Selection",
    'plot.on_event("tap", lambda event: None)': "its `pointer(self, event)`",
    "plot.legend[0].on_click(lambda event: None)": "a Python callback on a Legend",
    'stage.on_change("visible", lambda attr, old, new: None)': "a Python callback on a Row",
    'plot.js_on_event("tap", models.CustomJS(code=""))': "CustomJS needs eval",
    'plot.xaxis.formatter = models.CustomJSTickFormatter(code="")': "CustomJSTickFormatter needs eval",
    'plot.add_tools("lasso_select")': "LassoSelectTool cannot work",
    "plot.add_tools(models.PointDrawTool())": "PointDrawTool cannot work",
    'plot.add_tools(models.TapTool(gesture="doubletap"))': "only to a single tap",
    'chart.add_tools("xpan")': "a chart cannot be panned",
    'plot.add_tile(models.WMTSTileSource(url="tiles/{Z}/{X}/{Y}.png"))': "fetches images by URL",
    'plot.image_url(["a.png"], 0, 0, 1, 1)': "fetches images by URL",
    'plot.line("x", "y", source=models.AjaxDataSource(data_url="data.json"))': "fetches from a server",
    "plot.elements = [models.Button()]": "a Button cannot be inside a plot",
    'plot.tex([0], [0], text=["x"])': "needs MathJax",
    'plot.xaxis.axis_label = r"$$\\omeg$$"': "unknown command \\omeg",
    'plot.add_tools(models.HoverTool(tooltips=[("mass", "$mass")]))': "A column is written @mass",
    "start = lambda document: document.add_periodic_callback(print, 50)": "the model's `step(self)`",
}


@pytest.mark.parametrize("statement", ERROR_CASES)
def test_error_names_line_and_remedy(tmp_path, statement):
    path = tmp_path / "figure.py"
    path.write_text(SOURCE.format(statement=statement))
    with pytest.raises(BuildError) as error:
        check_plots(runpy.run_path(path)["result"], path)
    assert f"{path}, line 7: " in str(error.value) and ERROR_CASES[statement] in str(error.value)


@pytest.mark.parametrize(("tools", "dimensions"), [("pan,wheel_zoom,reset", "xy"), ("xpan,xwheel_zoom,save", "x")])
def test_navigation_tools_become_navigable(tools, dimensions):
    plot = Plot(tools=tools)
    assert list(find_problems(Figure(Simulation, plot, title="Test"))) == []
    assert (plot.tools, plot.tags[0]["navigable"], plot.tags[0]["dimensions"]) == ([], True, dimensions)


def test_plain_bokeh_figure_is_accepted_and_keeps_its_own_style():
    stage, chart = bokeh_figure(match_aspect=True), bokeh_figure(title="Energy")
    stage.xaxis.axis_label_text_color = "teal"
    assert list(find_problems(Figure(Simulation, stage, title="Test", charts=[chart]))) == []
    assert stage.tags[0]["navigable"] and stage.tags[0]["equal"] and stage.xaxis[0].axis_label_text_color == "teal"
    assert (chart.tags[0]["title"], chart.tools) == ("Energy", [])


@pytest.mark.parametrize(
    ("tooltips", "missing_column"),
    [
        ([("", "@mass{0.0} at $x"), ("", "$swatch:x")], None),
        ("<b>@{speed (m/s)}</b>", None),
        ([("", "@mas")], "mas"),
        ([("", "$color[hex]:shade")], "shade"),
    ],
)
def test_tooltip_needs_one_layer_with_its_columns(tooltips, missing_column):
    plot = Plot(tools=[HoverTool(tooltips=tooltips)])
    for name in ("trail", "bodies"):
        plot.scatter("x", "y", source=layer(name))
    layer_columns = {"trail": ["x", "y"], "bodies": ["x", "y", "mass", "speed (m/s)"]}
    problems = find_tooltip_problems(Figure(Simulation, plot, title="Test"), layer_columns)
    assert [problem.keywords[-1] for problem in problems] == ([missing_column] if missing_column else [])
