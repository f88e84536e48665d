"""The tracking figure on its generated scenes and on camera frames. Each experiment in its text is checked."""

import numpy as np
import pytest
from players import create_player

from livefig.figures.tracking import EDGE_STATE
from sims import Pointer
from sims.figures.tracking import Tracking
from sims.figures.tracking.run import MAX_STATES
from sims.figures.tracking.scenes import build_scene, compute_flight_pose, compute_lantern_pose
from sims.media import Picture


def run_figure(step_count, **query):
    player = create_player(Tracking, **query)
    player.step(step_count)
    return player.sim


def send_pointer(sim, kind, x, y):
    return sim.pointer(Pointer(kind, *sim.stage.viewport.to_stage(x, y)))


def create_camera_frame(time):
    return Picture(build_scene("meadow", "box", 0, None).render_frame(time).rgb, is_live=True)


@pytest.mark.parametrize("method", ["affine", "inverse"])
def test_affine_methods_follow_butterfly(method):
    errors_px = run_figure(240, method=method, speed="4").run.state.path[:, 3]
    assert np.median(errors_px) < 0.3 and errors_px.max() < 0.5


def test_translation_leaves_large_difference():
    translation, affine = (run_figure(60, method=name).run.state for name in ("translation", "affine"))
    assert translation.estimate.alignment.errors[-1] > 3 * affine.estimate.alignment.errors[-1]
    assert translation.path[-1, 3] > 20


def test_pyramid_catches_fast_motion():
    assert run_figure(60, speed="12", levels="3").run.state.path[:, 3].max() < 1
    assert run_figure(60, speed="12", levels="1").run.state.path[:, 3].max() > 50


def test_box_on_stripes_moves_along_normal():
    sim = run_figure(75, scene="stripes", method="translation")
    path = sim.run.state.path
    assert path[-1, 1:3] - path[0, 1:3] == pytest.approx([40, 40], abs=1)
    assert "aperture" in sim.readouts()["message"]


def test_box_on_end_of_stripes_follows_card():
    sim = run_figure(300, scene="stripes", method="translation", state=EDGE_STATE)
    assert sim.run.state.path[:, 3].max() < 2 and not sim.readouts()["message"]


def test_iterate_shows_one_iteration_per_step():
    sim = run_figure(1, iterate="1")
    estimate = sim.run.state.estimate
    for iteration in range(estimate.iteration_count + 1):
        assert sim.readouts()["frame"] == 1 and len(sim.frame()["errors"]["y"]) == iteration + 1
        sim.step()
    assert sim.readouts()["frame"] == 2 and estimate.iteration_count > 3


def test_dragged_box_is_tracked_and_saved():
    sim = run_figure(10)
    for kind, x, y in ("down", 340, 190), ("move", 300, 170), ("up", 280, 140):
        send_pointer(sim, kind, x, y)
    assert sim.save() == {"box": [10, 310, 165, 60, 50]}
    restored = Tracking()
    restored.restore(sim.save())
    for _ in range(20):
        sim.step()
        restored.step()
    np.testing.assert_array_equal(sim.run.state.path, restored.run.state.path)
    assert sim.run.state.path[-1, 3] < 1


def test_clicked_colour_is_followed_and_painted():
    sim = run_figure(0, tool="colour")
    send_pointer(sim, "click", *compute_lantern_pose(1, 0)[:2, 2])
    for _ in range(30):
        sim.step()
    assert sim.run.state.path[-1, 1:3] == pytest.approx(compute_lantern_pose(1, 30)[:2, 2], abs=1.5)
    assert sim.readouts()["area"] == pytest.approx(np.pi * 27**2, rel=0.1)
    assert len(sim.frame()["paint"]["xs"][0]) == 31
    sim.clear_paint()
    assert len(sim.frame()["paint"]["xs"][0]) == 1


def test_camera_is_tracked_and_never_stored():
    sim = Tracking()
    for time in range(0, 40, 5):
        assert sim.load_picture(create_camera_frame(time))
        sim.frame()
    assert sim.run.state.path[-1, 1:3] == pytest.approx(compute_flight_pose(35)[:2, 2], abs=1.5)
    assert sim.save() is None and sim.save_work() == {"selections": None, "picture": None}
    sim.load_picture(Picture(np.zeros((384, 512), np.uint8), is_live=True))
    sim.load_picture(create_camera_frame(35))
    assert sim.run.state.path[-1, 1:3] == pytest.approx(compute_flight_pose(35)[:2, 2], abs=1.5)
    sim.scene = "stripes"
    sim.changed({"scene"})
    assert sim.load_picture(create_camera_frame(40)) is False


@pytest.mark.parametrize("tool", ["box", "colour"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 640), (90, 60)])
def test_still_picture_is_stored_but_not_linked(tool, shape):
    sim, restored = Tracking(tool=tool), Tracking(tool=tool, scene="own")
    sim.load_picture(Picture(np.random.default_rng(0).random(shape)))
    restored.restore_work(sim.save_work())
    sim.step()
    restored.step()
    np.testing.assert_equal(restored.frame(), sim.frame())
    assert sim.save() is None


def test_timeline_is_bounded():
    sim = run_figure(MAX_STATES + 20, speed="0", iterate="1", tool="colour")
    sim.seek(0)
    assert sim.steps == 21 and len(sim.run.states) == MAX_STATES
