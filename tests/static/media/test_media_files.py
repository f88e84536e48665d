"""Picture and sound files, from the browser's decoders to the model, compared with Pillow and known tones."""

import base64
import io
import struct

import numpy as np
import pytest
from axe import find_violations
from media_driver import create_tone, encode_picture, encode_wav, fit_tone, wait_until
from PIL import ExifTags, Image, ImageOps
from playwright.sync_api import expect

from livefig import SAMPLE_PHOTOS

QUADRANT_COLOURS = np.array([[[220, 30, 30], [30, 200, 30]], [[30, 30, 220], [230, 230, 40]]], np.uint8)
QUADRANTS = Image.fromarray(QUADRANT_COLOURS.repeat(16, axis=0).repeat(32, axis=1))
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8))
SEND_FILE = """([type, data]) => {
  const transfer = new DataTransfer(), options = { bubbles: true, cancelable: true };
  transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "a.png", { type: "image/png" }));
  document.querySelector("[data-stage]").dispatchEvent(type === "drop"
    ? new DragEvent(type, { ...options, dataTransfer: transfer })
    : new ClipboardEvent(type, { ...options, clipboardData: transfer }));
}"""


def load_picture(driver, data):
    assert driver.choose_file("Your picture", data) == ""
    return driver.get_picture()


def test_every_exif_orientation_is_applied(driver):
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        data = encode_picture(QUADRANTS, "JPEG", exif=exif, quality=98, subsampling=0)
        expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
        np.testing.assert_allclose(load_picture(driver, data), expected, atol=3, err_msg=f"orientation {orientation}")


@pytest.mark.parametrize(
    ("image", "file_format", "expected"),
    [
        (Image.new("RGBA", (3, 2), (200, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("RGBA", (3, 2), (0, 0, 255, 128)), "PNG", (127, 127, 255)),
        (Image.new("L", (1, 1), 90), "JPEG", (90, 90, 90)),
        (Image.new("I;16", (3, 2), 0x4040), "PNG", (64, 64, 64)),
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("RGB", (8, 8), (10, 120, 240)), "AVIF", (10, 120, 240)),
    ],
)
def test_colour_mode_becomes_rgb_on_white(driver, image, file_format, expected):
    picture = load_picture(driver, encode_picture(image, file_format))
    np.testing.assert_allclose(picture, np.full((image.height, image.width, 3), expected), atol=3)


@pytest.mark.parametrize(("size", "expected_size"), [((4500, 600), (640, 85)), ((2, 9000), (1, 640))])
def test_downscaling_matches_triangle_filter(driver, size, expected_size):
    """Noise has every frequency, so a filter that skips pixels or misplaces a tile differs by tens of levels."""
    image = Image.fromarray(np.random.default_rng(1).integers(0, 256, (*size[::-1], 3), np.uint8))
    expected = np.asarray(image.resize(expected_size, Image.Resampling.BILINEAR))
    np.testing.assert_allclose(load_picture(driver, encode_picture(image, "PNG", compress_level=0)), expected, atol=1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"x,y\n1,2\n", "is not a JPEG, PNG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "cannot read this HEIC"),
        (encode_picture(NOISE, "TIFF"), "cannot read TIFF"),
        (encode_picture(NOISE, "JPEG")[:9000], "JPEG file is damaged"),
        (encode_picture(NOISE, "PNG")[:9000], "PNG file is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 30_000, 20_000), "30000 × 20000 pixels"),
        (b"\xff\xd8\xff\xe1\0\4ab\xff\xc2\0\x11\x08" + struct.pack(">HH", 9000, 12_000), "12000 × 9000 pixels"),
        (encode_picture(Image.new("L", (13, 13)), "PNG"), "13 x 13 pixels is refused"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_cause_and_changes_nothing(driver, data, cause):
    before = driver.hash_frame()
    assert cause in driver.choose_file("Your picture", data)
    assert driver.hash_frame() == before


@pytest.mark.parametrize("event_type", ["drop", "paste"])
def test_dropped_or_pasted_picture_is_drawn_top_row_first(driver, event_type):
    driver.page.evaluate(SEND_FILE, [event_type, base64.b64encode(encode_picture(QUADRANTS, "PNG")).decode()])
    wait_until(driver.page, "livefig.frame().photo.image[0].shape[1] === 64")
    pixels = driver.get_pixels()
    height, width, _ = pixels.shape
    np.testing.assert_allclose(pixels[height // 4 :: height // 2, width // 4 :: width // 2], QUADRANT_COLOURS, atol=1)
    driver.page.get_by_role("button", name="Save", exact=True).click()
    with driver.page.expect_download() as download:
        driver.page.get_by_role("menuitem", name="Save a picture").click()
    saved = Image.open(download.value.path()).convert("RGB")
    assert saved.getpixel((saved.width // 4, saved.height // 4)) == tuple(QUADRANT_COLOURS[0, 0])


def test_sample_survives_reload_and_stays_out_of_link(driver, media_site):
    page = driver.page
    page.get_by_role("button", name="Your picture").click()
    assert find_violations(page, ".livefig") == []
    page.get_by_role("button", name="Cat").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expected = np.asarray(Image.open(SAMPLE_PHOTOS["Cat"]))
    assert np.abs(driver.get_picture() - expected).mean() < 1
    assert "CC0" in (media_site / "licences" / "sample-photos.txt").read_text()
    page.reload()
    assert driver.wait_for_state() == "live"
    assert np.abs(driver.get_picture() - expected).mean() < 1
    assert "state" not in page.url


@pytest.mark.parametrize("sample_rate", [22_050, 96_000])
def test_stereo_file_is_mixed_resampled_and_truncated(driver, sample_rate):
    """The right channel is above the target's Nyquist frequency, and must vanish rather than alias."""
    channels = np.column_stack([create_tone(1000, sample_rate, 3), create_tone(10_500, sample_rate, 3)])
    assert driver.choose_file("Your sound", encode_wav(channels, sample_rate)) == ""
    samples = driver.get_samples()
    amplitude, residual = fit_tone(samples[200:], 1000)
    assert (len(samples), amplitude) == (32_000, pytest.approx(0.25, rel=0.01))
    assert residual < 0.003
    assert driver.notices == ["Only the first 2 s of the sound are used."]


def test_invalid_sound_is_refused(driver):
    assert "not a sound that this browser can read" in driver.choose_file("Your sound", b"text")
    assert "over 10 minutes" in driver.choose_file("Your sound", encode_wav(np.zeros(601 * 3000), 3000))


def test_output_plays_until_pressed_again_or_ended(driver):
    button = driver.page.locator("[data-control=get_sound] button")
    button.click()
    expect(driver.page.locator(".notices")).to_contain_text("Load a sound first.")
    driver.choose_file("Your sound", encode_wav(create_tone(440, 16_000, 2), 16_000))
    for expected_label in ("Stop", "Play sound", "Stop"):
        button.click()
        expect(button).to_have_text(expected_label)
    expect(button).to_have_text("Play sound")
