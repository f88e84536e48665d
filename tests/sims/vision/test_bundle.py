"""Bundle adjustment, against SciPy's `least_squares` on another parametrisation of the same problem."""

import numpy as np
import pytest
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation
from two_views import INTRINSICS, generate_views, project

from sims.vision import Pose, adjust_bundle


def perturb_pose(views):
    return Pose(Rotation.from_rotvec([0.02, -0.01, 0.02]).as_matrix() @ views.rotation, views.translation + 0.05)


@pytest.mark.parametrize("seed", range(3))
def test_minimum_matches_scipy(seed):
    views = generate_views(seed, 25, 1)

    def compute_residuals(values):
        points = values[6:].reshape(-1, 3)
        moved = Rotation.from_rotvec(values[:3]).apply(points) + values[3:6]
        pixels = np.array([project(points), project(moved)]) - views[:2]
        return np.append(pixels, values[3:6] @ values[3:6] - 1)

    rotation_vector = Rotation.from_matrix(views.rotation).as_rotvec()
    start = np.concatenate([rotation_vector, views.translation / 1.5, views.points.ravel() / 1.5])
    expected = least_squares(compute_residuals, start, method="lm", xtol=1e-14, ftol=1e-14)
    history = adjust_bundle(perturb_pose(views), INTRINSICS, views.first, views.second, tolerance=1e-14)
    errors = [bundle.error for bundle in history]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] == pytest.approx(np.sqrt(expected.cost / 25), rel=1e-9)
    assert history[-1].pose.rotation == pytest.approx(Rotation.from_rotvec(expected.x[:3]).as_matrix(), abs=1e-6)
    assert history[-1].points.ravel() == pytest.approx(expected.x[6:], abs=1e-4)


@pytest.mark.parametrize("max_iterations", [0, 1, 16, 18])
def test_iteration_limit_truncates_history(max_iterations):
    views = generate_views(4, 50, 1)
    arguments = perturb_pose(views), INTRINSICS, views.first, views.second
    expected = [bundle.error for bundle in adjust_bundle(*arguments, damping=9e5)]
    actual = [bundle.error for bundle in adjust_bundle(*arguments, damping=9e5, max_iterations=max_iterations)]
    assert actual == expected[: max_iterations + 1]
    assert len(set(actual)) == max_iterations + 1


def test_exact_matches_recover_scene():
    views = generate_views(4, 50)
    result = adjust_bundle(perturb_pose(views), INTRINSICS, views.first, views.second)[-1]
    assert result.error < 1e-9
    assert 1.5 * result.points == pytest.approx(views.points, abs=1e-8)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pose": Pose(np.eye(3), np.zeros(3))}, "no baseline"),
        ({"pose": Pose(-np.eye(3), np.ones(3))}, "determinant 1"),
        ({"first_points": np.ones((9, 2))}, "mismatched"),
        ({"first_points": np.ones((4, 2)), "second_points": np.ones((4, 2))}, "too few"),
        ({"max_iterations": -1}, "max_iterations"),
        ({"damping": 0}, "damping"),
    ],
)
def test_invalid_input_names_cause(changes, message):
    views = generate_views(0, 10)
    arguments = {"pose": perturb_pose(views), "first_points": views.first, "second_points": views.second}
    with pytest.raises(ValueError, match=message):
        adjust_bundle(intrinsics=INTRINSICS, **arguments | changes)
