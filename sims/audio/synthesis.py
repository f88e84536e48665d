"""The source-filter model of vowels (Fant 1960), as a cascade of resonators (Klatt 1980)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sims.arrays import F32Vector, F64Matrix, F64Vector
from sims.kernels import kernel
from sims.validation import check_integer

#: F1, F2 and F3 of the vowel in each word: the means for men in Peterson and Barney (1952), table II.
VOWEL_FORMANTS_HZ = {
    "heed": (270, 2290, 3010),
    "hid": (390, 1990, 2550),
    "head": (530, 1840, 2480),
    "had": (660, 1720, 2410),
    "hod": (730, 1090, 2440),
    "hawed": (570, 840, 2410),
    "hood": (440, 1020, 2240),
    "who'd": (300, 870, 2240),
    "hud": (640, 1190, 2390),
    "heard": (490, 1350, 1690),
}
#: Higher formants are those of a uniform tube of this length, which resonates at odd multiples of this frequency.
REFERENCE_TRACT_CM, TUBE_FUNDAMENTAL_HZ = 17.5, 500.0
MIN_TRACT_CM, MAX_TRACT_CM = 8, 25
#: Above this, the source falls by 6 dB an octave: -12 from the glottis, and +6 from radiation at the lips.
TILT_CORNER_HZ = 100.0
#: At a gain of 1, the amplitude of each harmonic before filtering, and that of noise of a similar loudness at 16 kHz.
HARMONIC_AMPLITUDE, NOISE_AMPLITUDE = 0.04, 0.4
#: The resonators are retuned at this interval, in samples.
RETUNE_INTERVAL = 8
#: Park and Miller's (1988) generator, which gives each synthesiser a stream of its own.
RANDOM_MULTIPLIER, RANDOM_MODULUS = 16_807, 2**31 - 1


class VowelSynthesiser:
    """Generates a continuous signal over successive calls."""

    def __init__(self, sample_rate: int = 16_000, seed: int = 0) -> None:
        self.sample_rate = check_integer("sample_rate", sample_rate, 8000, 48_000)
        random_state = 1 + check_integer("seed", seed, 0, 2**31 - 1) % (RANDOM_MODULUS - 1)
        #: The glottal phase in turns, the output of the tilt filter, and the random state.
        self._source_state = np.array([0.5, 0.0, random_state])
        min_spacing_hz = 2 * TUBE_FUNDAMENTAL_HZ * REFERENCE_TRACT_CM / MAX_TRACT_CM
        #: For each formant that may be below Nyquist: the coefficients A, B and C, and the last two outputs.
        self._resonators = np.zeros((math.ceil(sample_rate / 2 / min_spacing_hz), 5))
        self._last_controls: F64Matrix | None = None

    def generate_samples(self, controls: ArrayLike, hop_length: int, tract_cm: float = REFERENCE_TRACT_CM) -> F32Vector:
        """Return `hop_length` samples for each row of `controls`, interpolating from the row before it.

        A row is (voice gain, breath gain, pitch, F1, F2, F3), with gains from 0 to 1 and frequencies in hertz. Every
        formant is multiplied by REFERENCE_TRACT_CM / `tract_cm`.
        """
        if not MIN_TRACT_CM <= tract_cm <= MAX_TRACT_CM:
            raise ValueError(f"tract_cm must be from {MIN_TRACT_CM} to {MAX_TRACT_CM}; got {tract_cm!r}")
        rows = np.asarray(controls, np.float64)
        if rows.ndim != 2 or rows.shape[1] != 6 or not len(rows):
            raise ValueError(f"controls must have shape (n, 6) with n > 0; got {rows.shape}")
        if not 0 <= rows[:, :2].min() <= rows[:, :2].max() <= 1:
            raise ValueError("the gains in controls must be from 0 to 1")
        if not 20 <= rows[:, 2:].min() <= rows[:, 2:].max() < self.sample_rate / 2:
            raise ValueError(f"pitch and formants must be at least 20 Hz and below {self.sample_rate / 2:g} Hz")
        samples = np.empty(len(rows) * check_integer("hop_length", hop_length, 1, 2**24), np.float32)
        rows = np.concatenate([rows[:1] if self._last_controls is None else self._last_controls, rows])
        self._last_controls = rows[-1:]
        state, formant_scale = (self._source_state, self._resonators), REFERENCE_TRACT_CM / float(tract_cm)
        _synthesise(np.ascontiguousarray(rows), float(self.sample_rate), formant_scale, *state, samples)
        return samples


def synthesise_vowel(word: str, duration_s: float = 1.0, pitch_hz: float = 120, sample_rate: int = 16_000) -> F32Vector:
    """Return the steady vowel of `word`, which is a key of `VOWEL_FORMANTS_HZ`."""
    if word not in VOWEL_FORMANTS_HZ:
        raise ValueError(f"word must be one of {', '.join(VOWEL_FORMANTS_HZ)}; got {word!r:.40}")
    if not 0.001 <= duration_s <= 300:
        raise ValueError(f"duration_s must be from 0.001 to 300; got {duration_s!r}")
    controls = [(1, 0, pitch_hz, *VOWEL_FORMANTS_HZ[word])]
    return VowelSynthesiser(sample_rate).generate_samples(controls, round(duration_s * sample_rate))


@kernel
def _synthesise(
    controls: F64Matrix,
    sample_rate: float,
    formant_scale: float,
    source_state: F64Vector,
    resonators: F64Matrix,
    samples: F32Vector,
) -> None:
    hop_length = len(samples) // (len(controls) - 1)
    phase, tilted, random_state = source_state[0], source_state[1], int(source_state[2])
    tilt = 1 - math.exp(-2 * math.pi * TILT_CORNER_HZ / sample_rate)
    for i in range(len(samples)):
        row, offset = i // hop_length, i % hop_length
        t = (offset + 1) / hop_length
        voice = controls[row, 0] + t * (controls[row + 1, 0] - controls[row, 0])
        breath = controls[row, 1] + t * (controls[row + 1, 1] - controls[row, 1])
        pitch_hz = controls[row, 2] + t * (controls[row + 1, 2] - controls[row, 2])

        # The source: equal harmonics up to Nyquist, summed in closed form (the Dirichlet kernel), and white noise.
        phase = (phase + pitch_hz / sample_rate) % 1.0
        harmonic_count, sine = math.floor(0.5 * sample_rate / pitch_hz), math.sin(math.pi * phase)
        pulses = float(harmonic_count)
        if sine > 1e-7:
            pulses = 0.5 * math.sin((2 * harmonic_count + 1) * math.pi * phase) / sine - 0.5
        random_state = random_state * RANDOM_MULTIPLIER % RANDOM_MODULUS
        noise = 2 * random_state / RANDOM_MODULUS - 1
        tilted += tilt * (voice * HARMONIC_AMPLITUDE * pulses + breath * NOISE_AMPLITUDE * noise - tilted)

        # The filter: y[n] = A x[n] + B y[n - 1] + C y[n - 2] for each formant, with a gain of 1 at 0 Hz.
        value = tilted
        for k in range(len(resonators)):
            if offset % RETUNE_INTERVAL == 0 and (k < 3 or offset == 0):
                formant_hz = (2 * k + 1) * TUBE_FUNDAMENTAL_HZ
                if k < 3:
                    formant_hz = controls[row, 3 + k] + t * (controls[row + 1, 3 + k] - controls[row, 3 + k])
                formant_hz *= formant_scale
                # Bandwidths are chosen to grow with frequency. A resonator above Nyquist is bypassed.
                bandwidth_hz = 70 + 0.00001 * formant_hz * formant_hz
                radius = math.exp(-math.pi * bandwidth_hz / sample_rate) if 2 * formant_hz < sample_rate else 0.0
                b, c = 2 * radius * math.cos(2 * math.pi * formant_hz / sample_rate), -radius * radius
                resonators[k, 0], resonators[k, 1], resonators[k, 2] = 1 - b - c, b, c
            previous, older = resonators[k, 3], resonators[k, 4]
            value = resonators[k, 0] * value + resonators[k, 1] * previous + resonators[k, 2] * older
            resonators[k, 3], resonators[k, 4] = value, previous
        samples[i] = value
    source_state[0], source_state[1], source_state[2] = phase, tilted, random_state
