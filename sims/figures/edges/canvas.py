"""The picture that is searched: a sample or the reader's own, with strokes and noise on it."""

import math
from typing import Any

import numpy as np

from sims.chance import normal
from sims.media import Picture
from sims.toolkit.memo import LastValueCache
from sims.toolkit.undo import EditTransaction, UndoStack

from .scenes import Stroke, add_noise, draw_strokes, paint_scene
from .serialization import check_capacity, decode_strokes, encode_strokes
from .settings import EdgesSettings


class Canvas:
    """Each scene has its own strokes. A camera frame hides the reader's still picture, and is never stored."""

    def __init__(self, settings: EdgesSettings) -> None:
        self.settings = settings
        self.drawings: dict[str, tuple[Stroke, ...]] = {}
        self.still: Picture | None = None
        self.camera_frame: Picture | None = None
        self.undo_stack = UndoStack[Any]()
        self._sample, self._picture = LastValueCache[Picture](), LastValueCache[Picture]()
        self._noise = LastValueCache[Any]()

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self.drawings.get(self.settings.scene, ())

    @property
    def own_picture(self) -> Picture | None:
        """The reader's picture, if it is on show."""
        return (self.camera_frame or self.still) if self.settings.scene == "own" else None

    def set_strokes(self, strokes: tuple[Stroke, ...]) -> None:
        check_capacity(strokes)
        self.drawings[self.settings.scene] = strokes

    def begin_edit(self) -> EditTransaction[Any]:
        return EditTransaction(self.get_state, self.set_state, self.undo_stack)

    def get_state(self) -> dict[str, Any]:
        drawings = {scene: encode_strokes(strokes) for scene, strokes in self.drawings.items() if strokes}
        return {"scene": self.settings.scene, "drawings": drawings, "still": self.still and self.still.to_work()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.settings.scene = state["scene"]
        self.drawings = {scene: decode_strokes(saved, math.inf) for scene, saved in state["drawings"].items()}
        if state["still"] != (self.still and self.still.to_work()):
            self.still, self.camera_frame = state["still"] and Picture.from_work(state["still"]), None

    def get_picture(self, seed: int) -> Picture:
        """Return the finished picture. It is the same object until something changes it."""
        scene = self.settings.scene
        base = self.own_picture or self._sample.get(scene, lambda: Picture(paint_scene(scene)))
        if not (self.strokes or self.settings.noise):
            return base
        return self._picture.get((base, self.strokes, self.settings.noise, seed), self._compose_picture, base, seed)

    def _compose_picture(self, base: Picture, seed: int) -> Picture:
        rgb = base.rgb.copy()
        draw_strokes(rgb, self.strokes)
        if self.settings.noise:
            key = seed, base.height, base.width
            add_noise(rgb, self._noise.get(key, lambda: normal(*key).astype(np.float32)), float(self.settings.noise))
        return Picture(rgb)
