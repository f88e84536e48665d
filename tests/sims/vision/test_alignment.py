"""Template alignment against known warps and OpenCV."""

import cv2
import numpy as np
import pytest

from sims.vision.alignment import Pyramid, Template

IMAGE = 0.5 + 3 * cv2.GaussianBlur(np.random.default_rng(0).normal(size=(160, 200)).astype(np.float32), (0, 0), 5)
AFFINE = np.array([[1.03, 0.06, -3.0], [-0.05, 0.97, 4.0]])
CORNERS = np.array([[-32, 32, 32, -32], [-24, -24, 24, 24], [1, 1, 1, 1]])


def align_template(image, matrix, method):
    template = Template(Pyramid(image), (99.5, 79.5), 64, 48)
    moved = 0.7 * cv2.warpAffine(image, matrix, (200, 160), flags=cv2.INTER_CUBIC) + 0.1
    return template.align(Pyramid(moved), template.initial_warp, method), matrix @ template.initial_warp, moved


@pytest.mark.parametrize(
    ("method", "matrix"), [("translation", [[1, 0, 8.4], [0, 1, -5.7]]), ("affine", AFFINE), ("inverse", AFFINE)]
)
def test_recovers_warp_despite_exposure_change(method, matrix):
    alignment, expected, _ = align_template(IMAGE, np.array(matrix), method)
    np.testing.assert_allclose(alignment.warps[-1][:2] @ CORNERS, expected @ CORNERS, atol=0.05)
    assert alignment.errors[-1] < 0.05 * alignment.errors[0]


def test_matches_opencv_ecc():
    alignment, _, moved = align_template(IMAGE, AFFINE, "inverse")
    initial = np.array([[1, 0, 72], [0, 1, 54]], np.float32)
    _, warp = cv2.findTransformECC(IMAGE[56:104, 68:132], moved, initial, cv2.MOTION_AFFINE, (3, 50, 1e-7), None, 1)
    expected = warp @ (CORNERS + np.array([[31.5], [23.5], [0]]))
    np.testing.assert_allclose(alignment.warps[-1][:2] @ CORNERS, expected, atol=0.05)


@pytest.mark.parametrize("method", ["translation", "affine", "inverse"])
def test_stripes_give_normal_flow(method):
    stripes = 0.5 + 0.4 * np.sin(np.indices((160, 200)).sum(axis=0, dtype=np.float32) / 8)
    alignment, _, _ = align_template(stripes, np.array([[1.0, 0, 4], [0, 1, 0]]), method)
    np.testing.assert_allclose(alignment.warps[-1][:2, 2], [101.5, 81.5], atol=0.05)
