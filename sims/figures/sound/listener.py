"""Cuts a stream of samples into frames, classifies them, and keeps the last three seconds."""

import math
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F32Vector, F64Matrix, F64Vector, I32Matrix, I32Vector

from .classifier import SILENT, UNKNOWN, Classifier, Recorder
from .settings import FFT_SIZE, HOP_LENGTH

HISTORY_FRAMES = 188
#: A guess pools the votes of this many frames.
POOLED_FRAMES = 5
#: The power of a full-scale sine in its bin, under a Hann window.
FULL_SCALE_DB = 20 * math.log10(FFT_SIZE / 4)


class Frames(NamedTuple):
    """The result of each stage of the analysis, with a row for each frame."""

    level_db: F64Vector
    spectrum_db: F32Matrix
    mel_db: F32Matrix
    mfcc: F32Matrix
    features: F64Matrix
    #: Indices of the classifier's examples, and the fraction of them that vote for each label. Both are 0 in silence.
    neighbours: I32Matrix
    votes: F64Matrix


class Inspection(NamedTuple):
    """One row of Frames, with its samples and its guess."""

    samples: F32Vector
    level_db: float
    spectrum_db: F32Vector
    mel_db: F32Vector
    mfcc: F32Vector
    features: F64Vector
    neighbours: I32Vector
    votes: F64Vector
    guess: int


def measure_levels_db(samples: F32Vector) -> F64Vector:
    """Return each frame's RMS in dBFS, without its mean: a constant offset is inaudible. A frame is two hops."""
    hops = samples.reshape(-1, HOP_LENGTH).astype(np.float64)
    sums, squares = hops.sum(axis=1), (hops * hops).sum(axis=1)
    variances = (squares[1:] + squares[:-1]) / FFT_SIZE - ((sums[1:] + sums[:-1]) / FFT_SIZE) ** 2
    return np.asarray(10 * np.log10(np.maximum(variances, 1e-12)))


def _append_rows(history: Any, rows: Any) -> np.ndarray:
    return np.concatenate([history[len(rows) :], rows[-len(history) :]])


class Listener:
    """The rows of `history` and `guesses` are oldest first. Frame i starts at sample i × HOP_LENGTH."""

    def __init__(self, classifier: Classifier, silence_db: float) -> None:
        self.classifier, self.silence_db = classifier, silence_db
        self.samples = np.zeros((HISTORY_FRAMES + 1) * HOP_LENGTH, np.float32)
        silence = self.analyse_samples(self.samples[:FFT_SIZE])
        columns: list[np.ndarray] = [rows.repeat(HISTORY_FRAMES, axis=0) for rows in silence]
        self.history = Frames(*columns)
        self.pooled_votes, self.guesses = self.history.votes, np.full(HISTORY_FRAMES, SILENT)
        self.frame_count = 0
        self._pending = np.zeros(0, np.float32)

    def analyse_samples(self, samples: F32Vector) -> Frames:
        """Analyse each frame of `samples`, a whole number of hops, and count the votes for those that are audible."""
        classifier, level_db = self.classifier, measure_levels_db(samples)
        power, mel_db, mfcc = classifier.analyser.analyse_samples(samples, HOP_LENGTH)
        spectrum_db = 10 * np.log10(power + 1e-12) - FULL_SCALE_DB
        features, is_audible = classifier.compute_features(mfcc), level_db >= self.silence_db
        votes, neighbours = (
            np.zeros((len(mfcc), UNKNOWN + 1)),
            np.zeros((len(mfcc), classifier.neighbour_count), np.int32),
        )
        if is_audible.any():
            votes[is_audible], neighbours[is_audible] = classifier.count_votes(features[is_audible])
        return Frames(level_db, spectrum_db, mel_db, mfcc, features, neighbours, votes)

    def push(self, chunk: F32Vector, recorder: Recorder | None = None) -> None:
        """Analyse each frame that `chunk` completes, and pass it to `recorder`."""
        samples = np.concatenate([self.samples[-HOP_LENGTH:], self._pending, chunk])
        frame_count = len(samples) // HOP_LENGTH - 1
        samples, self._pending = samples[: (frame_count + 1) * HOP_LENGTH], samples[(frame_count + 1) * HOP_LENGTH :]
        if not frame_count:
            return
        frames = self.analyse_samples(samples)
        is_audible = frames.level_db >= self.silence_db
        if recorder:
            for i in range(frame_count):
                recorder.add_frame(samples[i * HOP_LENGTH : i * HOP_LENGTH + FFT_SIZE], is_audible[i])

        recent_votes = np.concatenate([self.history.votes[1 - POOLED_FRAMES :], frames.votes])
        pooled_votes = sum(recent_votes[i : i + frame_count] for i in range(POOLED_FRAMES)) * is_audible[:, None]
        self.guesses = _append_rows(self.guesses, np.where(is_audible, pooled_votes.argmax(axis=1), SILENT))
        self.pooled_votes = _append_rows(self.pooled_votes, pooled_votes)
        self.history = Frames(*(_append_rows(*pair) for pair in zip(self.history, frames, strict=True)))
        self.samples = _append_rows(self.samples, samples[HOP_LENGTH:])
        self.frame_count += frame_count

    def reanalyse_samples(self, classifier: Classifier, silence_db: float) -> Listener:
        """Return a listener that has received the same samples."""
        listener = Listener(classifier, silence_db)
        listener.push(np.concatenate([self.samples, self._pending]))
        return listener

    def inspect_frame(self, index: int) -> Inspection:
        """Inspect frame `index`. Its samples start on a peak up to a hop earlier, so a steady waveform stands still."""
        earliest = max(0, index - 1) * HOP_LENGTH
        start = earliest + int(self.samples[earliest : earliest + HOP_LENGTH].argmax())
        samples, votes = self.samples[start : start + FFT_SIZE], self.pooled_votes[index]
        return _build_inspection(samples, self.history, index, votes / max(votes.sum(), 1e-9), int(self.guesses[index]))

    def inspect_samples(self, samples: F32Vector) -> Inspection:
        """Inspect FFT_SIZE `samples` on their own."""
        frames = self.analyse_samples(samples)
        votes = frames.votes[0]
        return _build_inspection(samples, frames, 0, votes, int(votes.argmax()) if votes.any() else SILENT)


def _build_inspection(samples: F32Vector, frames: Frames, index: int, votes: F64Vector, guess: int) -> Inspection:
    level_db, spectrum_db, mel_db, mfcc, features, neighbours = (rows[index] for rows in frames[:-1])
    neighbours = np.sort(neighbours[: 0 if guess == SILENT else None])
    return Inspection(samples, float(level_db), spectrum_db, mel_db, mfcc, features, neighbours, votes, guess)
