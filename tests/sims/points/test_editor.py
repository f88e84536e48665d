"""The point editor that the machine-learning figures share."""

from functools import partial

import numpy as np
import param
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.pointer import View
from sims.points import GENERATORS, LabelledEditor, create_preset_setting, view
from sims.runtime.player import Player
from sims.toolkit import url_state
from sims.toolkit.axis_scaling import Axis, AxisScaling

FLOWERS = """id,length,price,species
1,1.4,120500.5,Setosa
2,1.3,98000,setosa
3,4.7,350000,versicolor
4,,410000,versicolor
5,6.0,720000,virginica
6,5.1,655000,
"""


class Editor(LabelledEditor):
    """Declares its settings in its own body, as an author's subclass may."""

    preset = create_preset_setting(*GENERATORS)
    scaling = param.Selector(objects=["standard", "same", "fill", "auto"])

    def reset(self):
        pass


open_player = partial(create_player, Editor)


def drag(player, *positions, end="up", **options):
    kinds = ["down", *["move"] * (len(positions) - 1), end]
    for kind, (x, y) in zip(kinds, [*positions, positions[-1]], strict=True):
        player.handle_pointer({"kind": kind, "x": x, "y": y, **options})


def open_with_table(text, **query):
    player = open_player(**query)
    player.run_command(["load", text])
    return player


def get_contents(player):
    cloud = player.sim.cloud
    return cloud.x.tolist(), cloud.y.tolist(), [cloud.classes[label] for label in cloud.labels]


def build_query(player):
    player.is_edited = True
    return player.build_report()["query"]


def test_drag_moves_one_point_and_undo_restores_preset():
    player = open_player(noise=0.4)
    before, initial_part = player.sim.cloud, player.sim.data.part
    drag(player, before.samples[7], (0.9, 0.8))
    assert np.flatnonzero((player.sim.cloud.samples != before.samples).any(axis=1)).tolist() == [7]
    assert player.sim.cloud.samples[7].tolist() == [0.9, 0.8] and player.sim.preset == "own"
    player.run_command(["undo"])
    assert player.sim.data.part == initial_part and build_query(player) == {"noise": "0.4"}


def test_paint_and_erase_are_independent_of_pointer_speed():
    fast, slow = (open_player(preset="own", tool="paint", brush="C") for _ in range(2))
    drag(fast, (-0.8, 0), (0.8, 0))
    drag(slow, *((x, 0) for x in np.linspace(-0.8, 0.8, 200)))
    assert len(fast.sim.cloud) == len(slow.sim.cloud) > 20
    assert set(get_contents(fast)[2]) == {"C"}
    drag(fast, (-0.9, 0), (0.9, 0), shift=True, reach=0.06)
    assert len(fast.sim.cloud) == 0 and "No points" in fast.get_readouts()["message"]


def test_cancelled_drag_rolls_back():
    player = open_player(tool="paint")
    before = player.sim.cloud
    drag(player, (0, 0), (0, 0.5), end="cancel")
    assert player.sim.cloud is before and not player.sim.undo_stack and player.sim.preset == "moons"


def test_work_saved_during_drag_excludes_drag_and_undo_cancels_it():
    player = open_player(preset="own")
    drag(player, (0.2, 0.4))
    work = player.sim.save_work()
    drag(player, (0.6, 0.6), (0.7, 0.7), end="move")
    assert len(player.sim.cloud) == 2 and player.sim.save_work() == work
    player.run_command(["undo"])
    player.handle_pointer({"kind": "up", "x": 0.8, "y": 0.8})
    assert len(player.sim.cloud) == 0 and not player.sim.undo_stack


def test_custom_points_survive_preset_change():
    player = open_player(preset="own")
    drag(player, (0.2, 0.4))
    player.set_settings({"preset": "ring"})
    player.set_settings({"preset": "own"})
    assert get_contents(player) == ([0.2], [0.4], ["A"])


PATHS = st.lists(st.tuples(st.floats(-5, 5), st.floats(-5, 5)), min_size=1, max_size=3)


@given(st.lists(st.tuples(st.sampled_from(["move", "paint", "erase"]), st.sampled_from("ABD"), PATHS), max_size=4))
def test_edits_round_trip_through_link_and_csv_and_undo(gestures):
    player = open_player(count=20)
    initial_contents = get_contents(player)
    for tool, brush, positions in gestures:
        player.set_settings({"tool": tool, "brush": brush})
        drag(player, *positions, reach=0.1)
    assert get_contents(open_player(**build_query(player))) == get_contents(player)
    if len(player.sim.cloud) > 10:
        reopened = open_with_table(player.run_command(["download"]))
        assert get_contents(reopened) == get_contents(player)
        assert np.array_equal(reopened.sim.cloud.scaled_xy, player.sim.cloud.scaled_xy)
    while player.sim.undo_stack:
        player.run_command(["undo"])
    assert get_contents(player) == initial_contents


def test_link_capacity_matches_help_text():
    for count, fits in (1200, True), (3000, False), (10_000, False):
        player = open_player(preset="four", count=count)
        drag(player, (3, 3))
        assert ("state" in build_query(player)) == fits
        assert ("too many for a link" in player.sim.get_link_note()) != fits
    assert get_contents(open_with_table(player.run_command(["download"]))) == get_contents(player)


def test_table_with_ids_text_missing_values_and_mixed_scales():
    player = open_with_table(FLOWERS)
    classes = ["Setosa", "Setosa", "versicolor", "virginica"]
    assert get_contents(player) == ([1.4, 1.3, 4.7, 6.0], [120500.5, 98000, 350000, 720000], classes)
    assert player.get_readouts()["table_summary"] == "4 rows, header on line 1, 2 rows left out"
    assert np.divide(*player.sim.cloud.scaled_xy.std(axis=1)) == pytest.approx(1)
    player.set_settings({"scaling": "same"})
    assert player.sim.cloud.scaling.x.half_range == player.sim.cloud.scaling.y.half_range
    player.set_settings({"x_column": 1, "label_column": 1})
    assert get_contents(player)[::2] == ([1, 2, 3, 4, 5, 6], ["A"] * 6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("class,y,x\nB,1,2\nD,3,4\n", ([2, 4], [1, 3], ["B", "D"])),
        ("a;b;target\n1,5;2;-1\n3;4;1.0\n5;6;1\n", ([1.5, 3, 5], [2, 4, 6], ["-1", "1", "1"])),
        ("a,b,sign\n1,2,+\n3,4,-\n5,6,-\n", ([1, 3, 5], [2, 4, 6], ["+", "-", "-"])),
        ("a,b\n7,1\n7,0\n7,1\n", ([7, 7, 7], [1, 0, 1], ["A"] * 3)),
        ("x1,x2,y\n1.5,2,0\n3,4,1\n5,6,1\n", ([1.5, 3, 5], [2, 4, 6], ["0", "1", "1"])),
    ],
)
def test_column_guess_and_csv_round_trip(text, expected):
    player = open_with_table(text)
    assert get_contents(player) == get_contents(open_with_table(player.run_command(["download"]))) == expected
    assert np.abs(player.sim.cloud.scaled_xy).max() <= 1


def test_classes_beyond_four_are_excluded_and_counted():
    player = open_with_table("a,b,label\n" + "".join(f"{row},{row},{name}\n" for row, name in enumerate("ppqqrrsst")))
    assert player.sim.cloud.classes == tuple("pqrs")
    assert player.get_readouts()["table_summary"].endswith("1 row left out, the 4 largest of 5 classes")


def test_file_enters_link_only_with_consent_for_that_file():
    player = open_with_table(FLOWERS, share_file="1")
    drag(player, (0.5, -0.5))
    assert "state" not in build_query(player)
    player.set_settings({"share_file": True})
    reopened = open_player(**build_query(player))
    assert get_contents(reopened) == get_contents(player) and reopened.sim.cloud.scaling == player.sim.cloud.scaling
    player.run_command(["load", "a,b\n1,2\n3,5\n"])
    assert "state" not in build_query(player)
    player.set_settings({"share_file": True})
    player.run_command(["undo"])
    assert "state" not in build_query(player)


def test_invalid_table_or_column_preserves_data():
    player = open_with_table(FLOWERS)
    before = player.sim.cloud
    with pytest.raises(ValueError, match="no column of numbers"):
        player.run_command(["load", "a,b\nx,y\n"])
    with pytest.raises(ValueError, match="only 3 columns"):
        player.set_settings({"y_column": 9})
    assert player.sim.cloud is before and player.sim.y_column == 3


@pytest.mark.parametrize(
    "points",
    [
        {"x": [1], "y": []},
        {"x": [1e9], "y": [0]},
        {"x": [1], "y": [1], "labels": "7"},
        {"x": [1], "y": [1], "classes": [1, 2, 3, 4]},
        {"x": [1], "y": [1], "sheet": [["a", 0, 0], ["b", 0, 1]]},
    ],
)
def test_invalid_link_points_give_notice(points):
    assert len(Player(Editor).open({"query": {"state": url_state.encode_state({"points": points})}})) == 1


@given(st.floats(-1e12, 1e12), st.floats(1e-9, 1e12))
def test_tick_position_matches_label(center, half_range):
    axis = Axis("a", center, half_range)
    ticks = view.build_tick_layer(AxisScaling(axis, Axis("b")), View(-1.1, 1.1, -1.1, 1.1))
    rows = zip(ticks["x"], ticks["text"], ticks["anchor"], strict=True)
    x_ticks = [(x, text) for x, text, anchor in rows if anchor == "bottom_center"]
    assert 1 <= len(x_ticks) <= 5
    for x, text in x_ticks:
        label_value = float(text.replace(",", "").replace("−", "-"))
        assert label_value == pytest.approx(axis.unscale(x), rel=1e-13, abs=1e-6 * half_range)


@pytest.mark.parametrize(("tool", "hint"), [("move", "Click or tap"), ("paint", "Paint some")])
def test_empty_message_matches_tool(tool, hint):
    assert hint in open_player(preset="own", tool=tool).get_readouts()["message"]
