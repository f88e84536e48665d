"""Hair, as chains of masses and springs."""

from .model import Hair

__all__ = ["Hair"]
