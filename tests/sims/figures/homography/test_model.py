"""The homography figure: its search, its experiments, dragging, and the reader's pictures."""

import numpy as np
import pytest
from pytest import approx

from livefig.figures.homography import EXPERIMENT_POSES
from sims import Pointer
from sims.figures.homography import Homography
from sims.figures.homography.geometry import get_corners, paste_image
from sims.figures.homography.serialization import DEFAULT_BOOK
from sims.media import Picture
from sims.vision.homography import project_points


def run_to_end(pose=None, **settings):
    model = Homography(**settings)
    if pose:
        model.restore({"book": pose})
    while not model.halted:
        model.frame()
        model.step()
        model.steps += 1
    return model


def drag(model, start, end, last_kind="up"):
    """Drag between two points that are given as fractions of the scene."""
    x, y = model.layout.scene.from_fractions(np.array([start, end]))
    for kind, index in ("down", 0), ("move", 1), (last_kind, 1):
        model.pointer(Pointer(kind, x[index], y[index], reach=10))
        model.frame()


def test_default_search_finds_book_and_lays_picture():
    model = run_to_end()
    assert model.halted == "found" and model.readouts()["error"] < 1
    is_changed = (model.frame()["scene"]["image"][0] != model.scene.rgb).any(axis=2)
    rows, columns = is_changed.nonzero()
    corners = model.get_quad("book")
    assert [columns.min(), rows.min(), columns.max(), rows.max()] == approx([*corners.min(0), *corners.max(0)], abs=3)


def test_experiments_show_their_claims():
    default, unfiltered, strict = (Homography(**settings).search for settings in ({}, {"ratio": 1}, {"ratio": 0.6}))
    assert len(unfiltered.trials) > 1.5 * len(default.trials) and strict.inliers.mean() > 0.9
    assert run_to_end(occlusion=0.5).readouts()["error"] < 4
    assert run_to_end(EXPERIMENT_POSES["INVERTED"]).readouts()["error"] < 1
    assert run_to_end(EXPERIMENT_POSES["GRAZING"]).halted == "not found"


@pytest.mark.parametrize("settings", [{"occlusion": 1}, {"contrast": 200}])
def test_invisible_book_is_not_found(settings):
    model = run_to_end(**settings)
    assert model.halted == "not found" and np.array_equal(model.frame()["scene"]["image"][0], model.scene.rgb)


def test_normalisation_reduces_condition_number():
    values = Homography().frame()["singular_values"]
    assert values["normalised"][-1] > 0.05 and values["raw"][-1] < 1e-4


def test_dragged_book_is_found_again():
    model = Homography()
    drag(model, DEFAULT_BOOK[0], (0.35, 0.1))
    assert model.save()["book"][0] == approx([0.35, 0.1])
    assert model.halted == "found" and model.readouts()["error"] < 1


@pytest.mark.parametrize(("end", "last_kind"), [((0.9, 0.9), "up"), ((0.35, 0.1), "cancel")])
def test_twisting_or_cancelled_drag_changes_nothing(end, last_kind):
    model = Homography()
    drag(model, DEFAULT_BOOK[0], end, last_kind)
    assert model.save() is None and model.steps == 0 and model.search


def test_four_corners_determine_matrix():
    model = Homography(task="corners")
    drag(model, DEFAULT_BOOK[2], (0.9, 1.5))
    images = project_points(model.get_frame_matrix(), get_corners(model.cover.rgb))
    assert images[2] == approx([0.9 * 640 - 0.5, 479.5]) and images == approx(model.get_quad("frame"))


def test_captured_cover_is_found_in_camera_frame_which_is_not_stored():
    model = Homography()
    photo, moved = model.scene.rgb, np.array([[600.0, 60], [620, 420], [60, 460], [90, 30]])
    model.load_picture(Picture(photo))
    assert model.task == "corners"
    model.capture_cover()
    model.load_picture(Picture(paste_image(model.cover.rgb, moved * 0.6, np.zeros_like(photo)), is_live=True))
    assert model.halted == "found" and model.search.corners == approx(moved * 0.6, abs=3)
    assert model.save() is None and model.save_work()["scene"] is None
    restored = Homography()
    restored.restore_work(model.save_work())
    assert np.array_equal(restored.cover.rgb, model.cover.rgb)


@pytest.mark.parametrize("shape", [(1, 1), (640, 2), (40, 640)])
def test_any_picture_size_is_accepted(shape):
    model = Homography()
    model.load_picture(Picture(np.zeros(shape)))
    model.frame()
    model.capture_cover()
    model.load_picture(Picture(np.zeros(shape), is_live=True))
    assert model.halted == "not found" and model.frame()["scene"]["image"][0].shape == (*shape, 3)


@pytest.mark.parametrize(
    "saved", [[], {"desk": []}, {"book": [[0, 0]] * 3}, {"book": [[0, 0]] * 4}, {"frame": [[0, 2]] * 4}]
)
def test_invalid_state_is_rejected(saved):
    with pytest.raises(ValueError):
        Homography().restore(saved)


def test_clearing_pictures_stops_camera():
    model, frame = Homography(), Picture(np.zeros((48, 64)), is_live=True)
    assert model.load_picture(frame) is True
    model.clear_pictures()
    assert model.load_picture(frame) is False and model.own_scene is None
    assert model.load_picture(frame) is True
