"""The spectrum, the mel filters and the MFCCs, against librosa and NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference_data import load_reference

from sims.audio import MelAnalyser, build_mel_filters, compute_mfcc, hz_to_mel, mel_to_hz

REFERENCE = load_reference("sound")
SAMPLES = np.array(REFERENCE["pcm"]) / 32_768


@pytest.mark.parametrize("case", REFERENCE["cases"])
def test_filters_match_librosa(case):
    options = case["options"]
    filters = build_mel_filters(case["sample_rate"], options["fft_size"], options["filter_count"], options["htk"])
    assert (filters > 1e-12).argmax(axis=1).tolist() == case["first_bins"]
    for row, expected in zip(filters[:: 1 + len(filters) // 30], case["weights"], strict=True):
        assert_allclose(row[row > 1e-12], expected, rtol=1e-6)


@pytest.mark.parametrize("case", REFERENCE["cases"])
def test_mfcc_matches_librosa(case):
    sample_rate, hop_length, options = case["sample_rate"], case["hop_length"], case["options"]
    assert_allclose(compute_mfcc(SAMPLES, sample_rate, hop_length, **options), case["mfcc"], rtol=0, atol=1e-3)
    mel_db = MelAnalyser(sample_rate, **options).analyse_samples(SAMPLES, hop_length).mel_db
    assert_allclose(mel_db[0], case["first_mel_db"], rtol=0, atol=1e-3)


@given(exponent=st.integers(2, 12), frame_count=st.integers(1, 9), hop_length=st.integers(1, 700))
def test_power_matches_numpy_fft(exponent, frame_count, hop_length):
    size = 2**exponent
    samples = np.random.default_rng(hop_length).normal(size=size + frame_count * hop_length - 1)
    frames = np.lib.stride_tricks.sliding_window_view(samples, size)[::hop_length]
    expected = np.abs(np.fft.rfft(frames * np.hanning(size + 1)[:-1])) ** 2
    power = MelAnalyser(16_000, size, 1, 1).analyse_samples(samples, hop_length).power
    assert len(power) == frame_count
    assert_allclose(power, expected, rtol=0, atol=2e-6 * expected.max())


def test_frame_is_independent_of_its_lane_and_of_other_frames():
    mfcc = compute_mfcc(SAMPLES, 16_000, 100, range_db=30)
    for index in range(len(mfcc)):
        assert_array_equal(compute_mfcc(SAMPLES[100 * index :][:512], 16_000, range_db=30)[0], mfcc[index])


def test_gain_changes_only_zeroth_coefficient():
    difference = compute_mfcc(10 * SAMPLES, 16_000) - compute_mfcc(SAMPLES, 16_000)
    assert_allclose(difference[:, 0], 20 * 40**0.5, atol=1e-3)
    assert_allclose(difference[:, 1:], 0, atol=1e-3)


def test_range_limits_levels_and_all_coefficients_restore_them():
    analyser = MelAnalyser(16_000, filter_count=20, coefficient_count=20, range_db=25)
    _, mel_db, mfcc = analyser.analyse_samples(SAMPLES, 256)
    assert_allclose(np.ptp(mel_db, axis=1), 25, atol=1e-3)
    assert_allclose(mfcc @ analyser.dct, mel_db, atol=1e-3)


def test_digital_silence_has_finite_levels():
    assert_allclose(MelAnalyser(16_000).analyse_samples(np.zeros(512), 1).mel_db, -100, atol=1e-4)


@pytest.mark.parametrize(("htk", "expected_mel"), [(False, 15), (True, 1000)])
def test_mel_scale_has_known_value_and_inverts(htk, expected_mel):
    assert hz_to_mel(1000, htk) == pytest.approx(expected_mel, rel=1e-4)
    frequencies_hz = np.linspace(0, 20_000, 41)
    assert_allclose(mel_to_hz(hz_to_mel(frequencies_hz, htk), htk), frequencies_hz, atol=1e-8)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"samples": np.zeros((2, 600))}, "1-D"),
        ({"samples": np.zeros(600, complex)}, "real numbers"),
        ({"samples": np.zeros(511)}, "at least fft_size=512"),
        ({"samples": []}, "got 0"),
        ({"samples": np.full(600, np.nan)}, "finite"),
        ({"samples": np.full(600, 1e30)}, "magnitude"),
        ({"sample_rate": 0}, "sample_rate"),
        ({"hop_length": 0}, "hop_length"),
        ({"fft_size": 400}, "power of two"),
        ({"filter_count": 400}, "covers no bin"),
        ({"coefficient_count": 41}, "coefficient_count"),
        ({"range_db": 0}, "range_db"),
    ],
)
def test_invalid_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        compute_mfcc(**{"samples": SAMPLES, "sample_rate": 16_000} | arguments)
