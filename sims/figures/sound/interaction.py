"""Dragging a vowel round the chart, and pointing at a moment of the spectrogram."""

import math
from collections.abc import Callable

import numpy as np

from sims import DragHandler, Grip, Interaction, Pointer

from .listener import HISTORY_FRAMES
from .settings import F1_BOUNDS_HZ, F2_BOUNDS_HZ, VOWEL_WORDS, SoundSettings
from .view import Board
from .voice import VOWEL_TABLE_HZ


class VowelDrag(DragHandler):
    def __init__(self, interaction: SoundInteraction, grip: Grip) -> None:
        self.interaction, self.grip = interaction, grip
        self.initial_values = {name: getattr(interaction.settings, name) for name in ("source", "f1", "f2")}

    def move(self, event: Pointer) -> None:
        log_f2, f1_hz = self.interaction.board.panes["vowels"].to_world(event.x, event.y)
        if math.isfinite(f1_hz) and math.isfinite(log_f2):
            self.interaction.apply_settings(
                source="custom",
                f1=round(np.clip(f1_hz, *F1_BOUNDS_HZ)),
                f2=round(np.clip(math.exp(min(log_f2, 20)), *F2_BOUNDS_HZ)),
            )

    def cancel(self) -> None:
        self.interaction.apply_settings(**self.initial_values)


class SoundInteraction(Interaction):
    def __init__(self, settings: SoundSettings, board: Board, on_change: Callable[[set[str]], None]) -> None:
        self.settings, self.board, self._on_change = settings, board, on_change
        #: The index of the frame under the pointer.
        self.frame_index: int | None = None
        #: F1 and F2 of the vowel that is sounding.
        self.formants_hz: tuple[float, float] | None = None

    def apply_settings(self, **values: object) -> None:
        if names := {name for name, value in values.items() if getattr(self.settings, name) != value}:
            self.settings.update(**values)
            self._on_change(names)

    def hover(self, event: Pointer) -> Grip:
        spectrogram, self.frame_index = self.board.panes["spectrogram"].bounds, None
        if spectrogram.contains(event.x, event.y):
            fraction = (event.x - spectrogram.left) / spectrogram.width
            self.frame_index = min(int(fraction * HISTORY_FRAMES), HISTORY_FRAMES - 1)
        if self.formants_hz and self._measure_distance(event, *self.formants_hz) <= 1.5 * event.reach:
            return "hold"
        return "stroke" if self.board.panes["vowels"].bounds.contains(event.x, event.y) else None

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        return VowelDrag(self, grip) if (grip := self.hover(event)) else None

    def click(self, event: Pointer) -> None:
        if self.hover(event):
            distances = [self._measure_distance(event, f1_hz, f2_hz) for f1_hz, f2_hz, _ in VOWEL_TABLE_HZ]
            if min(distances) <= 1.5 * event.reach:
                self.apply_settings(source=list(VOWEL_WORDS)[distances.index(min(distances))])
            else:
                VowelDrag(self, None).move(event)

    def leave(self, event: Pointer) -> None:
        self.frame_index = None

    def _measure_distance(self, event: Pointer, f1_hz: float, f2_hz: float) -> float:
        return math.dist(self.board.locate_vowel(f1_hz, f2_hz), (event.x, event.y))
