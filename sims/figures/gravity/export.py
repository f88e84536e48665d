"""The gravity figure's tables, in the chosen frame of reference and in units where G = 1."""

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.export import concatenate_tables, rename_columns
from sims.toolkit.layers import transpose_rows

from .bodies import Bodies, Body, to_complex
from .reference_frames import ReferenceFrame, transform_paths
from .trails import Trails


def build_tables(bodies: Bodies, trails: Trails, anchor_tags: list[int], chart_columns: Layer) -> Frame:
    """Return the bodies, a cluster's stars, the trails and the charts."""
    frame, rows = ReferenceFrame.from_anchors(bodies, anchor_tags), []
    for index, (position, velocity) in enumerate(zip(to_complex(bodies.pos), to_complex(bodies.vel), strict=True)):
        body = Body(0, float(bodies.mass[index]), complex(position), complex(velocity))
        position, velocity = frame.transform_position(body.position), frame.transform_velocity(body)
        rows.append((body.mass, position.real, position.imag, velocity.real, velocity.imag))
    headings, body_count = ("mass", "x", "y", "vx", "vy"), len(bodies.tags)
    trails.sync_tags(bodies)
    padded_paths = transform_paths(trails.positions, bodies, anchor_tags).T
    paths = {tag: path[np.isfinite(path)] for tag, path in zip(bodies.tags, padded_paths, strict=True)}
    return {
        "bodies": {"body": list(bodies.tags)} | transpose_rows(headings, rows[:body_count]),
        "stars": transpose_rows(headings, rows[body_count:]),
        "trails": concatenate_tables("body", {tag: {"x": path.real, "y": path.imag} for tag, path in paths.items()}),
        "history": rename_columns(chart_columns, energy="energy_error", angular_momentum="angular_momentum_error"),
    }
