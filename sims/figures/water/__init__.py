"""A tank of water, by smoothed particle hydrodynamics (SPH)."""

from .model import Water

__all__ = ["Water"]
