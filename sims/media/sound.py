"""A mono sound from a file, the microphone or a model."""

from functools import cached_property
from typing import Any

import numpy as np

from sims.arrays import F32Vector
from sims.toolkit.stored_work import Part

#: The sample rates that every implementation of the Web Audio API must support, in hertz.
MIN_SAMPLE_RATE, MAX_SAMPLE_RATE = 8000, 96_000


class Sound:
    """Mono `samples`, with full scale from -1 to 1, at `sample_rate` hertz.

    Copy `samples` before writing to it: `to_work` is computed once.
    """

    def __init__(self, samples: Any, sample_rate: int, is_live: bool = False) -> None:
        array = np.asarray(samples, np.float32)
        if array.ndim != 1:
            raise ValueError(f"samples must be a 1-D array; got shape {array.shape}")
        if not np.isfinite(array).all():
            raise ValueError("samples must be finite")
        #: A C-contiguous float32 array.
        self.samples: F32Vector = array if array.flags.carray else array.copy()
        #: Samples per second.
        self.sample_rate = validate_sample_rate(sample_rate)
        #: Whether this is a chunk from the microphone. It begins where the previous chunk ended.
        self.is_live = is_live

    @property
    def duration_s(self) -> float:
        """The duration in seconds."""
        return self.samples.size / self.sample_rate

    def to_wire(self) -> dict[str, Any]:
        """Return what the page receives when a command returns this sound."""
        return {"samples": self.samples.copy(), "sample_rate": self.sample_rate}

    def to_work(self) -> Part | None:
        """Return a value for `save_work`, which is encoded only once. A live chunk is never stored, and gives None."""
        return None if self.is_live else self._part

    @cached_property
    def _part(self) -> Part:
        return Part.encode({"samples": self.samples, "sample_rate": self.sample_rate})

    @classmethod
    def from_work(cls, work: Part) -> Sound:
        """Return the sound that `to_work` stored, for `restore_work`."""
        fields = work.decode()
        sound = cls(fields["samples"], fields["sample_rate"])
        sound._part = work
        return sound


def validate_sample_rate(sample_rate: Any) -> int:
    """Return `sample_rate` as an int, or raise ValueError if a browser may not support it."""
    is_number = isinstance(sample_rate, int | float | np.number)
    if not (is_number and MIN_SAMPLE_RATE <= sample_rate <= MAX_SAMPLE_RATE and sample_rate == int(sample_rate)):
        raise ValueError(
            f"sample_rate must be an integer from {MIN_SAMPLE_RATE} to {MAX_SAMPLE_RATE}; got {sample_rate!r:.40}"
        )
    return int(sample_rate)
