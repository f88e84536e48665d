"""A sound's spectrum, mel filters and MFCCs, and a classifier that the reader teaches."""

from .model import SoundLab

__all__ = ["SoundLab"]
