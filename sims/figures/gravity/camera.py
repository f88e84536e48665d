"""The automatic zoom, which works in the coordinates of the chosen frame of reference."""

from sims.pointer import View
from sims.simulation import Layer

from .bodies import Bodies
from .presets import STAR, Scene
from .reference_frames import ReferenceFrame

#: The camera ignores a body beyond this multiple of the scene's half-width.
MAX_TRACKING_DISTANCE = 5.0


class Camera:
    """Eases towards a view that contains the bodies. It moves once per step, so playback speed does not affect it."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.half_width, self.half_height = scene.half_size
        self.center = self.target_center = scene.center
        #: The size of the view, as a multiple of the scene's.
        self.scale = self.target_scale = 1.0

    @property
    def visible_half_height(self) -> float:
        return self.scale * self.half_height

    def fit_target(self, bodies: Bodies, anchor_tags: list[int]) -> None:
        """Fit the target view to the tracked bodies. With `anchor_tags`, it is centred on the frame's origin."""
        positions = ReferenceFrame.from_anchors(bodies, anchor_tags).transform_positions(bodies.get_positions())
        tracked = list(zip(positions.tolist(), bodies.mass.tolist(), strict=True))
        close_up_scale = self.scene.close_up_scale if len(anchor_tags) == 1 and STAR not in anchor_tags else None
        if close_up_scale and STAR in bodies:
            del tracked[bodies.tags.index(STAR)]
        if not tracked:
            return
        focus = 0j if anchor_tags else max(tracked, key=lambda body: body[1])[0]
        tracked = [(z, mass) for z, mass in tracked if abs(z - focus) < MAX_TRACKING_DISTANCE * self.half_width]
        center = 0j
        if not anchor_tags:
            center = self.scene.center + sum(z * mass for z, mass in tracked) / sum(mass for _, mass in tracked)
        offsets = [z - center for z, _ in tracked]
        scales = [max(abs(z.real) / self.half_width, abs(z.imag) / self.half_height) for z in offsets]
        self.target_center, self.target_scale = center, max(close_up_scale or 1.0, 1.1 * max(scales, default=0.0))

    def ease_to_target(self) -> None:
        """Move one step towards the target. Zooming in is slow, so that the view does not oscillate with an orbit."""
        if abs(self.target_center - self.center) > 1e-3 * self.half_width:
            self.center += 0.02 * (self.target_center - self.center)
        if abs(self.target_scale - self.scale) > 1e-3:
            self.scale *= (self.target_scale / self.scale) ** (0.06 if self.target_scale > self.scale else 0.002)

    def snap_to_target(self) -> None:
        self.center, self.scale = self.target_center, self.target_scale

    def set_view(self, view: View) -> None:
        self.center = complex(view.left + view.right, view.bottom + view.top) / 2
        self.scale = min(view.width / self.half_width, view.height / self.half_height) / 2

    def get_ranges(self) -> Layer:
        """Return the visible ranges of x and y."""
        x, y = self.center.real, self.center.imag
        half_width, half_height = self.scale * self.half_width, self.visible_half_height
        return {"x": [x - half_width, x + half_width], "y": [y - half_height, y + half_height]}
