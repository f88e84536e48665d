"""The settings of the sound figure, and the constants of its analysis."""

import param

from sims.audio.synthesis import REFERENCE_TRACT_CM, VOWEL_FORMANTS_HZ
from sims.setting_group import SettingGroup

#: A frame is 32 ms long, and one starts every 16 ms.
SAMPLE_RATE, FFT_SIZE, HOP_LENGTH = 16_000, 512, 256
CLASS_NAMES = "ABCD"
F1_BOUNDS_HZ, F2_BOUNDS_HZ = (200, 820), (700, 2700)
#: {value of `source`: word}
VOWEL_WORDS = {word.replace("'", ""): word for word in VOWEL_FORMANTS_HZ}
SOURCES = {
    "A tour of sounds": "tour",
    **{f"The vowel in “{word}”": name for name, word in VOWEL_WORDS.items()},
    "A dragged vowel": "custom",
    "A whistle": "whistle",
    "A hiss": "hiss",
    "Your file": "file",
}


class SoundSettings(SettingGroup):
    source: param.Selector[str] = param.Selector(
        objects=SOURCES, label="Sound", doc="What is analysed while the microphone is off."
    )
    pitch = param.Number(
        130, bounds=(70, 300), step=1, label="Pitch (Hz)", doc="Of the synthetic voice. The whistle is 12 times higher."
    )
    coefficients = param.Integer(
        12,
        bounds=(2, 24),
        label="MFCCs kept",
        doc="Besides the zeroth, which is loudness. There are at most one fewer than there are filters.",
    )
    filters = param.Integer(26, bounds=(4, 64), label="Mel filters", doc="How many triangles cover 0 to 8 kHz.")
    silence = param.Number(
        -48,
        bounds=(-70, -20),
        step=1,
        label="Silence below (dBFS)",
        doc="A quieter frame is neither taught nor classified. Raise it in a noisy room.",
    )
    neighbours = param.Integer(9, bounds=(1, 25), doc="How many of the nearest taught frames vote.")
    tolerance = param.Number(
        6,
        bounds=(1, 30),
        step=0.5,
        label="Tolerance (dB)",
        doc="A neighbour whose smoothed spectrum differs by more than this, as a root mean square, votes for no class.",
    )
    whisper = param.Boolean(False, doc="Drive the synthetic voice with noise in place of pulses.")
    tract = param.Number(
        REFERENCE_TRACT_CM,
        bounds=(12, 20),
        step=0.5,
        label="Vocal tract (cm)",
        doc="A shorter tract, such as a child's, raises every formant above the value on the chart.",
    )
    f1 = param.Number(500, bounds=F1_BOUNDS_HZ, step=1, label="F1 (Hz)", doc="The dragged vowel's first formant.")
    f2 = param.Number(1500, bounds=F2_BOUNDS_HZ, step=1, label="F2 (Hz)", doc="The dragged vowel's second formant.")
