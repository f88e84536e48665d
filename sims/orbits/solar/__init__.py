"""The real solar system on any date from 1900 to 2050."""

from .ephemeris import moon_position, planet_positions

__all__ = ["moon_position", "planet_positions"]
