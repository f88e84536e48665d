"""`Scene`, which holds the marks and cameras of a 3-D stage."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from .. import theme
from ..plot_math import has_formula, typeset_label
from ..support.errors import BuildError
from .axes import Axes
from .cameras import Camera, FittedCamera
from .colours import parse_colour
from .marks import Globes, Mark, Mesh
from .scenery import Floor, Mountains, Stars
from .spec import convert_members
from .values import Triple, When

#: Each default is by the axis that is up.
DEFAULT_LIGHTS = {"y": (-0.5, 0.6, 0.65), "z": (-0.5, -0.65, 0.6)}
#: With axes, each horizontal coordinate increases to the right.
AXES_DIRECTIONS = {"y": (-0.72, 0.36, 0.6), "z": (0.52, -0.74, 0.43)}
PLAIN_DIRECTIONS = {"y": Camera().position, "z": (2.0, -3.0, 1.5)}
#: In radii of the box. The perspective is mild, so that ticks look evenly spaced.
AXES_DISTANCE = 6.0


class Scene:
    """A stage of marks.

    With no `camera`, the view fits the data. Of several cameras, the first whose `when` holds is used, or else the
    last. `up` is the vertical axis. `axes=True` adds `Axes()`, which is the default unless there is a `Camera`, a
    `Floor`, `Mountains`, `Stars` or `Globes`. `light` points towards the key light. Globes are lit from there too,
    unless there is a `lamp`: the position of a point light.
    """

    def __init__(
        self,
        *marks: Mark | Axes | Floor | Mountains | Stars,
        camera: Camera | FittedCamera | Sequence[Camera] = (),
        up: Literal["y", "z"] = "y",
        axes: bool | None = None,
        light: Triple | None = None,
        lamp: Triple | None = None,
        background: str = theme.SURFACE,
    ) -> None:
        if up not in ("y", "z"):
            raise BuildError(f'up takes "y" or "z"; got {up!r}.')
        if not isinstance(axes, bool | None):
            raise BuildError("axes takes True or False. List Axes(...) among the marks: Scene(Axes(...), Lines(...)).")
        for mark in (mark for mark in marks if not isinstance(mark, Mark | Axes | Floor | Mountains | Stars)):
            raise BuildError(f'A scene takes marks, such as Lines("trail") or Axes(); got {mark!r}.')
        camera = camera or FittedCamera()
        self.fitted_camera = camera if isinstance(camera, FittedCamera) else None
        if axes is None:
            has_scenery = any(isinstance(mark, Floor | Mountains | Stars | Globes) for mark in marks)
            axes = bool(self.fitted_camera) and not has_scenery
        if axes and not any(isinstance(mark, Axes) for mark in marks):
            marks = (*marks, Axes())
        self.marks = marks
        self.up = up
        if isinstance(camera, FittedCamera):
            camera = self._create_rig(camera)
        self.cameras = [camera] if isinstance(camera, Camera) else list(camera)
        self.follows = [camera.follow for camera in self.cameras if camera.follow]
        self.light = DEFAULT_LIGHTS[up] if light is None else light
        self.lamp = lamp
        self.background = parse_colour(background)
        self._check_marks()
        self._typeset_labels = self._typeset_formulas()

    @property
    def axes(self) -> Axes | None:
        return next((mark for mark in self.marks if isinstance(mark, Axes)), None)

    @property
    def layers(self) -> set[str]:
        """The layers that it draws."""
        mark_layers = {layer for mark in self.marks if isinstance(mark, Mark) for layer in mark.get_layer_names()}
        return mark_layers | {follow.layer for follow in self.follows}

    @property
    def files(self) -> list[Path]:
        """The pictures that the site must include."""
        textures = [mark.texture for mark in self.marks if isinstance(mark, Mesh) and isinstance(mark.texture, Path)]
        looks = [look for mark in self.marks if isinstance(mark, Globes) for look in mark.looks]
        return textures + [path for look in looks for path in look.files]

    @property
    def conditions(self) -> list[When]:
        """The `when` condition of everything in it that depends on a setting."""
        colour_maps = [mark.colour_map for mark in self.marks if isinstance(mark, Mark) and mark.colour_map]
        edges = [mark.edges for mark in self.marks if isinstance(mark, Mesh) and mark.edges]
        parts: list[Any] = [*self.marks, *self.cameras, *colour_maps]
        return [part.when for part in parts] + edges + [dict.fromkeys(follow.settings, ()) for follow in self.follows]

    def to_spec(self) -> dict[str, Any]:
        """Describe the scene to the page, as JSON values."""
        parts = {"marks": self.marks, "cameras": self.cameras, "light": self.light, "lamp": self.lamp}
        has_themed_background = self.background in {theme.SURFACE, theme.PAPER}
        return {
            "kind": "scene",
            "layers": sorted(self.layers),
            "up": self.up,
            "is_fitted": bool(self.fitted_camera),
            "math": self._typeset_labels,
            "background": self.background,
            # As in a plot, "black" follows the theme, so that it stays visible.
            "black": theme.INK if has_themed_background else "#000000",
            **convert_members(parts, self.up),
        }

    def _typeset_formulas(self) -> dict[str, Any]:
        """Return the outlines of each title of an axis or a legend that has LaTeX in it."""
        labels = [mark.colour_map.label for mark in self.marks if isinstance(mark, Mark) and mark.colour_map]
        labels += [self.axes.x_label, self.axes.y_label, self.axes.z_label] if self.axes else []
        return {label: typeset_label(label) for label in labels if has_formula(label)}

    def _create_rig(self, camera: FittedCamera) -> Camera:
        """Return the camera that views the data once the page has scaled them into the unit sphere."""
        default_direction = (AXES_DIRECTIONS if self.axes else PLAIN_DIRECTIONS)[self.up]
        direction = default_direction if camera.direction is None else camera.direction
        distance = AXES_DISTANCE if self.axes else math.hypot(*Camera().position)
        x, y, z = (component * distance / math.hypot(*direction) for component in direction)
        return Camera((x, y, z), zoom=camera.zoom)

    def _check_marks(self) -> None:
        if not all(isinstance(camera, Camera) for camera in self.cameras):
            raise BuildError("camera takes a Camera, a list of them, or one FittedCamera.")
        has_floor = any(isinstance(mark, Floor) for mark in self.marks)
        if has_floor and self.light["xyz".index(self.up)] <= 0:
            raise BuildError(f"A scene with a floor needs its light above it: give `light` a positive {self.up}.")
        if (axes_count := sum(isinstance(mark, Axes) for mark in self.marks)) > 1:
            raise BuildError(f"A scene takes one Axes; got {axes_count}.")
        if self.axes and self.axes.box and (has_floor or not self.fitted_camera):
            raise BuildError(
                "Axes(box=...) stretches the scene, so it cannot have a Floor or a Camera. "
                "To choose the view, give camera=FittedCamera(direction)."
            )
