"""The model half of `livefig.interact`. In the browser, an author's `from livefig import ...` resolves to this."""

from .decorator import InteractiveFunction, interact
from .inputs import Curve, Point
from .settings import fixed

__all__ = ["Curve", "InteractiveFunction", "Point", "fixed", "interact"]
