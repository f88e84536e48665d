"""The Voronoi cells and their rings."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.clusters.voronoi import BOUNDING_HALF_SIZE, compute_cells, compute_clipped_rings


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=12))
def test_cells_tile_plane_and_are_nearest_to_their_centers(sites):
    centers, area = np.array(sites) / 8, 0
    for index, (x, y) in enumerate(zip(*compute_cells(centers), strict=True)):
        vertices = x + 1j * y
        area += (vertices.conj() * np.roll(vertices, -1)).imag.sum() / 2
        distances = np.abs(vertices[:, None] - centers @ [1, 1j])
        assert (distances[:, index] <= distances.min(axis=1) + 1e-9).all()
    assert area == pytest.approx(4 * BOUNDING_HALF_SIZE**2)
    x, y = compute_clipped_rings(centers, np.array([0.01, 3]))
    for index, rings in enumerate((x + 1j * y).reshape(len(centers), 2, -1)):
        distances = np.abs(rings[..., None] - centers @ [1, 1j])
        assert distances[0, :, index] == pytest.approx(0.01)
        assert (distances[..., index] <= distances.min(axis=2) + 1e-9).all()
