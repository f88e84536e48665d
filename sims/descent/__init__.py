"""Optimizers on a loss of two variables."""

from .formula import Formula
from .gradient_free import GRADIENT_FREE_METHODS, run_gradient_free
from .line_fit import LineFit
from .losses import Loss
from .runs import Run, record_run, run_optimizers, trajectory

__all__ = [
    "GRADIENT_FREE_METHODS",
    "Formula",
    "LineFit",
    "Loss",
    "Run",
    "record_run",
    "run_gradient_free",
    "run_optimizers",
    "trajectory",
]
