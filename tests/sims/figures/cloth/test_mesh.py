"""The cloth's connectivity."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.figures.cloth.mesh import ClothMesh


def list_constraints(mesh):
    """Return the row-major particle indices of every enabled distance and bending constraint."""
    is_enabled = np.isfinite(mesh.build_compliances(0, 0, 0))
    row_major_indices = mesh.grid_indices[0] * mesh.resolution + mesh.grid_indices[1]
    return [
        tuple(int(row_major_indices[slot + k]) for slot in members)
        for first, count, *members in [*mesh.distance_batches, *mesh.bending_batches]
        for k in np.flatnonzero(is_enabled[first : first + count])
    ]


@pytest.mark.parametrize("resolution", [8, 9, 10, 31])
def test_intact_mesh_has_each_constraint_once(resolution):
    mesh = ClothMesh(resolution)
    constraints = list_constraints(mesh)
    assert (
        len(constraints)
        == len(set(constraints))
        == 2 * resolution * (resolution - 1) + 2 * (resolution - 1) ** 2 + 2 * resolution * (resolution - 2)
    )
    assert {members[1] - members[0] for members in constraints} == {1, resolution - 1, resolution, resolution + 1}
    assert np.shape(mesh.faces) == (3, 2 * (resolution - 1) ** 2)
    for _, count, *members in [*mesh.distance_batches, *mesh.bending_batches]:
        assert np.diff(sorted(members)).min() >= count


@given(st.integers(8, 14), st.integers(0, 2**32 - 1), st.floats(0, 0.4))
def test_constraints_match_visible_faces(resolution, seed, break_probability):
    mesh = ClothMesh(resolution)
    broken = np.random.default_rng(seed).random(mesh.intact_edges.shape) < break_probability
    mesh.remove_edges(broken)
    assert not (mesh.intact_edges & broken).any()
    visible_edges = {frozenset((face[k], face[k - 1])) for face in np.transpose(mesh.faces).tolist() for k in range(3)}
    constrained_edges = {frozenset(members) for members in list_constraints(mesh) if len(members) == 2}
    assert visible_edges <= constrained_edges
    for a, b in map(sorted, constrained_edges - visible_edges):
        # Only the second diagonal of a cell that is drawn whole.
        assert b - a == resolution - 1
        assert {frozenset(pair) for pair in [(a - 1, a), (a, b + 1), (b + 1, b), (b, a - 1)]} <= visible_edges
    for a, b, c in (members for members in list_constraints(mesh) if len(members) == 3):
        assert {frozenset((a, b)), frozenset((b, c))} <= visible_edges
    intact_edges = mesh.intact_edges
    mesh.remove_edges(np.zeros_like(broken))
    assert np.array_equal(mesh.intact_edges, intact_edges)


def test_geodesic_distance_detours_around_cut():
    mesh = ClothMesh(21)
    straight = np.hypot(*np.indices((21, 21))) / 20
    assert mesh.compute_geodesic_distances_m(mesh.slot_grid[0, 0])[mesh.slot_grid] == pytest.approx(straight, abs=1e-4)
    slit = np.zeros_like(mesh.intact_edges)
    slit[1:, 10, :15] = True
    mesh.remove_edges(slit)
    detour_m = (np.hypot(10, 15) + np.hypot(10, 15)) / 20
    assert detour_m <= mesh.compute_geodesic_distances_m(mesh.slot_grid[0, 0])[mesh.slot_grid[20, 0]] <= 1.09 * detour_m
