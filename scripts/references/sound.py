"""Records librosa's mel filters and MFCCs in tests/reference/sound.json. Run it with a Python that has librosa."""

import json
from pathlib import Path
from typing import Any

import librosa  # type: ignore[import-not-found]
import numpy as np

OUTPUT_PATH = Path(__file__).parents[2] / "tests" / "reference" / "sound.json"
#: The sample rate, FFT size, hop length, filter count, coefficient count and `htk` of each case.
CASES = [(16_000, 512, 256, 26, 13, True), (16_000, 512, 160, 40, 13, False), (8000, 256, 100, 20, 20, False)]
CASES += [(22_050, 2048, 50, 128, 20, False), (44_100, 1024, 301, 32, 5, True)]
SAMPLE_COUNT = 2200


def generate_pcm() -> np.ndarray:
    """Return a chirp, a tone and noise, as 16-bit integers."""
    n = np.arange(SAMPLE_COUNT)
    signal = 0.4 * np.sin(0.03 * n + 2e-4 * n**2) + 0.2 * np.sin(2.1 * n) * n / SAMPLE_COUNT
    return np.asarray(np.round(32_768 * (signal + np.random.default_rng(0).normal(0, 0.004, SAMPLE_COUNT))), int)


def record_case(samples: np.ndarray, *case: Any) -> dict[str, Any]:
    sample_rate, fft_size, hop_length, filter_count, coefficient_count, htk = case
    options = {"sr": sample_rate, "n_fft": fft_size, "n_mels": filter_count, "htk": htk}
    filters = librosa.filters.mel(**options, dtype=np.float64)
    options |= {"y": samples, "hop_length": hop_length, "center": False}
    mel_db = librosa.power_to_db(librosa.feature.melspectrogram(**options), top_db=None)
    assert np.ptp(mel_db) < 80, "librosa.feature.mfcc would clip this signal at top_db=80"
    return {
        "sample_rate": sample_rate,
        "hop_length": hop_length,
        "options": {
            "fft_size": fft_size,
            "filter_count": filter_count,
            "coefficient_count": coefficient_count,
            "htk": htk,
        },
        "first_bins": (filters > 1e-12).argmax(axis=1).tolist(),
        "weights": [
            [float(f"{weight:.7g}") for weight in row[row > 1e-12]] for row in filters[:: 1 + filter_count // 30]
        ],
        "first_mel_db": mel_db[:, 0].round(5).tolist(),
        "mfcc": librosa.feature.mfcc(**options, n_mfcc=coefficient_count).T.round(5).tolist(),
    }


def main() -> None:
    pcm = generate_pcm()
    reference = {
        "package": "librosa",
        "version": librosa.__version__,
        "method": "filters.mel, feature.melspectrogram and feature.mfcc with center=False, of pcm / 32768 in float64. "
        "weights has the nonzero weights of every (1 + filter_count // 30)-th filter.",
        "pcm": pcm.tolist(),
        "cases": [record_case(pcm / 32_768, *case) for case in CASES],
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
