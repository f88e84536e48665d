"""The public classes and functions for a figure's dashboard."""

# Importing Panel takes seconds, which the command line and the kernel compiler do not need to spend.
lazy from sims.interact import Curve, Point, fixed

lazy from .controls import Button, Download, Upload
lazy from .exercise import Exercise
lazy from .figure import Card, Figure, Poster, Readout, Stages
lazy from .hints import Hint
lazy from .interactive import interact
lazy from .media import SAMPLE_PHOTOS, PictureInput, SoundInput, SoundOutput
lazy from .plots import Plot, layer

__all__ = [
    "SAMPLE_PHOTOS",
    "Button",
    "Card",
    "Curve",
    "Download",
    "Exercise",
    "Figure",
    "Hint",
    "PictureInput",
    "Plot",
    "Point",
    "Poster",
    "Readout",
    "SoundInput",
    "SoundOutput",
    "Stages",
    "Upload",
    "fixed",
    "interact",
    "layer",
]
