"""Speech analysis and synthesis: spectra, mel filters, MFCCs and vowels."""

from .mel import build_mel_filters, hz_to_mel, mel_to_hz
from .mfcc import MelAnalyser, compute_mfcc
from .synthesis import VOWEL_FORMANTS_HZ, VowelSynthesiser, synthesise_vowel

__all__ = [
    "VOWEL_FORMANTS_HZ",
    "MelAnalyser",
    "VowelSynthesiser",
    "build_mel_filters",
    "compute_mfcc",
    "hz_to_mel",
    "mel_to_hz",
    "synthesise_vowel",
]
