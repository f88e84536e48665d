"""`track_points` against known shifts and OpenCV."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from livefig import SAMPLE_PHOTOS
from sims.vision import track_points

POINTS = np.random.default_rng(1).uniform(30, 98, (20, 2))
Y, X = np.mgrid[:160, :160]


def create_texture(sigma, seed=0):
    texture = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(160, 160)), sigma, mode="wrap")
    return (texture - texture.min()) / np.ptp(texture)


def create_pair(texture, shift, size=128):
    """Return two crops of `texture`. The second is shifted by (x, y), with band-limited interpolation."""
    shifted = np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(texture), shift[::-1])).real
    return [image[16 : 16 + size, 16 : 16 + size] for image in (texture, shifted)]


def compute_errors(images, points, shift, **options):
    return np.hypot(*(track_points(*images, points, **options) - points - shift).T)


TEXTURES = {
    "white noise": create_texture(0),
    "fine": create_texture(0.7),
    "smooth": create_texture(6),
    "high-pass": create_texture(0) - ndimage.gaussian_filter(create_texture(0), 1.2),
    "photograph": np.array(Image.open(SAMPLE_PHOTOS["Cat"]).convert("L"))[80:240, 120:280] / 255,
}


@pytest.mark.parametrize("name", TEXTURES)
@settings(max_examples=8, deadline=None)
@given(shift=st.tuples(st.floats(-10, 10), st.floats(-10, 10)))
def test_error_is_below_tenth_of_pixel_up_to_border(name, shift):
    points = np.vstack([POINTS, [[0, 0], [127, 0], [0, 127], [127, 127], [64, 1]]])
    assert compute_errors(create_pair(TEXTURES[name], shift), points, shift).max() < 0.1


@pytest.mark.parametrize(
    "convert",
    [
        lambda image: (255 * image).round().clip(0, 255).astype(np.uint8),
        lambda image: (60_000 * image - 30_000).astype(np.int32),
        lambda image: (1e6 * image).astype(np.int64) + 10**15,
        lambda image: image.astype(np.float16),
        lambda image: image * 1e-200,
        lambda image: image * 1e300,
        lambda image: image + 1e9,
        lambda image: np.repeat(image, 2, axis=1)[:, ::2],
        np.asfortranarray,
        np.ndarray.tolist,
    ],
)
def test_accepts_any_dtype_scale_and_layout(convert):
    images = [convert(image) for image in create_pair(create_texture(2), (7.3, -6.6))]
    np.testing.assert_allclose(track_points(*images, POINTS.tolist()), POINTS + np.array([7.3, -6.6]), atol=0.05)


@pytest.mark.parametrize(("size", "shift"), [(16, (1.5, -0.5)), (24, (-9.6, 2.2)), (32, (7.1, 7.0))])
def test_tracks_in_small_image(size, shift):
    points = np.array([[size / 2, size / 2], [1, size - 2]])
    assert compute_errors(create_pair(create_texture(1.5), shift, size), points, shift).max() < 0.1


def test_pyramid_finds_shift_beyond_max_shift():
    assert compute_errors(create_pair(create_texture(6), (9.4, -7.2)), POINTS, (9.4, -7.2), max_shift=0).max() < 0.1


def test_brightness_offset_has_no_effect():
    first, second = create_pair(create_texture(3), (4.2, 1.7))
    assert compute_errors((first, second + 0.3), POINTS, (4.2, 1.7)).max() < 0.02


def test_matches_opencv():
    images = [(255 * image).round().astype(np.uint8) for image in create_pair(create_texture(3), (3.4, -2.7))]
    expected, status, _ = cv2.calcOpticalFlowPyrLK(*images, POINTS.astype(np.float32), None)
    assert status.all()
    np.testing.assert_allclose(track_points(*images, POINTS), expected, atol=0.05)


@pytest.mark.parametrize(
    "images",
    [
        pytest.param(create_pair(np.sin(np.pi * (X + 2 * Y) / 20), (3, 1)), id="stripes"),
        pytest.param(create_pair(np.sin(np.pi * X / 4) * np.sin(np.pi * Y / 4), (6.5, 1)), id="periodic"),
        pytest.param([X + 2.0 * Y, X + 2.0 * Y - 3], id="ramp"),
        pytest.param([create_texture(0), create_texture(0, seed=1)], id="unrelated noise"),
        pytest.param([create_texture(8), create_texture(8, seed=1)], id="unrelated smooth"),
    ],
)
def test_untrackable_points_are_nan(images):
    assert np.isnan(track_points(*images, POINTS)).all()


@pytest.mark.parametrize("is_occluded", [False, True])
def test_only_flat_or_occluded_point_is_nan(is_occluded):
    texture = create_texture(2)
    if not is_occluded:
        texture[60:100, 60:100] = 0.5
    first, second = texture[16:144, 16:144], texture[13:141, 11:139].copy()
    if is_occluded:
        second[55:79, 57:81] = create_texture(2, seed=1)[:24, :24]
    np.testing.assert_allclose(track_points(first, second, [[64, 64], [20, 20]]), [[np.nan] * 2, [25, 23]], atol=0.02)


def test_no_points_give_empty_result():
    assert track_points(TEXTURES["fine"], TEXTURES["fine"], []).shape == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"previous_image": np.ones((160, 160, 3))}, "previous_image must be a 2-D array"),
        ({"previous_image": [[1, 2], [3]]}, "previous_image must be a 2-D array"),
        ({"next_image": np.eye(8)}, "next_image must be at least 16 x 16"),
        ({"next_image": np.eye(40)}, "same shape"),
        ({"next_image": np.where(X == 3, np.nan, Y)}, "next_image must be finite"),
        ({"next_image": X * 1j}, "next_image must hold real numbers"),
        ({"previous_image": np.zeros((160, 160), np.uint8)}, "previous_image is constant"),
        ({"points": [1, 2, 3]}, "points must have shape"),
        ({"points": [[np.nan, 2]]}, "points must be finite"),
        ({"points": [[5, 5], [200, 2]]}, r"points\[1\] is outside"),
        ({"window_size": 3}, "window_size"),
        ({"max_shift": 2.5}, "max_shift"),
    ],
)
def test_invalid_argument_is_named(arguments, message):
    defaults = {"previous_image": TEXTURES["fine"], "next_image": TEXTURES["fine"], "points": POINTS}
    with pytest.raises(ValueError, match=message):
        track_points(**defaults | arguments)
