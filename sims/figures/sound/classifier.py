"""The examples that the reader teaches, and nearest-neighbour classification of frames by their MFCCs."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sims import chance
from sims.arrays import F32Matrix, F64Matrix, I32Matrix
from sims.audio import MelAnalyser
from sims.learning.linalg import svd
from sims.learning.neighbours import find_neighbours
from sims.toolkit.stored_work import Part

from .settings import CLASS_NAMES, FFT_SIZE, HOP_LENGTH, SAMPLE_RATE, SoundSettings
from .voice import FORMANTS, PITCH_RATIO, Voice, build_track_row

#: The labels that follow those of the classes.
UNKNOWN, SILENT = len(CLASS_NAMES), len(CLASS_NAMES) + 1
#: An example is about a second of sound. One that is cut short is kept if it has MIN_EXAMPLE_FRAMES.
EXAMPLE_FRAMES, MIN_EXAMPLE_FRAMES, MAX_EXAMPLES_PER_CLASS = 64, 16, 5
#: Frames at the start of a sound are not taught, which leaves out the click of a mouse.
ONSET_FRAMES = 3
#: {source: its name in the figure}, for each class until the reader teaches one.
BUILT_IN_SOUNDS = {"heed": "ee", "hod": "ah", "whod": "oo", "whistle": "whistle"}
#: Filters further than this below a frame's largest are raised, so that background noise has less effect.
RANGE_DB = 55


class Example(NamedTuple):
    #: An index into CLASS_NAMES.
    label: int
    #: A row of FFT_SIZE samples for each frame. Features are recomputed from these when the settings change.
    frames: F32Matrix
    #: `frames`, encoded once for storage. A built-in example has none.
    part: Part | None = None


class Recorder:
    """Collects the frames of one example."""

    def __init__(self, label: int) -> None:
        self.label, self._audible_run_length = label, 0
        self.frames: list[np.ndarray] = []

    def add_frame(self, frame: np.ndarray, is_audible: bool) -> None:
        self._audible_run_length = self._audible_run_length + 1 if is_audible else 0
        if self._audible_run_length > ONSET_FRAMES and len(self.frames) < EXAMPLE_FRAMES:
            self.frames.append(frame)


def split_frames(samples: np.ndarray) -> F32Matrix:
    """Return a view of `samples` with a row for each whole frame."""
    return sliding_window_view(samples, FFT_SIZE)[::HOP_LENGTH]


@cache
def build_default_examples() -> tuple[Example, ...]:
    """Synthesise each of BUILT_IN_SOUNDS with a rising pitch, and formants that drift by up to 7%."""
    examples, t = [], np.linspace(0, 1, EXAMPLE_FRAMES + 1)
    for label, source in enumerate(BUILT_IN_SOUNDS):
        track = build_track_row(source)[None].repeat(len(t), axis=0)
        track[:, PITCH_RATIO] = 0.85 + 0.3 * t if source == "whistle" else 0.75 + 0.65 * t
        track[:, FORMANTS] *= 1 + 0.07 * np.sin(t[:, None] * (19, 30, 11) + 6 * chance.uniform(label, 1, 3))
        examples.append(Example(label, split_frames(Voice(0).generate_samples(track, 130))))
    return tuple(examples)


class Classifier:
    """k-nearest neighbours, in which a neighbour beyond the `tolerance` setting votes for UNKNOWN."""

    def __init__(self, settings: SoundSettings, examples: tuple[Example, ...]) -> None:
        self.is_built_in, examples = not examples, examples or build_default_examples()
        coefficient_count = min(settings.coefficients + 1, settings.filters)
        self.analyser = MelAnalyser(SAMPLE_RATE, FFT_SIZE, settings.filters, coefficient_count, True, RANGE_DB)
        frames = np.concatenate([example.frames for example in examples])
        self.features = self.compute_features(
            self.analyser.analyse_samples(frames.ravel(), FFT_SIZE, keep_power=False).mfcc
        )
        self.labels = np.concatenate([np.full(len(frames), label, np.int32) for label, frames, _ in examples])
        self.neighbour_count, self._tolerance_db = min(settings.neighbours, len(frames)), settings.tolerance
        self._mean = self.features.mean(axis=0)
        axes = svd(self.features - self._mean)[2][:2]
        # The sign of a singular vector is arbitrary, and would otherwise flip the map at random.
        self._axes = (axes * np.where(axes[:, :2].sum(axis=1, keepdims=True) < 0, -1, 1)).T

    def compute_features(self, mfcc: F32Matrix) -> F64Matrix:
        """Drop the loudness c₀, and scale so that a distance is an RMS difference of smoothed spectra in decibels."""
        return mfcc[:, 1:].astype(np.float64) / len(self.analyser.filters) ** 0.5

    def project(self, features: F64Matrix) -> F64Matrix:
        """Return the coordinates of `features` on the first two principal axes of the examples."""
        return np.asarray((features - self._mean) @ self._axes)

    def count_votes(self, features: F64Matrix) -> tuple[F64Matrix, I32Matrix]:
        """Return, for each row of `features`, the fraction of the votes for each label, and its neighbours."""
        neighbours = find_neighbours(self.features, features, self.neighbour_count)
        squared_distances = ((self.features[neighbours] - features[:, None]) ** 2).sum(axis=2)
        labels = np.where(squared_distances <= self._tolerance_db**2, self.labels[neighbours], UNKNOWN)
        return (labels[:, :, None] == np.arange(UNKNOWN + 1)).sum(axis=1) / neighbours.shape[1], neighbours
