"""The sound figure's tables: the inspected frame at each stage, the last three seconds, and the examples."""

import numpy as np

from sims.simulation import Frame, Layer

from .listener import HISTORY_FRAMES, Inspection, Listener
from .settings import CLASS_NAMES, FFT_SIZE, HOP_LENGTH, SAMPLE_RATE
from .view import MEL_OFFSET_DB

LABEL_NAMES = np.array([*CLASS_NAMES, "unknown", "silence"])


def build_tables(listener: Listener, inspection: Inspection) -> Frame:
    classifier, edges_hz = listener.classifier, listener.classifier.analyser.edges_hz

    def build_mfcc_columns(features: np.ndarray) -> Layer:
        return {f"c{order}": values * len(inspection.mel_db) ** 0.5 for order, values in enumerate(features.T, 1)}

    return {
        "waveform": {"time_ms": np.arange(FFT_SIZE) * 1000 / SAMPLE_RATE, "amplitude": inspection.samples},
        "spectrum": {
            "frequency_hz": np.arange(FFT_SIZE // 2 + 1) * SAMPLE_RATE / FFT_SIZE,
            "level_db": inspection.spectrum_db,
        },
        "mel_filters": {
            "low_hz": edges_hz[:-2],
            "center_hz": edges_hz[1:-1],
            "high_hz": edges_hz[2:],
            "level_db": inspection.mel_db + MEL_OFFSET_DB,
        },
        "mfcc": {"order": np.arange(len(inspection.mfcc)), "value": inspection.mfcc},
        "history": {
            "time_s": np.arange(1 - HISTORY_FRAMES, 1) * HOP_LENGTH / SAMPLE_RATE,
            "guess": LABEL_NAMES[listener.guesses],
            **build_mfcc_columns(listener.history.features),
        },
        "examples": {"class": LABEL_NAMES[classifier.labels], **build_mfcc_columns(classifier.features)},
    }
