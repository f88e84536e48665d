from pathlib import Path

import param
import pytest
from bokeh.layouts import row
from bokeh.plotting import figure as bokeh_figure

from livefig import Button, Figure, Plot, Readout, Stages, plots, theme
from livefig.controls import setting_control
from livefig.scene import Mesh, Points, Scene
from livefig.site import dashboard
from livefig.site.assets import Assets
from sims import Simulation


class Dot(Simulation):
    size = param.Number(1, bounds=(0, 2), label="Size |r| (m)")


def create_dot_plot(colour=theme.BLUE, when=None):
    plot = Plot(x=(0, 1), y=(0, 1))
    plots.only(when or {}, plot.scatter([0], [0], color=colour))
    return plot


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"controls": ["sise"]}, "controls names 'sise'"),
        ({"controls": [Button("reset")]}, "no method reset that is marked @command"),
        ({"when": {"sise": {"size": [1]}}}, "when names 'sise'"),
        ({"readouts": [Readout("a", "A", when={"sise": [1]})]}, "when depends on 'sise'"),
        ({"stage": Stages("size", {1: Scene()})}, "Stages needs a Selector named 'size'"),
        ({"stage": Scene(Points("dot", when={"sise": [1]}))}, "when depends on 'sise'"),
        ({"stage": create_dot_plot(when={"sise": [1]})}, "when depends on 'sise'"),
        ({"hints": {"Drag.": {"sise": [1]}}}, "when depends on 'sise'"),
        ({"drawing": {"sise": [1]}}, "when depends on 'sise'"),
        ({"when": {"seed": {"size": 1}}}, "when takes a list"),
        ({"charts": [create_dot_plot()] * 2}, "used only once"),
        (
            {"stage": Scene(*(Mesh("a", faces="f", texture=Path(directory, "map.png")) for directory in "ab"))},
            "the same name",
        ),
    ],
)
def test_invalid_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        Figure(Dot, **{"stage": Scene(), "title": "Dot"} | options)


@pytest.mark.parametrize(
    ("name", "setting", "message"),
    [
        ("count", param.Integer(1), "needs bounds"),
        ("theme", param.String(), "URL parameters"),
        ("table", param.Dict(), "is a param.Dict"),
    ],
)
def test_unsupported_setting_is_refused(name, setting, message):
    with pytest.raises(ValueError, match=message):
        Figure(type("Odd", (Simulation,), {name: setting}), Scene(), "Odd")


@pytest.mark.parametrize("options", [{"charts": [row(bokeh_figure())]}, {"stage": Points("dot")}])
def test_unsupported_stage_or_chart_is_refused(options):
    with pytest.raises(TypeError, match="Plot"):
        Figure(Dot, **{"stage": Scene(), "title": "Dot"} | options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"controls": "size"}, "controls takes a list"),
        ({"headline": "energy"}, "headline takes a list"),
        ({"charts": create_dot_plot()}, "charts takes a list"),
        ({"readouts": ["energy"]}, "give each readout a label"),
        ({"drawing": "pen"}, "drawing takes True, or settings"),
        ({"aspect": (4, 3)}, "aspect is one number"),
    ],
)
def test_wrong_argument_type_is_named(options, message):
    with pytest.raises(TypeError, match=message):
        Figure(Dot, Scene(), "Dot", **options)


@pytest.mark.parametrize("members", [{"restart_on": {"sise"}}, {"restart_on": "size"}, {"presets": {"sise": {}}}])
def test_model_members_must_name_settings(members):
    with pytest.raises(ValueError, match=f"Odd.{next(iter(members))} "):
        Figure(type("Odd", (Dot,), members), Scene(), "Odd")


def test_option_keeps_case_and_spelling():
    model = type("Solver", (Simulation,), {"method": param.Selector(objects=["RK4", "leap_frog"])})
    assert Figure(model, Scene(), "Solver").visible_controls[0].widget.options == ["RK4", "Leap frog"]
    with pytest.raises(ValueError, match="method to be 'rk4'"):
        Figure(model, Scene(), "Solver", when={"seed": {"method": ["rk4"]}})


def test_bokeh_default_colours_follow_theme():
    plot = Plot(x=(0, 1), y=(0, 1))
    marks = plot.text([0], [0], ["a"]), plot.line([0], [0]), plot.line([0], [0], color="#000000")
    Figure(Dot, plot, "Dot")
    text, line, black = (mark.glyph for mark in marks)
    assert (text.text_color.value, text.text_font.value) == (theme.INK, plots.FONT)
    assert (line.line_color, black.line_color) == (theme.BLUE, "#000000")


def test_readout_needs_significant_digit():
    with pytest.raises(ValueError, match="significant digits"):
        Readout("count", "Count", digits=0)


def test_label_splits_off_unit():
    (control,) = Figure(Dot, Scene(), "Dot").visible_controls
    assert (control.label, control.unit) == ("Size |r|", "m")


def test_dark_colours_are_per_figure():
    colours = [theme.pair("#ABCDEF", "#111111"), theme.ramp(theme.pair("#abcdef", "#222222"), theme.RED)[0], "#abcdef"]
    for stage in (create_dot_plot, lambda colour: Scene(Points("dot", colour=colour))):
        dark_colours = [
            dashboard.describe_figure(Figure(Dot, stage(colour), "Dot"))["spec"]["dark"] for colour in colours
        ]
        assert [dark.get("#abcdef") for dark in dark_colours] == ["#111111", "#222222", None]


def test_same_name_notices_are_both_kept():
    assets, first, second = Assets(), Path("a/credits.txt"), Path("b/credits.txt")
    for path, figure in ((first, "a"), (first, "again"), (second, "b")):
        assets.add_notice(path, figure)
    assert assets.files == {"licences/credits.txt": first, "licences/b-credits.txt": second}


def test_field_requires_hex_colours():
    with pytest.raises(ValueError, match="#rrggbb"):
        plots.field(Plot(), plots.layer("cells"), ["black", "white"])


def test_unit_may_contain_brackets():
    class Sheet(Simulation):
        give = param.Number(1, bounds=(0, 2), label="Give (1/(N·m))")

    control = setting_control(Sheet.param.give)
    assert (control.label, control.unit) == ("Give", "1/(N·m)")


@pytest.mark.parametrize("span", [(1, 1), (0, 1, 2)])
def test_range_needs_two_distinct_ends(span):
    with pytest.raises(ValueError, match="y runs between two different numbers"):
        Plot(x=(0, 1), y=span)
