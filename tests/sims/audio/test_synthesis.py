"""The vowel synthesiser has the pitch and the formants that it is given."""

import numpy as np
import pytest

from sims.audio import VOWEL_FORMANTS_HZ, VowelSynthesiser, synthesise_vowel


def compute_spectrum(samples):
    """Return the magnitudes of the last second, at each hertz."""
    return np.abs(np.fft.rfft(samples[-16_000:]))


def find_peaks_hz(samples):
    """Return the peaks of the spectral envelope of a voice whose pitch is 20 Hz."""
    harmonics = compute_spectrum(samples)[::20]
    is_peak = (harmonics[1:-1] > harmonics[:-2]) & (harmonics[1:-1] > harmonics[2:])
    peaks_hz = 20 * (np.flatnonzero(is_peak) + 1)
    return peaks_hz[peaks_hz > 100]


@pytest.mark.parametrize("word", VOWEL_FORMANTS_HZ)
def test_harmonics_peak_at_formants(word):
    peaks_hz = find_peaks_hz(synthesise_vowel(word, 1.5, pitch_hz=20))
    assert peaks_hz[:3] == pytest.approx(VOWEL_FORMANTS_HZ[word], abs=20)


def test_shorter_tract_scales_every_formant():
    samples = VowelSynthesiser().generate_samples([(1, 0, 20, 500, 1500, 2500)], 24_000, tract_cm=12.5)
    assert find_peaks_hz(samples)[:4] == pytest.approx([700, 2100, 3500, 4900], abs=20)


def test_voice_has_no_aliasing_between_harmonics():
    power = compute_spectrum(synthesise_vowel("had", 1.5, pitch_hz=137)) ** 2
    assert power[::137].sum() / power.sum() == pytest.approx(1, abs=1e-6)


def test_output_is_independent_of_chunking_and_depends_on_seed():
    controls = np.linspace((1, 0, 100, 300, 900, 2400), (0, 1, 200, 700, 2000, 2800), 6)
    synthesiser = VowelSynthesiser(seed=3)
    chunks = np.concatenate([synthesiser.generate_samples(part, 100) for part in np.split(controls, [1, 4])])
    np.testing.assert_array_equal(chunks, VowelSynthesiser(seed=3).generate_samples(controls, 100))
    assert not np.array_equal(chunks, VowelSynthesiser(seed=4).generate_samples(controls, 100))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: synthesise_vowel("hide"), "word must be"),
        (lambda: synthesise_vowel("hid", duration_s=0), "duration_s"),
        (lambda: synthesise_vowel("hid", pitch_hz=np.nan), "pitch"),
        (lambda: synthesise_vowel("hid", sample_rate=100), "sample_rate"),
        (lambda: VowelSynthesiser().generate_samples([[1, 0, 100]], 10), "shape"),
        (lambda: VowelSynthesiser().generate_samples([[2, 0, 100, 500, 1500, 2500]], 10), "gains"),
        (lambda: VowelSynthesiser().generate_samples([[1, 0, 100, 500, 1500, 9000]], 10), "below 8000 Hz"),
    ],
)
def test_invalid_argument_is_named(function, message):
    with pytest.raises(ValueError, match=message):
        function()
