"""Lays out the frame, the tracker's marks, three insets and the charts."""

import math

import numpy as np
from numba import njit

from sims import Frame, Layer, Pointer, Readouts, View, kernel
from sims.arrays import F32Matrix, F64Matrix, I32Matrix, U8Cube, U8Matrix
from sims.toolkit.layers import freeze_frame
from sims.toolkit.memo import LayerCache
from sims.toolkit.viewport import Viewport
from sims.vision.linalg import invert_matrix, multiply_matrices
from sims.vision.sampling import clamp
from sims.vision.window_matching import compute_shift_costs, flatten_image

from .run import Run
from .trackers import GROWTH_STAGE_COUNT, BoxTracker, ColourTracker

#: The rectangle of the stage that the frame is fitted into.
PANE = View(0, 640, 0, 480)
#: The error surface reaches this many of the template's samples each way.
SURFACE_RADIUS = 11
SURFACE_MARGIN = SURFACE_RADIUS + 5
TRAIL_LENGTH = 110
#: Below this ratio of the structure tensor's eigenvalues, the figure points out the aperture problem.
APERTURE_RATIO = 0.03
INSET_TITLES = {"box": ("Template", "Warped back", "Difference"), "colour": ("Colour", "Close-up", "Growth")}
EMPTY_LINE = np.empty(0, np.float32)
EMPTY_IMAGE: Layer = {name: [] for name in ("image", "left", "right", "bottom", "top")}
EMPTY_LAYERS = freeze_frame(
    dict.fromkeys(("patches", "heat", "growth", "region"), EMPTY_IMAGE)
    | {"surface": {"image": [], "x": [], "y": [], "side": []}}
    | {
        name: {"x": EMPTY_LINE, "y": EMPTY_LINE}
        for name in ("box", "lost_box", "true_box", "earlier_boxes", "trail", "weak_axis", "drawn_box", "seed")
    }
    | {name: {"x": EMPTY_LINE, "y": EMPTY_LINE} for name in ("errors", "descent", "history")}
    | {"paint": {"xs": [], "ys": [], "colour": []}}
)


def fit_rectangle(slot: View, width: float, height: float) -> View:
    """Return the largest rectangle of the shape `width` x `height` that is centred in `slot`."""
    scale = min(slot.width / width, slot.height / height) / 2
    x, y = (slot.left + slot.right) / 2, (slot.bottom + slot.top) / 2
    return View(x - scale * width, x + scale * width, y - scale * height, y + scale * height)


def build_image_layer(images: list[np.ndarray], rectangles: list[View]) -> Layer:
    left, right, bottom, top, _ = map(list, zip(*rectangles, strict=True))
    return {"image": images, "left": left, "right": right, "bottom": bottom, "top": top}


def flip_rectangle(rectangle: View) -> View:
    """A `field` has its first row at `bottom`."""
    return rectangle._replace(bottom=rectangle.top, top=rectangle.bottom)


class Stage:
    def __init__(self, run: Run, is_narrow: bool) -> None:
        self.run, self._layer_cache = run, LayerCache()
        width, height = run.picture.width, run.picture.height
        self.viewport = Viewport(fit_rectangle(PANE, width, height), View(-0.5, width - 0.5, height - 0.5, -0.5))
        if is_narrow:
            self.slots = [View(x, x + 200, -196, -50) for x in (4, 220, 436)]
            extent = {"x": [0, 640], "y": [-208, 480]}
        else:
            self.slots = [View(656, 812, y, y + 124) for y in (324, 167, 10)]
            extent = {"x": [0, 828], "y": [0, 480]}
        titles = {
            "x": [(slot.left + slot.right) / 2 for slot in self.slots],
            "y": [slot.top + 5 for slot in self.slots],
            "text": list(INSET_TITLES[run.settings.tool]),
        }
        self._fixed_layers = EMPTY_LAYERS | freeze_frame({"view": extent, "titles": titles})

    def to_pixel(self, event: Pointer) -> complex:
        """Return the point of the frame that is nearest to `event`."""
        x, y = self.viewport.to_world(event.x, event.y)
        return complex(min(max(x, 0), self.run.picture.width - 1), min(max(y, 0), self.run.picture.height - 1))

    def build_frame(self, drawn_corners: tuple[complex, complex] | None) -> Frame:
        run = self.run
        key = run.picture, run.state.iteration, len(run.state.path), run.settings.tolerance, run.settings.iterate
        frame = self._fixed_layers | self._layer_cache.get("picture", run.picture, self._build_picture_layer)
        frame |= self._layer_cache.get("marks", key, self._build_marks)
        if drawn_corners:
            a, b = drawn_corners
            x, y = np.array([[a.real, b.real, b.real, a.real, a.real], [a.imag, a.imag, b.imag, b.imag, a.imag]])
            frame["drawn_box"] = self._build_line(x, y)
        return frame

    def _build_picture_layer(self) -> Frame:
        # The cache makes the array read-only, so it gets a view: kernels are compiled for writable arrays.
        return {"picture": build_image_layer([self.run.picture.rgb.view()], [self.viewport.bounds])}

    def _build_marks(self) -> Frame:
        tracker, path = self.run.tracker, self.run.state.path
        layers = self._build_box_marks(tracker) if isinstance(tracker, BoxTracker) else self._build_paint(tracker)
        known = path[-240:][np.isfinite(path[-240:, 3])]
        return layers | {"history": {"x": known[:, 0], "y": known[:, 3]}}

    def _build_line(self, x: np.ndarray, y: np.ndarray) -> Layer:
        return self.viewport.layer_to_stage({"x": x, "y": y})

    def _build_outline(self, warp: F64Matrix) -> Layer:
        corners = multiply_matrices(warp, self.run.corners)
        return self._build_line(corners[0], corners[1])

    def _build_box_marks(self, tracker: BoxTracker) -> Frame:
        run, template, patch = self.run, tracker.template, tracker.template.patches[0]
        time, _, estimate, iteration, path = run.state
        is_final = iteration == estimate.iteration_count
        warps = estimate.alignment.warps[: iteration + 1]
        warp = estimate.warp if is_final else warps[-1]
        warped = patch.sample_image(run.pyramid, warp)
        rectangles = [fit_rectangle(slot, template.width, template.height) for slot in self.slots]
        greys = [quantize_levels(pixels, 128.0, 56.0) for pixels in (patch.pixels, warped)]
        difference = quantize_levels(warped - patch.pixels, 128.0, 64.0)
        trail = path[-TRAIL_LENGTH : None if is_final else -1]
        layers = {
            "lost_box" if is_final and estimate.is_lost else "box": self._build_outline(warp),
            "trail": self._build_line(trail[:, 1], trail[:, 2]),
            "patches": build_image_layer(greys, rectangles[:2]),
            "heat": build_image_layer([difference], [flip_rectangle(rectangles[2])]),
            "errors": {"x": list(range(iteration + 1)), "y": estimate.alignment.errors[: iteration + 1]},
        }
        if (true_warp := run.compute_true_warp(time)) is not None:
            layers["true_box"] = self._build_outline(true_warp)
        if run.settings.iterate and iteration:
            outlines = np.full((2, iteration, 6), np.nan)
            outlines[..., :5] = (np.array(warps[:-1])[:, :2] @ run.corners).transpose(1, 0, 2)
            layers["earlier_boxes"] = self._build_line(outlines[0].ravel(), outlines[1].ravel())
        if tracker.eigenvalue_ratio < APERTURE_RATIO and not tracker.is_flat:
            reach = tracker.weak_direction * max(template.width, template.height)
            ends = warp @ np.array([[-reach.real, reach.real], [-reach.imag, reach.imag], [1, 1]])
            layers["weak_axis"] = self._build_line(ends[0], ends[1])
        return layers | self._build_surface(tracker, warps)

    def _build_surface(self, tracker: BoxTracker, warps: list[F64Matrix]) -> Frame:
        """Return the error at each shift of the final box along its own axes, and the path of `warps` over it."""
        patch, final_warp = tracker.template.patches[0], self.run.state.estimate.warp
        levels = compute_surface(patch.pixels, patch.sample_image(self.run.pyramid, final_warp, SURFACE_MARGIN))
        reach = (SURFACE_RADIUS + 0.5) * patch.spacing
        x, y, _ = multiply_matrices(invert_matrix(final_warp), np.array(warps)[:, :, 2].T.copy()).clip(-reach, reach)
        return {
            "surface": {"image": [levels], "x": [-reach], "y": [-reach], "side": [2 * reach]},
            "descent": {"x": x, "y": -y},
        }

    def _build_paint(self, tracker: ColourTracker) -> Frame:
        picture, (_, _, estimate, iteration, path) = self.run.picture, self.run.state
        x, y = self.viewport.to_stage(path[:, 1], path[:, 2])
        colour = f"#{tracker.colour.tobytes().hex()}"
        layers: Frame = {"paint": {"xs": [x], "ys": [y], "colour": [colour]}}
        images: list[np.ndarray] = [np.array([[tracker.colour]], np.uint8)]
        rectangles = [fit_rectangle(self.slots[0], 1, 1)]
        spans = tracker.grow_region(picture, estimate.seed)
        if len(spans) and not estimate.is_lost:
            top, left, _ = np.maximum(spans.min(axis=0) - 8, 0).tolist()
            bottom, _, right = (spans.max(axis=0) + 8).tolist()
            close_up = picture.rgb[top : bottom + 1, left:right].copy()
            height, width, _ = close_up.shape
            growth, outline = np.zeros((height, width), np.uint8), np.zeros((height, width, 4), np.uint8)
            draw_growth(spans, -(-len(spans) * (iteration + 1) // GROWTH_STAGE_COUNT), left, top, growth, outline)
            x0, y0 = self.viewport.to_stage(left - 0.5, top - 0.5)
            x1, y1 = self.viewport.to_stage(left + width - 0.5, top + height - 0.5)
            images.append(close_up)
            rectangles.append(fit_rectangle(self.slots[1], width, height))
            layers["growth"] = build_image_layer(
                [growth], [flip_rectangle(fit_rectangle(self.slots[2], width, height))]
            )
            layers["region"] = build_image_layer([outline], [View(x0, x1, y1, y0)])
            layers["seed"] = self._build_line(np.array([estimate.seed.real]), np.array([estimate.seed.imag]))
        return layers | {"patches": build_image_layer(images, rectangles)}


@njit(boundscheck=False)
def quantize_levels(values: F32Matrix, offset: float, gain: float) -> U8Matrix:
    """Return `offset + gain * values` as bytes."""
    levels = np.empty(values.shape, np.uint8)
    for y in range(values.shape[0]):
        for x in range(values.shape[1]):
            levels[y, x] = np.int32(clamp(offset + gain * values[y, x], 0.0, 255.0))
    return levels


@kernel(boundscheck=False)
def compute_surface(template: F32Matrix, surroundings: F32Matrix) -> U8Matrix:
    """Return the RMS difference at each shift of `template` within `surroundings`, as bytes, lowest row first."""
    (height, width), side = template.shape, 2 * SURFACE_RADIUS + 1
    padded, costs = np.zeros(surroundings.shape, np.float32), np.empty(side * (side + 3), np.float32)
    for y in range(height):
        for x in range(width):
            padded[y + SURFACE_MARGIN, x + SURFACE_MARGIN] = template[y, x]
    window = SURFACE_MARGIN, SURFACE_MARGIN, width, height
    compute_shift_costs(flatten_image(padded), flatten_image(surroundings), window, SURFACE_RADIUS, costs)
    differences = np.empty((side, side), np.float32)
    for y in range(side):
        for x in range(side):
            differences[side - 1 - y, x] = math.sqrt(abs(costs[y * (side + 3) + x]))
    return quantize_levels(differences, 0.0, 140.0)


@njit(boundscheck=False)
def draw_growth(spans: I32Matrix, count: int, left: int, top: int, growth: U8Matrix, outline: U8Cube) -> None:
    """Draw the first `count` spans: their order in `growth`, and their boundary in white in the RGBA `outline`."""
    for index in range(count):
        row, level = growth[spans[index, 0] - top], 255 - 190 * index // len(spans)
        for x in range(spans[index, 1] - left, spans[index, 2] - left):
            row[x] = level
    for y in range(1, growth.shape[0] - 1):
        for x in range(1, growth.shape[1] - 1):
            neighbours = growth[y - 1, x], growth[y + 1, x], growth[y, x - 1], growth[y, x + 1]
            if min(neighbours) == 0 and max(neighbours) > 0:
                for channel in range(4):
                    outline[y, x, channel] = 255


def build_readouts(run: Run) -> Readouts:
    tracker, (_, frame_index, estimate, iteration, path) = run.tracker, run.state
    readouts: Readouts = dict.fromkeys(("message", "level", "corner_error", "area", "eigenvalue_ratio"), "")
    readouts["frame"] = frame_index
    is_final = iteration == estimate.iteration_count
    if isinstance(tracker, ColourTracker):
        message = "That colour is out of sight." if estimate.is_lost else ""
        return readouts | {"progress": "", "area": estimate.area, "message": message}
    level = estimate.alignment.levels[iteration]
    progress = f"Iteration {iteration} of {estimate.iteration_count}"
    if run.settings.iterate and iteration:
        readouts["level"] = f"Coarse: 1/{2**level} size" if level else "Finest level"
    readouts["progress"] = progress if run.settings.iterate else f"{iteration} iteration{'s' * (iteration != 1)}"
    readouts["eigenvalue_ratio"] = round(tracker.eigenvalue_ratio, 3)
    if math.isfinite(path[-1, 3]):
        readouts["corner_error"] = round(float(path[-1, 3]), 2)
    if tracker.is_flat:
        readouts["message"] = "This box has no texture to follow. Draw another."
    elif estimate.is_lost and is_final:
        readouts["message"] = "Lost. Draw a new box."
    elif tracker.eigenvalue_ratio < APERTURE_RATIO:
        readouts["message"] = "The aperture problem: motion along the blue line cannot be seen."
    return readouts
