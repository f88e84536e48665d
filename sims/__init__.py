"""Models that run alike on the author's machine and in the reader's browser."""

import sys

from .kernels import inline, kernel
from .pointer import Grip, Pointer, View
from .setting_group import SettingGroup
from .simulation import Frame, Layer, Readouts, Simulation, command
from .toolkit.gestures import DragHandler, Interaction
from .toolkit.undo import EditTransaction, UndoStack

__all__ = [
    "DragHandler",
    "EditTransaction",
    "Frame",
    "Grip",
    "Interaction",
    "Layer",
    "Pointer",
    "Readouts",
    "SettingGroup",
    "Simulation",
    "UndoStack",
    "View",
    "command",
    "inline",
    "kernel",
]

if sys.platform != "emscripten":
    from .jit.activation import install_import_hook

    install_import_hook()
