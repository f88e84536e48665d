"""Smoke in a tank, with obstacles and emitters."""

from .model import Smoke

__all__ = ["Smoke"]
