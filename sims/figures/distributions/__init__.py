"""A histogram of draws from a distribution, and a histogram of their sample means."""

from .model import Distributions

__all__ = ["Distributions"]
