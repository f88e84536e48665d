"""The default stage of a function that returns x, y and z."""

import json

import numpy as np
import pytest

from livefig import interact
from livefig.scene import Lines, Mesh

X = np.linspace(-1, 1, 9)


def compute_surface(height=2.0):
    return {"x": X, "y": X, "z": height * np.outer(X, X)}


def compute_helix(turns=2.0):
    return {"x": np.cos(turns * X), "y": np.sin(turns * X), "z": X}


def compute_standing_wave(t):
    return {"x": X, "y": X, "z": np.where(X > 0, np.nan, 3 * np.sin(2 * np.pi * t) * np.outer(X, X))}


def test_surface_has_labelled_axes_and_legend():
    scene = interact(compute_surface, z_label="Height (m)", z_range=(0, np.int64(3)), x_range=(-2, 2)).figure.stage
    mesh, axes = scene.marks
    assert isinstance(mesh, Mesh) and scene.up == "z" and axes.box
    assert (axes.x, axes.y, axes.z, axes.x_label, axes.z_label) == ((-2, 2), None, (0, 3), "x", "Height (m)")
    assert (mesh.colour_map.low, mesh.colour_map.high, mesh.colour_map.label) == (0, 3, "Height (m)")
    assert json.loads(json.dumps(scene.to_spec()))["marks"][1]["y_label"] == "Height (m)"


def test_line_with_equal_scales_is_not_stretched():
    line, axes = interact(compute_helix, equal=True).figure.stage.marks
    assert isinstance(line, Lines) and axes.box is None and axes.initial is None


def test_animation_starts_with_ranges_of_whole_timeline():
    scene = interact(compute_standing_wave, t=(0, 10)).figure.stage
    axes = scene.axes
    assert np.array(axes.initial) == pytest.approx(np.array([(-1, 0), (-1, 1), (-3, 3)]), rel=0.02)
    assert scene.to_spec()["marks"][0]["colour_map"]["initial"] == list(axes.initial[2])
