"""Runs a figure on the host, under `panel serve` or in a notebook, with the same player over Panel's connection."""

from .component import LiveFigure

__all__ = ["LiveFigure"]
