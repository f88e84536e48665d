"""The point editor that the machine-learning figures share."""

from .cloud import Cloud
from .data import CUSTOM
from .datasets import GENERATORS
from .editor import LabelledEditor, PointEditor
from .settings import LabelledSettings, PointSettings, create_preset_setting

__all__ = [
    "CUSTOM",
    "GENERATORS",
    "Cloud",
    "LabelledEditor",
    "LabelledSettings",
    "PointEditor",
    "PointSettings",
    "create_preset_setting",
]
