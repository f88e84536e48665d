"""The edges figure's tables. x and y are pixels from the top left, and rho is measured from the center."""

import numpy as np

from sims.simulation import Frame

from .detection import WHITE, Features, Lines


def build_tables(features: Features, lines: Lines) -> Frame:
    (x, y), (corner_x, corner_y), (columns, rows) = features.edge_points.T, features.corners.T, lines.peaks.T
    return {
        "lines": {
            "theta_deg": rows * 180 / len(lines.space.thetas),
            "rho_px": lines.space.rhos[columns],
            "votes": lines.votes[rows, columns],
        },
        "corners": {
            "x_px": corner_x,
            "y_px": corner_y,
            "response": features.response[corner_y, corner_x] * np.float64(WHITE**4),
        },
        "edges": {
            "x_px": x,
            "y_px": y,
            "gradient_x_levels_per_px": WHITE * features.gradient_x[y, x],
            "gradient_y_levels_per_px": WHITE * features.gradient_y[y, x],
        },
    }
