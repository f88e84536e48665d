"""Makes a figure of a function."""

from .decorator import FunctionFigure, interact

__all__ = ["FunctionFigure", "interact"]
