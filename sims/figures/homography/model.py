"""Locates a plane in a picture, from four dragged corners or from matched features, and lays a picture on it.

The whole search runs at once. A step shows its next stage, or its next RANSAC trial.
"""

from typing import Any

import numpy as np

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.arrays import F64Matrix
from sims.media import Picture
from sims.toolkit.memo import LastValueCache
from sims.vision.features import Features, Neighbors, extract_features, find_neighbors

from . import artwork
from .export import build_tables
from .geometry import get_corners, map_corners, rectify_image, scale_to_image
from .interaction import HomographyInteraction
from .search import FINAL_STAGES, Search
from .serialization import DEFAULT_QUADS, parse_quads
from .settings import HomographySettings
from .view.layout import Layout
from .view.stage import Stage
from .view.text import build_corner_readouts, build_search_readouts

#: The most features, and the number of pyramid levels. The cover may appear from about 0.35 to 1.7 times its size.
COVER_PYRAMID, SCENE_PYRAMID = (600, 5), (500, 3)
STAGES_PER_S = 0.9
#: A longer search plays faster, and takes as long as one of this many trials.
MAX_PACED_TRIALS = 100


class Homography(Simulation):
    settings = HomographySettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        if self.search and self.search.get_stage(self.steps) == "trial":
            return self.settings.pace * max(len(self.search.trials) / MAX_PACED_TRIALS, 1)
        return STAGES_PER_S

    def setup(self) -> None:
        #: Corners as fractions of the scene: of the generated "book", and of the "frame" that marks a plane.
        self.quads = dict(DEFAULT_QUADS)
        self.own_scene: Picture | None = None
        self.own_cover: Picture | None = None
        self.is_streaming = False
        self.default_cover = Picture(artwork.draw_cover())
        self.search: Search | None = None
        self.view = View(0, 1000, 0, 560)
        self.interaction, self.stage = HomographyInteraction(self), Stage()
        self._scene_cache: LastValueCache[Picture] = LastValueCache()
        self._rectified_cache: LastValueCache[Picture] = LastValueCache()
        self._cover_feature_cache: LastValueCache[Features] = LastValueCache()
        self._match_cache: LastValueCache[tuple[Features, Features, Neighbors]] = LastValueCache()
        self._layout_cache: LastValueCache[Layout] = LastValueCache()

    # The method

    def run_search(self) -> Search:
        scene, cover = self.scene, self.cover
        matches = self._match_cache.get((scene, cover, self.settings.contrast), self.match_pictures, scene, cover)
        return Search(*matches, get_corners(cover.rgb), self.settings)

    def match_pictures(self, scene: Picture, cover: Picture) -> tuple[Features, Features, Neighbors]:
        contrast = self.settings.contrast
        key = cover, contrast
        cover_features = self._cover_feature_cache.get(key, extract_features, cover.gray, contrast, *COVER_PYRAMID)
        scene_features = extract_features(scene.gray, contrast, *SCENE_PYRAMID)
        return cover_features, scene_features, find_neighbors(scene_features, cover_features)

    def rectify_frame(self) -> Picture:
        """Return what is inside the frame as a rectangle, in the proportions of the frame's mean sides."""
        corners = self.get_quad("frame")
        top, right, bottom, left = np.hypot(*(corners - corners[[1, 2, 3, 0]]).T).tolist()
        scale = min(artwork.COVER_SHAPE[0] / (left + right), artwork.COVER_SHAPE[1] / (top + bottom))
        shape = max(round(scale * (left + right)), 8), max(round(scale * (top + bottom)), 8), 3
        return Picture(rectify_image(self.scene.rgb, corners, shape), self.scene.is_live)

    @property
    def scene(self) -> Picture:
        return self.own_scene or self._scene_cache.get((self.quads["book"], self.settings.occlusion), self._draw_scene)

    def _draw_scene(self) -> Picture:
        corners = scale_to_image(np.array(self.quads["book"]), artwork.draw_desk())
        return Picture(artwork.draw_scene(self.default_cover.rgb, corners, self.settings.occlusion))

    @property
    def cover(self) -> Picture:
        """The flat picture that the homography maps to the scene."""
        if self.settings.task == "corners":
            return self._rectified_cache.get((self.scene, self.quads["frame"]), self.rectify_frame)
        return self.own_cover or self.default_cover

    def get_quad(self, name: str) -> F64Matrix:
        """Return the corners of the book or the frame, in the scene's pixels."""
        return scale_to_image(np.array(self.quads[name]), self.scene.rgb)

    def get_frame_matrix(self) -> F64Matrix:
        """Return the homography from the rectified picture to the frame."""
        return map_corners(get_corners(self.cover.rgb), self.get_quad("frame"))

    # The timeline

    def reset(self) -> None:
        self.update_search(0)

    def update_search(self, step: int = -1) -> None:
        """Search again, unless a drag is in progress, and go to `step`. A negative one counts from the end."""
        self.search = self.run_search() if self.settings.task == "find" and not self.interaction.drag else None
        self.interaction.hovered_index = None
        last_step = self.last_step() or 0
        self.steps = max(last_step + 1 + step, 0) if step < 0 else min(step, last_step)
        self.seek(self.steps)

    def last_step(self) -> int | None:
        return self.search.last_step if self.search else None

    def step(self) -> None:
        self.seek(self.steps + 1)

    def seek(self, step: int) -> None:
        if self.search is None:
            self.halted = "waiting"
        elif step >= self.search.last_step:
            self.halted = "not found" if self.search.matrix is None else "found"
        else:
            self.halted = None

    def changed(self, names: set[str]) -> None:
        if names & {"task", "seed"}:
            self.interaction.cancel_drag()
            self.restart()
        elif names - {"opacity", "pace"}:
            # The final stages are counted from the end, since the number of trials may change.
            steps_left = (self.last_step() or 0) - self.steps
            self.update_search(self.steps if steps_left >= len(FINAL_STAGES) else -1 - steps_left)

    # Input

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        self.view = view

    @command
    def load_picture(self, picture: Picture) -> bool:
        """Use a picture of your own, or the camera. It stays in your browser."""
        if picture.is_live and self.is_streaming:
            # `clear_pictures` was called, so the camera must stop.
            if self.own_scene is None:
                self.is_streaming = False
                return False
        else:
            self.interaction.cancel_drag()
            if self.own_cover is None:
                self.settings.task = "corners"
        self.own_scene, self.is_streaming = picture, picture.is_live
        self.update_search(-1 if picture.is_live else 0)
        return True

    def stream_ended(self, command: str) -> None:
        self.is_streaming = False

    @command
    def capture_cover(self) -> None:
        """Look for what is inside the four corners: in this picture, in the next, or through the camera."""
        if self.settings.task != "corners":
            raise ValueError("choose Drag corners first, and put them on the cover")
        self.interaction.cancel_drag()
        self.own_cover, self.settings.task = self.cover, "find"
        self.restart()

    @command
    def clear_pictures(self) -> None:
        """Return to the generated desk and book."""
        self.interaction.cancel_drag()
        self.own_scene = self.own_cover = None
        self.restart()

    # Saving

    def save(self) -> Any:
        moved = {name: quad for name, quad in self.quads.items() if quad != DEFAULT_QUADS[name]}
        return {name: [list(corner) for corner in quad] for name, quad in moved.items()} or None

    def restore(self, saved: Any) -> None:
        self.quads = DEFAULT_QUADS | parse_quads(saved)
        self.restart()

    def save_work(self) -> Any:
        scene, cover = (picture.to_work() if picture else None for picture in (self.own_scene, self.own_cover))
        return {"quads": self.save(), "scene": scene, "cover": cover}

    def restore_work(self, work: Any) -> None:
        self.own_scene, self.own_cover = (
            None if work[name] is None else Picture.from_work(work[name]) for name in ("scene", "cover")
        )
        self.restore(work["quads"] or {})

    def shows_work(self) -> bool:
        return bool(self.own_scene or self.own_cover or self.save())

    def get_link_note(self) -> str:
        return "Your picture is not in the link." if self.own_scene or self.own_cover else ""

    # Output

    @property
    def layout(self) -> Layout:
        arguments = self.view, self.cover.rgb.shape, self.scene.rgb.shape
        return self._layout_cache.get(arguments, Layout, *arguments)

    def frame(self) -> Frame:
        stage, layout, opacity, name = self.stage, self.layout, self.settings.opacity, self.interaction.quad_name
        handles = stage.get_handle_layers(layout, self.quads[name] if name else ())
        if self.settings.task == "corners":
            return handles | stage.get_frame_layers(layout, self.cover, self.scene, self.get_quad("frame"), opacity)
        arguments = self.search, self.steps, opacity, self.interaction.hovered_index
        return handles | stage.get_search_layers(layout, self.cover, self.scene, *arguments)

    def readouts(self) -> Readouts:
        if self.settings.task == "corners":
            return build_corner_readouts(self.own_scene is not None)
        true_corners = None if self.own_scene or self.own_cover else self.get_quad("book")
        return build_search_readouts(self.search, self.steps, self.interaction.hovered_index, true_corners)

    def export_tables(self) -> Frame:
        if self.settings.task == "corners":
            return build_tables(None, self.get_frame_matrix(), self.get_quad("frame"))
        search = self.search or self.run_search()
        return build_tables(search, search.matrix, search.corners)
