"""Lucas-Kanade tracking of a box, and tracking of a colour by region growing."""

from .model import Tracking

__all__ = ["Tracking"]
