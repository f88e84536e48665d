"""The geometry of two views, against OpenCV."""

import cv2
import numpy as np
import pytest
from two_views import INTRINSICS, generate_views

from sims.vision import Pose, recover_pose, triangulate_points
from sims.vision.epipolar import compute_sampson_errors, fit_fundamental_matrix


def fit_all(views):
    return fit_fundamental_matrix(views.first, views.second, np.arange(len(views.first)))


@pytest.mark.parametrize("seed", range(5))
def test_eight_point_and_sampson_errors_match_opencv(seed):
    views = generate_views(seed, 40, 1)
    matrix, expected = fit_all(views), cv2.findFundamentalMat(views.first, views.second, cv2.FM_8POINT)[0]
    # OpenCV rounds the points to float32.
    assert matrix / matrix[2, 2] == pytest.approx(expected, rel=1e-3)
    pairs = np.insert(np.stack(views[:2], axis=1), 2, 1, axis=2)
    distances = [cv2.sampsonDistance(first, second, matrix) for first, second in pairs]
    assert compute_sampson_errors(matrix, views.first, views.second) == pytest.approx(distances)


@pytest.mark.parametrize("seed", range(10))
def test_pose_matches_opencv(seed):
    views = generate_views(seed, 100, 1)
    matrix = fit_all(views)
    _, rotation, translation, _ = cv2.recoverPose(INTRINSICS.T @ matrix @ INTRINSICS, *views[:2], INTRINSICS)
    pose = recover_pose(matrix, INTRINSICS, views.first, views.second)
    assert pose.matrix == pytest.approx(np.hstack([rotation, translation]), abs=1e-9)


def test_triangulation_is_exact_and_near_opencv_with_noise():
    views = generate_views(0, 100, 0.5)
    cameras = INTRINSICS @ np.eye(3, 4), INTRINSICS @ Pose(views.rotation, views.translation).matrix
    assert triangulate_points(*cameras, *views.exact) == pytest.approx(views.points, abs=1e-9)
    expected = cv2.triangulatePoints(*cameras, views.first.T, views.second.T)
    assert triangulate_points(*cameras, *views[:2]) == pytest.approx((expected[:3] / expected[3]).T, abs=1e-3)


def test_invalid_geometry_names_cause():
    first, second = generate_views(0, 10)[:2]
    with pytest.raises(ValueError, match="no baseline"):
        triangulate_points(np.eye(3, 4), INTRINSICS @ np.eye(3, 4), first, second)
    with pytest.raises(ValueError, match="second_camera is degenerate"):
        triangulate_points(np.eye(3, 4), np.ones((3, 4)), first, second)
    with pytest.raises(ValueError, match="first_camera must have shape"):
        triangulate_points(np.eye(3), np.eye(3, 4), first, second)
    with pytest.raises(ValueError, match="rank"):
        recover_pose(np.ones((3, 3)), INTRINSICS, first, second)
    with pytest.raises(ValueError, match="intrinsics"):
        recover_pose(np.eye(3), INTRINSICS.T, first, second)
