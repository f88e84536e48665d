"""Drives the picture and sound controls of tests/sites/media, and encodes files for them."""

import base64
import io
import wave

import numpy as np
from page_driver import PageDriver
from playwright.sync_api import expect

#: Records every track in `tracks`. A test may set `interceptRequest` to delay or refuse a request.
TRACK_DEVICES_SCRIPT = """
window.tracks = [];
if (navigator.mediaDevices) {
  const request = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    await window.interceptRequest?.();
    const stream = await request(constraints);
    tracks.push(...stream.getTracks());
    return stream;
  };
}
"""
COUNT_LIVE_TRACKS = "tracks.filter((track) => track.readyState === 'live').length"
ENCODE_BASE64 = (
    "(array) => btoa(Array.from(new Uint8Array(array.slice().buffer), (b) => String.fromCharCode(b)).join(''))"
)


class MediaDriver(PageDriver):
    def __init__(self, browser, **options):
        super().__init__(browser, **options)
        self.context.add_init_script(TRACK_DEVICES_SCRIPT)

    def choose_file(self, label, data):
        """Give `data` to the input with this `label`, and return its refusal, which is empty if it was accepted."""
        self.page.get_by_role("button", name=label).click()
        dialog = self.page.locator(f"dialog[aria-label='{label}']")
        dialog.locator("input").set_input_files({"name": "file", "mimeType": "", "buffer": data})
        expect(dialog.locator(".progress")).to_have_attribute("hidden", "")
        refusal = dialog.locator(".refusal").text_content()
        dialog.evaluate("(dialog) => dialog.close()")
        return refusal

    def get_picture(self):
        shape, data = self.page.evaluate(
            f"() => {{ const [image] = livefig.frame().photo.image; return [image.shape, ({ENCODE_BASE64})(image)]; }}"
        )
        return np.frombuffer(base64.b64decode(data), np.uint8).reshape(shape).astype(int)

    def get_samples(self):
        data = self.page.evaluate(f"async () => ({ENCODE_BASE64})((await livefig.call('get_sound')).samples)")
        return np.frombuffer(base64.b64decode(data), np.float32)


def start_device(frame, label="Camera"):
    """Press a device's button in a page or a frame, and wait until the model has had more input."""
    name = "frame_count" if label == "Camera" else "sample_count"
    frame.get_by_role("button", name=label, exact=True).click()
    frame.locator(".device-badge[data-active]", has_text=label).wait_for()
    count = frame.evaluate(f"livefig.readouts.{name}")
    wait_until(frame, f"livefig.readouts.{name} > {count} + 1")


def wait_until(frame, expression):
    """As `wait_for_function`, whose `eval` a Content-Security-Policy blocks."""
    assert frame.evaluate(
        f"""async () => {{
          for (let n = 0; n < 1000 && !({expression}); n++) await new Promise((done) => setTimeout(done, 20));
          return Boolean({expression});
        }}"""
    ), expression


def encode_picture(image, file_format, **options):
    stream = io.BytesIO()
    image.save(stream, file_format, **options)
    return stream.getvalue()


def create_tone(frequency_hz, sample_rate, duration_s, amplitude=0.5):
    return amplitude * np.sin(2 * np.pi * frequency_hz * np.arange(round(duration_s * sample_rate)) / sample_rate)


def fit_tone(samples, frequency_hz, sample_rate=16_000):
    """Return the amplitude of the best sinusoid of this frequency, and the root mean square of the residual."""
    phase = 2 * np.pi * frequency_hz * np.arange(len(samples)) / sample_rate
    basis = np.column_stack([np.sin(phase), np.cos(phase)])
    coefficients = np.linalg.lstsq(basis, samples)[0]
    return np.hypot(*coefficients), np.sqrt(np.mean((samples - basis @ coefficients) ** 2))


def encode_wav(samples, sample_rate):
    """Encode `samples`, of shape (count,) or (count, channel_count), as 16-bit PCM."""
    stream = io.BytesIO()
    with wave.open(stream, "wb") as writer:
        writer.setparams((samples.shape[1] if samples.ndim > 1 else 1, 2, sample_rate, 0, "NONE", ""))
        writer.writeframes(np.round(32767 * samples).astype("<i2").tobytes())
    return stream.getvalue()
