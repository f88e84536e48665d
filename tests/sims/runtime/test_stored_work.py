"""A reader's work survives storage, experiments and undo, and reaches a URL only when shared."""

import json

import numpy as np
import param
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from storing_page import StoringPage

from sims import Simulation, command
from sims.figures.classifier.model import Classifier
from sims.figures.cloth.model import Cloth
from sims.figures.draw_a_curve.model import DrawACurve
from sims.figures.gravity.model import Gravity
from sims.figures.maze.model import Maze
from sims.figures.normalize.model import Normalize
from sims.figures.particles.model import Particles
from sims.figures.robot.model import Robot
from sims.figures.spam.model import Spam
from sims.settings import Notation
from sims.toolkit.stored_work import Part

TABLE = "width,mass,kind\n" + "".join(f"{row / 7},{row * row % 101},{'ab'[row % 2]}\n" for row in range(5000))


class Notebook(Simulation):
    """An author's model with no undo of its own, whose saved state may come from a file."""

    title = param.String("")
    formula = Notation("x")
    size = param.Integer(1, bounds=(1, 9))
    marks = ()

    def reset(self):
        pass

    def frame(self):
        return {}

    def pointer(self, event):
        if event.kind == "up":
            self.marks = [*self.marks, event.x]
        return "stroke"

    @command
    def load(self, text):
        self.marks = [float(word) for word in text.split()]

    def save(self):
        return list(self.marks) or None

    def restore(self, saved):
        self.marks = saved


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", max_size=2), inner, max_size=3),
)


@given(JSON, arrays.arrays(st.sampled_from(["?", "u1", "i4", "f8", "c16"]), arrays.array_shapes(min_side=0)))
def test_parts_round_trip_exactly(value, array):
    lookalike = '{"$part":"' + "0" * 32 + '"}'
    root = Part.encode({"child": Part.encode([value, lookalike]), "array": array.T})
    loaded = Part.load({"root": root.key, "parts": {part.key: part.text for part in root.walk()}}).decode()
    assert loaded["child"].decode() == [value, lookalike]
    np.testing.assert_array_equal(loaded["array"], array.T, strict=True)


def test_visit_without_edits_stores_nothing():
    page = StoringPage(Classifier, count="50")
    page.call("step", 3)
    assert page.root is None


@pytest.mark.parametrize("model", [Classifier, DrawACurve])
def test_loaded_file_survives_reload_and_stays_out_of_address(model):
    page = StoringPage(model)
    page.call("command", ["load", TABLE])
    expected = page.get_points()
    page = page.reload()
    assert page.get_points() == expected and len(expected) == 5000
    assert "state" not in page.reply["query"] and "Your file is left out" in page.reply["link_note"]
    page.call("set", {"x_column": 2, "y_column": 1})
    assert page.get_points() == [(y, x) for x, y in expected]
    page.call("command", ["undo"])
    page.call("command", ["undo"])
    assert page.sim.preset == model.preset


def test_edit_resends_neither_file_nor_history():
    page = StoringPage(Classifier)
    page.call("command", ["load", TABLE])
    page.call("set", {"tool": "paint"})
    assert sum(map(len, page.reply["work"]["parts"].values())) < 1000


def test_large_drawing_survives_reload_unthinned():
    page = StoringPage(DrawACurve, preset="own", tool="add")
    for seed in range(6):
        # A random walk compresses badly, so a link cannot hold it all.
        page.drag(*np.sin(np.random.default_rng(seed).normal(0, 0.25, (130, 2)).cumsum(axis=0)) * 0.9)
    expected = page.get_points()
    assert len(expected) > 6000 and "thinned" in page.reply["link_note"]
    assert page.reload().get_points() == expected


@pytest.mark.parametrize("model", [Classifier, DrawACurve])
@pytest.mark.parametrize("call", ["set", "experiment"])
def test_own_points_survive_preset_and_reload(model, call):
    page = StoringPage(model)
    page.call("command", ["load", TABLE])
    expected, preset = page.get_points(), [*model.param.preset.objects][1]
    page.call(call, {"preset": preset})
    assert page.sim.preset == preset and page.get_points() != expected
    page = page.reload()
    page.call("set", {"preset": "own"})
    assert page.get_points() == expected


def test_experiment_runs_on_readers_data_with_default_settings():
    page = StoringPage(DrawACurve, layers="2")
    page.call("command", ["load", TABLE])
    expected = page.get_points()
    page.call("experiment", {"units": "3"})
    assert (page.sim.units, page.sim.layers, page.get_points()) == (3, 1, expected)


def test_pinned_fit_survives_experiment_and_reload():
    page = StoringPage(DrawACurve)
    page.call("step", 3)
    page.call("command", ["pin"])
    expected = {name: layer for name, layer in page.sim.frame().items() if name.startswith("pin")}
    page.call("experiment", {"units": "3"})
    np.testing.assert_equal({name: page.reload().sim.frame()[name] for name in expected}, expected)


def test_experiment_without_work_equals_its_link():
    page = StoringPage(DrawACurve, preset=[*DrawACurve.param.preset.objects][1])
    page.call("experiment", {"units": "3"})
    assert page.reply["query"] == {"units": "3"}


def test_experiment_keeps_text_and_replaced_text_is_undoable():
    page = StoringPage(Spam)
    page.call("set", {"message": "my secret", "ham_messages": "see you soon"})
    page.call("experiment", {"method": "boolean"})
    assert (page.sim.message, page.sim.method) == ("my secret", "boolean")
    page.call("experiment", {"message": "example"})
    assert (page.sim.message, page.sim.ham_messages) == ("example", "see you soon")
    page = page.reload()
    page.call("command", ["undo"])
    assert page.sim.message == "my secret"


def test_cloth_cuts_return_after_change_of_resolution():
    page = StoringPage(Cloth, resolution="20")
    page.sim.restore({"side": 20, "cuts": [100, 30]})
    cuts = page.sim.save()
    page.call("keys", [])
    page.call("set", {"resolution": 24})
    page.call("set", {"wind": 3})
    assert page.sim.save() is None
    page = page.reload()
    page.call("command", ["undo"])
    assert (page.sim.save(), page.sim.resolution, page.sim.wind) == (cuts, 20, 3)


def test_maze_paint_survives_edit_at_another_size():
    def paint(page, *positions):
        page.drag(*(page.sim.boards[0].to_stage_point(position) for position in positions))

    page = StoringPage(Maze, size="45", world="empty", tool="wall")
    paint(page, (0.1, 0.3), (0.4, 0.45), (0.2, 0.7))
    expected = page.sim.ground.copy()
    page.call("set", {"size": 12})
    paint(page, (10.5 / 12, 6.5 / 12))
    page.call("set", {"size": 45})
    expected[37:41, 22:26] = expected.max()
    for restored in page, page.reload(), StoringPage(Maze, **page.reply["query"]):
        np.testing.assert_array_equal(restored.sim.ground, expected)


def test_gravity_undo_reverts_one_mass_and_keeps_integrator():
    page = StoringPage(Gravity, selected="2")
    page.call("adjust", [1, {"mass": 0.05}])
    page.call("step", 20)
    page.call("adjust", [2, {"mass": 0.3}])
    page.call("set", {"integrator": "euler"})
    page = page.reload()
    page.call("command", ["undo"])
    assert (page.sim.mass, page.sim.run.bodies[2].mass, page.sim.integrator) == (0.05, 0.05, "euler")


def test_particles_undo_restores_scene_with_build():
    page = StoringPage(Particles, scene="bridges", tool="build")
    page.drag((-0.5, 1.7), (0.5, 1.7))
    expected = page.reply["query"]
    assert "state" in expected
    page.call("set", {"scene": "compare"})
    page.call("command", ["undo"])
    assert page.reply["query"] == expected


def test_robot_undo_restores_size_with_maze():
    page = StoringPage(Robot, size="small")
    page.sim.restore({"maze": [7, 11, "0" * 77], "home": None})
    page.call("set", {"size": "large"})
    page.call("command", ["undo"])
    assert (page.sim.size, page.sim.tiles.shape) == ("small", (7, 11))


def test_model_without_undo_command_undoes_one_edit_at_a_time():
    page = StoringPage(Notebook)
    page.drag((1, 0))
    page.drag((2, 0))
    for title in "a", "ab":
        page.call("adjust", [1, {"title": title}])
    page.call("experiment", {"size": "5"})
    page = page.reload()
    for expected in ([1, 2], ""), ([1], ""), ([], ""):
        page.call("command", ["undo"])
        assert (list(page.sim.marks), page.sim.title, page.sim.size) == (*expected, 5)
    assert page.call("command", ["undo"]) == {"refused": "there is nothing to undo"}


def test_free_text_and_state_from_file_are_private():
    page = StoringPage(Notebook)
    page.call("set", {"formula": "x + 1"})
    page.drag((1, 0))
    assert page.reply["query"].keys() == {"formula", "state"} and page.reply["private"] == []
    page.call("command", ["load", "3 4"])
    assert page.reply["private"] == page.reload().reply["private"] == ["state"]
    page.call("set", {"title": "mine"})
    assert page.reply["private"] == ["title", "state"]


def test_long_text_survives_reload_after_training():
    page = StoringPage(Normalize)
    text = "u r gr8 today\n" * 600
    page.call("set", {"text": text, "view": "training"})
    page.call("step", 2)
    page.call("set", {"view": "sentence"})
    assert page.reload().sim.text == text


@pytest.mark.parametrize("fault", ["missing part", "newer format"])
def test_unreadable_work_falls_back_to_link_with_notice(fault):
    page = StoringPage(Notebook)
    page.drag((1, 0))
    if fault == "missing part":
        page.parts = {page.root: page.parts[page.root]}
    else:
        page.parts[page.root] = json.dumps({"version": 2})
    restored = StoringPage(Notebook, stored=page, expects_notices=True, size="4")
    (notice,) = restored.notices
    assert notice.startswith("Your stored work could not be restored") and restored.sim.size == 4
