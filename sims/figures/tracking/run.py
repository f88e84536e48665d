"""One run of a tracker over a scene, with the recent states for the timeline."""

import math
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F64Matrix
from sims.vision.alignment import Pyramid
from sims.vision.linalg import invert_matrix, multiply_matrices

from .scenes import Camera, GeneratedScene
from .serialization import Selection
from .settings import TrackingSettings
from .trackers import BoxTracker, ColourTracker

MAX_STATES, MAX_PATH_LENGTH = 600, 720
MIN_BOX_SIZE = 16
#: How many times as far a generated scene moves between frames when each step is one iteration.
ITERATE_SPEEDUP = 8


class State(NamedTuple):
    time: float
    frame_index: int
    #: The tracker's `BoxEstimate` or `RegionEstimate`.
    estimate: Any
    #: How many of the estimate's iterations are on show.
    iteration: int
    #: A row for each recent frame: its index, the estimate's x and y (NaN if lost), and the corners' mean error in
    #: pixels (NaN if unknown) or the region's area.
    path: F32Matrix


class Run:
    def __init__(self, settings: TrackingSettings, scene: GeneratedScene | Camera, selection: Selection | None) -> None:
        self.settings, self.scene = settings, scene
        time = selection.time if selection else 0.0
        self._load_frame(time)
        center, size = self._fit_selection(selection)
        self.tracker: BoxTracker | ColourTracker
        #: The corners of the box about its centre, as homogeneous columns, with the first repeated at the end.
        self.corners = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], [2] * 5]) * [[size.real], [size.imag], [1]] / 2
        self._sprite_from_template: F64Matrix | None = None
        if settings.tool == "box":
            self.tracker = BoxTracker(settings, self.pyramid, center, size)
            self._attach_to_sprite(time, self.tracker.template.initial_warp)
        else:
            self.tracker = ColourTracker(settings, self.picture, center)
        self.state = self._create_state(time, 0, self.tracker.initial_estimate, np.empty((0, 4), np.float32))
        self.states, self.first_step, self.step = [self.state], 0, 0

    def advance(self) -> None:
        """Show the next iteration if there is one, and otherwise track the next frame."""
        state, settings = self.state, self.settings
        if state.iteration < state.estimate.iteration_count:
            self.state = state._replace(iteration=state.iteration + 1)
        elif not isinstance(self.scene, Camera) or self.scene.picture is not self.picture:
            time = state.time + settings.speed * (ITERATE_SPEEDUP if settings.iterate else 1)
            self._load_frame(time)
            estimate = self.tracker.track_frame(self.picture, self.pyramid, state.estimate)
            self.state = self._create_state(time, state.frame_index + 1, estimate, state.path)
        self.step += 1
        index = self.step - self.first_step
        self.states[index : index + 1] = [self.state]
        if len(self.states) > MAX_STATES:
            del self.states[0]
            self.first_step += 1

    def seek(self, step: int) -> None:
        self.step, self.state = step, self.states[step - self.first_step]
        self._load_frame(self.state.time)

    def replace_state(self, **fields: Any) -> None:
        """Change `fields` of the current state, and discard the states after it."""
        self.state = self.state._replace(**fields)
        self.states[self.step - self.first_step :] = [self.state]

    def compute_true_warp(self, time: float) -> F64Matrix | None:
        """Return the warp that follows the sprite under the box's centre, or None if there is no such sprite."""
        if self._sprite_from_template is None or isinstance(self.scene, Camera):
            return None
        return multiply_matrices(self.scene.sprites[-1].compute_pose(time), self._sprite_from_template)

    def _attach_to_sprite(self, time: float, warp: F64Matrix) -> None:
        if isinstance(self.scene, GeneratedScene):
            pixels, compute_pose = self.scene.sprites[-1]
            matrix = multiply_matrices(invert_matrix(compute_pose(time)), warp)
            height, width, channel_count = pixels.shape
            x, y = math.floor(matrix[0, 2] + width / 2), math.floor(matrix[1, 2] + height / 2)
            if 0 <= x < width and 0 <= y < height and (channel_count == 3 or pixels[y, x, 3]):
                self._sprite_from_template = matrix

    def _load_frame(self, time: float) -> None:
        self.picture = self.scene.render_frame(time)
        self.pyramid = Pyramid(self.picture.gray)

    def _fit_selection(self, selection: Selection | None) -> tuple[complex, complex]:
        """Return the centre and size of `selection`, or of the scene's default, within the frame."""
        width, height = self.picture.width, self.picture.height
        if selection:
            _, center, size = selection
        elif isinstance(self.scene, Camera):
            center, size = complex(width, height) / 2, min(width, height) * (0.3 + 0.3j)
        else:
            center, size = complex(*self.scene.sprites[-1].compute_pose(0.0)[:2, 2]), self.scene.box_size
            center += self.scene.box_offset
        size = complex(min(max(size.real, MIN_BOX_SIZE), width), min(max(size.imag, MIN_BOX_SIZE), height))
        return complex(min(center.real, width - 1), min(center.imag, height - 1)), size

    def _create_state(self, time: float, frame_index: int, estimate: Any, path: F32Matrix) -> State:
        measurement = estimate.area if isinstance(self.tracker, ColourTracker) else math.nan
        if (true_warp := self.compute_true_warp(time)) is not None:
            offsets = multiply_matrices(estimate.warp - true_warp, self.corners).tolist()
            measurement = sum(map(math.hypot, offsets[0][:4], offsets[1][:4], strict=True)) / 4
        center = complex(math.nan, math.nan) if estimate.is_lost else estimate.center
        row = np.array([[frame_index, center.real, center.imag, measurement]], np.float32)
        iteration = 0 if self.settings.iterate else estimate.iteration_count
        return State(time, frame_index, estimate, iteration, np.concatenate([path[1 - MAX_PATH_LENGTH :], row]))
