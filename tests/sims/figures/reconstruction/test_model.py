"""The reconstruction figure, driven as a page drives it."""

import re

import cv2
import numpy as np
import pytest
from players import create_player

from livefig.figures.reconstruction import TEXT
from sims.figures.reconstruction import Reconstruction
from sims.figures.reconstruction.island import Island, find_unoccluded
from sims.figures.reconstruction.layout import clip_polygons


def run_to_end(link=""):
    player = create_player(Reconstruction, link)
    player.step(100)
    return player


def run_experiment(label):
    return run_to_end(re.search(rf"\[{label}[^]]*\]\(\?(.*?)\)", TEXT)[1]).sim.run


def send_pointer(player, kind, x, y, reach=0.1):
    return player.handle_pointer({"kind": kind, "x": float(x), "y": float(y), "reach": reach})


def get_points(player, name):
    layer = player.sim.frame()[name]
    return np.column_stack([layer["x"], layer["y"]]).astype(float)


@pytest.mark.parametrize("seed", range(4))
def test_error_falls_to_noise_level(seed):
    sim = run_to_end(f"seed={seed}").sim
    errors = [bundle.error for bundle in sim.run.history]
    assert sim.halted == "converged"
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] == pytest.approx(sim.noise / np.sqrt(2), rel=0.15)
    assert np.sqrt(2 * np.mean(sim.run.compute_residuals(sim.steps) ** 2)) == pytest.approx(errors[-1])
    assert sim.run.point_errors_m[-1] < 0.1


def test_experiments_show_what_they_claim():
    default = run_to_end().sim.run
    assert default.history[0].error > 2 * default.history[-1].error
    assert run_experiment("Turn RANSAC off").point_errors_m[-1] > 1
    assert run_experiment("With it on").point_errors_m[-1] < 0.15
    close = run_experiment("Stand the cameras")
    assert close.history[-1].error < 1.1 * default.history[-1].error
    assert close.point_errors_m[-1] > 5 * default.point_errors_m[-1]
    ahead = run_experiment("Line the cameras")
    epipole = np.linalg.svd(ahead.compute_fundamental_matrix(ahead.last_step))[2][-1]
    assert ahead.cameras[0].contains(epipole[None, :2] / epipole[2]).all()
    minimal = run_experiment("Guess from only eight")
    assert minimal.history[0].error > 2 * default.history[0].error
    assert minimal.history[-1].error > 2 * default.history[-1].error
    assert run_experiment("Remove the noise").point_errors_m[0] < 1e-6


def test_camera_projects_as_opencv():
    run = run_to_end().sim.run
    camera = run.cameras[1]
    rotation_vector, translation = cv2.Rodrigues(camera.rotation)[0], -camera.rotation @ camera.position
    expected = cv2.projectPoints(run.true_points, rotation_vector, translation, camera.intrinsics, None)[0]
    assert camera.project(run.true_points) == pytest.approx(expected[:, 0])


def test_cottage_hides_points_behind_it():
    island, points = Island(), np.array([[1.6, -1.3, 1], [1.6, 0.7, 1], [1.6, 2, 0], [1.6, 0.7, 4.0]])
    is_visible = find_unoccluded(points, np.array([1.6, -8, 1.0]), island.planes, island.starts)
    assert is_visible.tolist() == [True, False, False, True]


def test_clipping_keeps_area_inside_image():
    diamond = np.array([[1.0, -0.5], [2.5, 1], [1, 2.5], [-0.5, 1]])
    clipped = clip_polygons(np.array([diamond, diamond + 9]), 2.0, 2.0)
    assert [cv2.contourArea(polygon.astype(np.float32)) for polygon in clipped] == [3.5, 0]


@pytest.mark.parametrize("image", [0, 1])
def test_epipolar_lines_pass_through_match_under_pointer(image):
    player = run_to_end("noise=0&wrong=0")
    match = get_points(player, "inliers").reshape(2, -1, 2)[:, 17]
    send_pointer(player, "hover", *match[image] + 1e-3)
    assert get_points(player, "probe") == pytest.approx(match)
    for point, (start, end, _) in zip(match, get_points(player, "epipolar_lines").reshape(2, 3, 2), strict=True):
        assert np.linalg.norm(end - start) > 1
        assert np.linalg.det([end - start, point - start]) == pytest.approx(0, abs=1e-4)


def test_dragged_camera_follows_pointer_and_cancel_restores_it():
    player = run_to_end()
    settings, start = player.get_settings(), get_points(player, "handles")[1]
    end = np.add(start, [0.8, 0.3])
    assert send_pointer(player, "down", *start) == "hold"
    send_pointer(player, "move", *end)
    assert get_points(player, "handles")[1] == pytest.approx(end, abs=0.01)
    assert player.get_settings()["second_angle"] > settings["second_angle"] + 10
    assert player.sim.halted == "converged"
    send_pointer(player, "cancel", *start)
    assert player.get_settings() == settings


@pytest.mark.parametrize(
    ("link", "status"),
    [("first_angle=14&first_height=3.2", "no baseline"), ("count=20&first_angle=-166", "too few matches")],
)
def test_impossible_setup_is_reported_and_recovers(link, status):
    player = run_to_end(link)
    assert player.sim.halted == status
    assert "Move" in player.sim.readouts()["message"]
    player.set_settings({"first_angle": -30, "count": 500})
    assert (player.sim.halted, player.sim.readouts()["message"]) == ("converged", "")
