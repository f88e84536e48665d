"""The layers that show the bodies at one instant."""

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.layers import build_arrow_polyline

from ..bodies import Bodies, Points, to_complex
from ..presets import Scene
from ..reference_frames import ReferenceFrame
from .annotations import Annotations
from .primitives import UNIT_CIRCLE, build_points, build_polylines


class Stage:
    """Draws `bodies` in `reference_frame`. Arrows and rings scale with the view's `half_height`."""

    def __init__(self, bodies: Bodies, scene: Scene, reference_frame: ReferenceFrame, half_height: float) -> None:
        self.bodies, self.scene, self.reference_frame, self.half_height = bodies, scene, reference_frame, half_height
        self.body_count = len(bodies.tags)
        positions = reference_frame.transform_positions(to_complex(bodies.pos))
        self.positions, self.star_positions = positions[: self.body_count], positions[self.body_count :]
        self.radii = scene.compute_radii(bodies.mass[: self.body_count])

    def build_body_layers(self) -> Frame:
        """Return the bodies, and a cluster's stars with their `rank` from its centre at the start."""
        rank = np.arange(len(self.star_positions), dtype=np.float32) / max(len(self.star_positions), 1)
        return {
            "bodies": build_points(self.positions, radius=self.radii, tag=np.array(self.bodies.tags, np.int32)),
            "stars": build_points(self.star_positions, rank=rank),
        }

    def build_velocity_layers(self, selected_tag: int, show_all: bool) -> Frame:
        """Return velocity arrows, and rings on the selected body and on the tip of its arrow."""
        tags = [tag for tag in self.bodies.tags if show_all or tag == selected_tag]
        rows = [self.bodies.tags.index(tag) for tag in tags]
        shafts = [self.scene.arrow_time * self.reference_frame.transform_velocity(self.bodies[tag]) for tag in tags]
        rings = []
        if selected_tag in tags:
            row = self.bodies.tags.index(selected_tag)
            position = self.positions[row]
            rings.append(position + (self.radii[row] + 0.03 * self.half_height) * UNIT_CIRCLE)
            rings.append(position + shafts[tags.index(selected_tag)] + 0.035 * self.half_height * UNIT_CIRCLE)
        return {
            "velocities": self._build_arrows(self.positions[rows], np.array(shafts, complex)),
            "selection": build_polylines(rings),
        }

    def build_force_layer(self, accelerations: Points) -> Layer:
        """Return force arrows. Their length is the force's fourth root, so that a moon's shows beside a star's."""
        force = self.bodies.mass[: self.body_count] * accelerations[: self.body_count] / self.reference_frame.x_axis
        magnitude = np.maximum(np.abs(force), 1e-300)
        length = 0.3 * self.half_height * (magnitude / magnitude.max(initial=0)) ** 0.25
        return self._build_arrows(self.positions, force / magnitude * length)

    def build_center_of_mass_layer(self) -> Layer:
        return build_points([self.reference_frame.transform_position(self.bodies.get_center_of_mass())])

    def _build_arrows(self, tails: Points, shafts: Points) -> Layer:
        return build_points(build_arrow_polyline(tails, shafts, 0.035 * self.half_height) if len(tails) else [])

    def build_annotation_layers(self, annotations: Annotations) -> Frame:
        transform = self.reference_frame.transform_positions
        vertices = transform(annotations.sectors)
        return {
            "guides": build_polylines(map(transform, annotations.guides)),
            "labels": build_points(
                [self.reference_frame.transform_position(z) for z in annotations.labels.values()],
                text=list(annotations.labels),
            ),
            "sectors": {"xs": vertices.real, "ys": vertices.imag},
        }
