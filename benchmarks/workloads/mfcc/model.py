"""A model whose step computes the MFCCs of a signal, so that the browser can time that with nothing drawn."""

from typing import Any

import numpy as np
import param

from sims import Frame, Simulation, chance, command
from sims.audio import compute_mfcc

SAMPLE_RATE, HOP_LENGTH = 16_000, 256


class MfccWorkload(Simulation):
    frame_count = param.Integer(188, bounds=(1, 10_000), doc="How many frames the signal has.")
    fft_size = param.Integer(512, bounds=(256, 4096), doc="The samples in a frame.")
    filter_count = param.Integer(26, bounds=(13, 128), doc="How many mel filters.")
    runs = param.Integer(1, bounds=(1, 10_000), doc="How many times a step does the work.")
    restart_on = {"frame_count", "fft_size", "filter_count"}

    def reset(self) -> None:
        n = np.arange((self.frame_count - 1) * HOP_LENGTH + self.fft_size, dtype=np.float64)
        self.samples = (0.3 * np.sin(0.1 * n + 1e-5 * n**2) + 0.02 * chance.uniform(0, 1, len(n))[0]).astype(np.float32)
        self.step()

    def step(self) -> None:
        options = {"fft_size": self.fft_size, "filter_count": self.filter_count, "htk": True}
        for _ in range(self.runs):
            self.mfcc = compute_mfcc(self.samples, SAMPLE_RATE, HOP_LENGTH, **options)

    def frame(self) -> Frame:
        return {}

    @command
    def get_mfcc(self) -> Any:
        """Return the coefficients of every frame, in one list."""
        return self.mfcc.ravel().tolist()
