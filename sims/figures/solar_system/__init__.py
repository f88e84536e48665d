"""The solar system on any date from 1900 to 2050, with experiments that change its physics."""

from .model import SolarSystem

__all__ = ["SolarSystem"]
