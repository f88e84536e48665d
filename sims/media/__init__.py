"""The pictures and sounds that a reader gives to a model's commands."""

from . import inputs
from .picture import Picture
from .sound import Sound

__all__ = ["Picture", "Sound", "inputs"]
