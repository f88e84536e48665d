"""The model that `interact` builds from a function."""

import numpy as np
import param
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.interact import Curve, Point, fixed, interact
from sims.interact.results import convert_result

X = np.linspace(0, 1, 5)


def echo(a=None):
    return {"x": X, "a": repr(a)}


def get_readouts(player):
    return player.build_report()["readouts"]


def drag(player, *positions, last_kind="up"):
    kinds = ["down", *["move"] * (len(positions) - 1), last_kind]
    for kind, (x, y) in zip(kinds, [*positions, positions[-1]], strict=True):
        player.handle_pointer({"kind": kind, "x": x, "y": y, "reach": 0.02})


@pytest.mark.parametrize(
    ("abbreviation", "setting_type", "default", "bounds"),
    [
        ((0.0, 3.0), param.Number, 1.5, (0, 3)),
        ((0, 10), param.Integer, 5, (0, 10)),
        ((0, 1, 0.25), param.Number, 0.5, (0, 1)),
        ((0, 10, 2, 8), param.Integer, 8, (0, 10)),
        (2, param.Integer, 2, (-2, 6)),
        (-0.5, param.Number, -0.5, (-1.5, 0.5)),
        (0.0, param.Number, 0, (0, 1)),
        (True, param.Boolean, True, None),
        ("text", param.String, "text", None),
        (["one", "two"], param.Selector, "one", None),
    ],
)
def test_abbreviation_becomes_setting(abbreviation, setting_type, default, bounds):
    setting = interact(echo, a=abbreviation).model.param.a
    assert (type(setting), setting.default, getattr(setting, "bounds", None)) == (setting_type, default, bounds)


def test_float_default_makes_integer_range_continuous():
    setting = interact(lambda a=1.5: X, a=(0, 5)).model.param.a
    assert (type(setting), setting.default) == (param.Number, 1.5)


@pytest.mark.parametrize(
    ("options", "link_text", "expected"),
    [([np.sin, np.cos], "cos", np.cos), ([1, 20], "20", 20), ({"Low": 0.1, "High": (1, 2)}, "high", (1, 2))],
)
def test_menu_passes_original_option(options, link_text, expected):
    assert get_readouts(create_player(interact(echo, a=options).model, a=link_text))["a"] == repr(expected)


def test_fixed_argument_has_no_setting():
    player = create_player(interact(echo, a=fixed([1, 2])).model)
    assert get_readouts(player)["a"] == "[1, 2]" and list(player.declarations) == ["seed"]


@pytest.mark.parametrize("name", ["steps", "step", "frame", "name", "theme", "seed", "halted"])
def test_argument_may_have_reserved_name(name):
    function = eval(f"lambda {name}=3: {{'x': X, 'total': {name}}}")
    model = interact(function, **{name: (0, 9)}).model
    assert get_readouts(create_player(model, **{name + "_" * (name != "seed"): "7"}))["total"] == 7


@pytest.mark.parametrize(
    ("function", "keywords", "message"),
    [
        (lambda a: X, {}, "a needs a default or a range"),
        (lambda a=9: X, {"a": (0, 1)}, "default of a, 9, is outside"),
        (lambda a: X, {"a": (1, 0)}, "low < high"),
        (lambda a="c": X, {"a": ["a", "b"]}, "not among its options"),
        (lambda a: X, {"a": [lambda: 1, lambda: 2]}, "distinct labels"),
        (lambda a: X, {"a": object()}, "cannot be a control"),
        (lambda t: X, {"t": (1, 1)}, "t takes"),
    ],
)
def test_invalid_declaration_names_cause(function, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        interact(function, **keywords)


def test_function_runs_only_when_argument_changes():
    calls = []
    player = create_player(interact(lambda a=1.0: calls.append(a) or X).model)
    player.step(10)
    assert player.build_report()["rate"] == 0
    player.set_settings({"a": 2})
    player.build_report()
    assert calls == [1, 2]


def test_value_error_rejects_setting():
    def take_root(a=1.0):
        if a < 0:
            raise ValueError("a must not be negative")
        return X * a**0.5

    player = create_player(interact(take_root).model)
    reply = player.handle_request({"calls": [["set", {"a": -1}]]})
    assert reply["results"] == [{"refused": "a must not be negative"}] and reply["settings"]["a"] == 1


def test_time_argument_loops_and_seeks():
    player = create_player(interact(lambda t: X + t, t=(1, 3, 0.5)).model)
    times = []
    for _ in range(6):
        times.append(player.sim.frame()["data"]["value"][0])
        player.step(1)
    assert times == [1, 1.5, 2, 2.5, 3, 1]
    player.seek(3)
    assert (get_readouts(player)["t"], player.sim.last_step()) == (2.5, 4)


def test_point_drag_is_linked_cancellable_and_undoable():
    model = interact(lambda p: {"x": X, "sum": p.sum()}, p=Point(1, 1)).model
    player = create_player(model)
    assert player.handle_pointer({"kind": "hover", "x": 3, "y": 3}) is None
    drag(player, (1, 1), (5, 5), last_kind="cancel")
    assert get_readouts(player)["sum"] == 2
    drag(player, (1.01, 1), (2.01, 3))
    report = player.build_report()
    assert report["readouts"]["sum"] == get_readouts(create_player(model, **report["query"]))["sum"] == 5
    player.run_command(["undo"])
    assert get_readouts(player)["sum"] == 2


def test_stroke_changes_graph_only_where_it_passes():
    model = interact(lambda curve: {"x": curve[0], "y": curve[1]}, curve=Curve(X, 0 * X)).model
    player = create_player(model)
    drag(player, (0.75, 3), (0.25, 1))
    reopened = create_player(model, **player.build_report()["query"])
    assert reopened.sim.frame()["data"]["y"].tolist() == [0, 1, 2, 3, 0]


def test_stroke_replaces_path_at_equal_distances():
    player = create_player(interact(lambda curve: X, curve=Curve([0, 1, 0, -1, 0], [1, 0, -1, 0, 1])).model)
    drag(player, (0, 0), (0.1, 0), (2, 0), (2, 2))
    path = player.sim.frame()["input_curve"]
    assert (path["x"].tolist(), path["y"].tolist()) == ([0, 1, 2, 2, 2], [0, 0, 0, 1, 2])


@pytest.mark.parametrize("saved", [{"p": [1]}, {"p": [1e200, 0]}, {"p": ["a", 0]}, {"other": [0, 0]}, [1]])
def test_invalid_saved_input_is_rejected(saved):
    with pytest.raises((ValueError, KeyError, AttributeError)):
        interact(lambda p: X, p=Point()).model().restore(saved)


@pytest.mark.parametrize(
    ("returned", "kind", "names"),
    [
        (X, "lines", ["index", "value"]),
        ([1, 2], "lines", ["index", "value"]),
        ((X, X, X), "lines", ["x", "y1", "y2"]),
        ({"f": X, "gain": X, "peak": 1.0}, "lines", ["f", "gain"]),
        ({"x": X, "y": X, "z": X}, "line_3d", ["x", "y", "z"]),
        (np.eye(3), "heat_map", ["column", "row", "value"]),
        ({"x": X, "y": X, "heat": np.eye(5)}, "heat_map", ["x", "y", "heat"]),
        ((*np.meshgrid(X, X), np.eye(5)), "surface", ["x", "y", "z"]),
    ],
)
def test_result_selects_plot_kind(returned, kind, names):
    assert convert_result(returned, has_custom_plot=False)[:2] == (kind, names)


@given(st.sampled_from(["xy", "ij", "vectors"]), st.sampled_from([1, -1]), st.sampled_from([1, -1]))
def test_heat_map_pixel_has_value_at_its_center(layout, x_direction, y_direction):
    x, y = np.array([1.0, 3, 5])[::x_direction], np.array([10.0, 20])[::y_direction]
    grid_x, grid_y = np.meshgrid(x, y, indexing="ij" if layout == "ij" else "xy")
    axes = {"x": x, "y": y} if layout == "vectors" else {"x": grid_x, "y": grid_y}
    result = convert_result(axes | {"sum": grid_x + grid_y}, has_custom_plot=False)
    layer, table = result.frame["data"], result.export_tables()["data"]
    assert [layer[key] for key in ("x", "dw", "y", "dh")] == [[0], [6], [5], [20]]
    assert layer["image"][0].tolist() == [[11, 13, 15], [21, 23, 25]]
    assert (table["sum"] == table["x"] + table["y"]).all()


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "returned NoneType"),
        ({"total": 1}, "no array"),
        ({"x": X, "y": X[1:]}, r'"y" has shape \(4,\)'),
        ({"x": X, "y": X * 1j}, '"y" is complex'),
        ({"x": ["a"], "y": [1]}, '"x" must be numbers'),
        ({"x": X**2, "y": X, "heat": np.eye(5)}, 'evenly spaced "x"'),
        ({"x": X[1:], "y": X, "heat": np.eye(5)}, "a column for each x"),
    ],
)
def test_invalid_result_names_cause(returned, message):
    with pytest.raises(TypeError, match=message):
        convert_result(returned, has_custom_plot=False)
