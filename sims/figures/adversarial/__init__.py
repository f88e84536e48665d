"""Adversarial examples for a classifier of handwritten digits."""

from .model import Adversarial

__all__ = ["Adversarial"]
