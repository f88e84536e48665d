"""Synthetic sounds: vowels, a whistle, a hiss, and a tour of them.

A track has a row for each hop: the gains of the vowel, the whistle and the hiss, a pitch ratio, and F1 to F3 in hertz.
"""

from functools import cache, lru_cache

import numpy as np

from sims import chance
from sims.arrays import F32Vector, F64Matrix, F64Vector
from sims.audio.synthesis import REFERENCE_TRACT_CM, VOWEL_FORMANTS_HZ, VowelSynthesiser
from sims.toolkit.layers import smoothstep

from .settings import HOP_LENGTH, SAMPLE_RATE, VOWEL_WORDS, SoundSettings

VOWEL_GAIN, WHISTLE_GAIN, HISS_GAIN, PITCH_RATIO = range(4)
FORMANTS = slice(4, 7)
WHISTLE_PITCH_RATIO, WHISTLE_AMPLITUDE, HISS_AMPLITUDE = 12, 0.1, 0.03
#: Breath under the voice, relative to a whisper, and the amplitude of the background noise.
BREATH_GAIN, BACKGROUND_AMPLITUDE = 0.03, 1e-4
NOISE_HOP_COUNT = 61
#: Each sound of the tour: the sources that it glides through, and the pitch ratios that it passes.
TOUR = [
    (["heed"], [0.95, 1.2, 1.0]),
    (["hod"], [1.15, 1.05, 0.8]),
    (["whistle"], [0.9, 1.12, 0.92, 1.1]),
    (["whod", "hod", "hod", "whod"], [0.85, 1.35, 1.1, 0.8]),
    (["hod", "hod", "heed", "heed"], [1.2, 0.9, 1.0, 1.3]),
    (["whod"], [1.25, 1.0, 0.9]),
    (["hiss"], [1.0]),
    (["heed", "head", "had", "hod", "hawed", "whod"], [1.0, 1.25, 1.1, 0.85]),
]
SOUND_HOP_COUNT, GLIDE_HOP_COUNT, PAUSE_HOP_COUNT, FADE_HOP_COUNT = 34, 7, 7, 4
VOWEL_TABLE_HZ = np.array([*VOWEL_FORMANTS_HZ.values()], float)


def build_track_row(source: str) -> F64Vector:
    """Return the row of a steady `source`. One that is not synthetic is silent."""
    formants_hz = VOWEL_FORMANTS_HZ[VOWEL_WORDS.get(source, "hud")]
    return np.array([source in VOWEL_WORDS, source == "whistle", source == "hiss", 1, *formants_hz], float)


def build_custom_row(f1_hz: float, f2_hz: float) -> F64Vector:
    """Return the row of any vowel. Its F3 is interpolated between the tabulated ones by inverse distance."""
    weights = 1 / (1e-9 + (np.log(VOWEL_TABLE_HZ[:, :2] / (f1_hz, f2_hz)) ** 2).sum(axis=1)) ** 2
    f3_hz = max(f2_hz + 300, (weights * VOWEL_TABLE_HZ[:, 2]).sum() / weights.sum())
    return np.array([1, 0, 0, 1, f1_hz, f2_hz, f3_hz], float)


def _interpolate_keyframes(keyframes: np.ndarray, row_count: int) -> F64Matrix:
    positions = np.linspace(0, len(keyframes) - 1, row_count)
    indices = positions.astype(int)
    first, second = keyframes[indices], keyframes[np.minimum(indices + 1, len(keyframes) - 1)]
    return np.asarray(first + smoothstep(positions - indices)[:, None] * (second - first))


@cache
def build_tour_track() -> F64Matrix:
    parts = []
    for sources, pitch_ratios in TOUR:
        hops = np.arange(SOUND_HOP_COUNT + GLIDE_HOP_COUNT * (len(sources) - 1) + PAUSE_HOP_COUNT)
        track = _interpolate_keyframes(np.array([*map(build_track_row, sources)]), len(hops))
        track[:, PITCH_RATIO] = _interpolate_keyframes(np.array(pitch_ratios)[:, None], len(hops))[:, 0]
        envelope = np.clip(np.minimum(hops, hops[::-1] - PAUSE_HOP_COUNT) / FADE_HOP_COUNT, 0, 1)
        track[:, :PITCH_RATIO] *= smoothstep(envelope)[:, None]
        parts.append(track)
    return np.concatenate(parts)


def build_track(settings: SoundSettings, first_hop: int, hop_count: int) -> F64Matrix:
    """Return `hop_count` rows of the selected source, from `first_hop`."""
    hops, source = np.arange(first_hop, first_hop + hop_count), settings.source
    if source == "tour":
        track = build_tour_track().take(hops, axis=0, mode="wrap")
    else:
        row = build_custom_row(settings.f1, settings.f2) if source == "custom" else build_track_row(source)
        track = row[None].repeat(hop_count, axis=0)
        # A vibrato of 1.2% at 5 Hz.
        track[:, PITCH_RATIO] += 0.012 * np.sin(0.5 * hops)
    return track


class Voice:
    """Converts successive tracks to one continuous signal."""

    def __init__(self, seed: int) -> None:
        self._synthesiser = VowelSynthesiser(SAMPLE_RATE, seed)
        self._white_noise, self._hiss = _generate_noise(seed)
        self._whistle_phase_rad, self._hop_count = 0.0, 0
        self._last_row: F64Matrix | None = None

    def generate_samples(
        self, track: F64Matrix, pitch_hz: float, is_whisper: bool = False, tract_cm: float = REFERENCE_TRACT_CM
    ) -> F32Vector:
        """Return HOP_LENGTH samples for each row of `track`."""
        gains = (0, 1) if is_whisper else (1, BREATH_GAIN)
        controls = track[:, [VOWEL_GAIN, VOWEL_GAIN, 3, 4, 5, 6]] * (*gains, pitch_hz, 1, 1, 1)
        samples = self._synthesiser.generate_samples(controls, HOP_LENGTH, tract_cm)
        hops = np.arange(self._hop_count, self._hop_count + len(track))
        samples += BACKGROUND_AMPLITUDE * self._white_noise.take(hops, axis=0, mode="wrap").ravel()
        rows = np.concatenate([track[:1] if self._last_row is None else self._last_row, track])
        self._last_row, self._hop_count = track[-1:], self._hop_count + len(track)
        if rows[:, WHISTLE_GAIN:PITCH_RATIO].any():
            positions = np.arange(1, len(samples) + 1) / HOP_LENGTH
            whistle, hiss, ratio = (np.interp(positions, np.arange(len(rows)), row) for row in rows.T[1:4])
            step_rad = 2 * np.pi * WHISTLE_PITCH_RATIO * pitch_hz / SAMPLE_RATE
            phases_rad = self._whistle_phase_rad + step_rad * ratio.cumsum()
            self._whistle_phase_rad = phases_rad[-1] % (2 * np.pi)
            samples += WHISTLE_AMPLITUDE * whistle * np.sin(phases_rad)
            samples += HISS_AMPLITUDE * hiss * self._hiss.take(hops, axis=0, mode="wrap").ravel()
        return samples


@lru_cache(maxsize=2)
def _generate_noise(seed: int) -> tuple[F64Matrix, F64Matrix]:
    """Return white noise and its second difference, which is mostly above 4 kHz, with a row for each hop."""
    white = 2 * chance.uniform(seed, NOISE_HOP_COUNT, HOP_LENGTH) - 1
    return white, np.roll(white, 1) - 2 * white + np.roll(white, -1)
