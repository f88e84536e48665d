"""Classifiers on points in the plane: their decision maps, their scores and their cross-validation."""

from .model import Classifier

__all__ = ["Classifier"]
