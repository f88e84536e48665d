"""The smoke solver, against analytic and published results."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import run_steps

from sims.chance import normal
from sims.figures.smoke import Smoke
from sims.figures.smoke.scene_objects import SceneObject
from sims.figures.smoke.scenes import CYLINDER_RADIUS_M, GHIA_PROFILE
from sims.smoke import Boundaries, Fluid, Grid, Sides

DT_S = 1 / 60


def compute_divergence(fluid):
    """Return each fluid cell's net outflow, computed without the solver's kernels."""
    u, v = (fluid.grid.reshape(field).astype(float) for field in (fluid.u, fluid.v))
    out = (
        np.diff(u[2:-2, 2:-1], axis=1)
        + np.diff(v[2:-1, 2:-2], axis=0)
        - fluid.grid.get_interior(fluid.boundaries.source)
    )
    return out[fluid.grid.get_interior(fluid.boundaries.fluid) > 0]


def project_and_measure_reduction(fluid, solver="multigrid"):
    before = np.linalg.norm(compute_divergence(fluid))
    fluid.project(solver)
    return before / np.linalg.norm(compute_divergence(fluid))


def create_random_fluid(grid, sides, capsules=()):
    fluid = Fluid(grid, sides)
    fluid.set_boundaries(Boundaries(grid, sides, capsules))
    fluid.u[:], fluid.v[:] = normal(1, 2, len(fluid.u)) + 1
    fluid.apply_forces(DT_S, 0.0, 0.0)
    return fluid


def get_cell_centers(grid):
    j, i = np.indices((grid.height, grid.width)).reshape(2, -1)
    return (i - 1.5) * grid.cell_m, (j - 1.5) * grid.cell_m


@pytest.mark.parametrize("scene", ["plume", "street", "cavity", "emitters"])
def test_projection_reduces_divergence_thousandfold(scene, monkeypatch):
    sim, reductions, project = Smoke(scene=scene), [], Fluid.project

    def record_projection(fluid, solver):
        before = compute_divergence(fluid)
        project(fluid, solver)
        reductions.append(np.linalg.norm(before) / np.linalg.norm(compute_divergence(fluid)))

    monkeypatch.setattr(Fluid, "project", record_projection)
    run_steps(sim, 20)
    assert min(reductions) >= 1000
    assert sim.readouts()["reduction"] == pytest.approx(reductions[-1], rel=0.02)


@pytest.mark.parametrize("rows", [64, 96, 256])
def test_multigrid_cycle_count_is_independent_of_resolution(rows):
    fluid = create_random_fluid(Grid(2 * rows, rows), Sides())
    assert project_and_measure_reduction(fluid) >= 1000
    assert fluid.iterations <= 5


def test_gauss_seidel_matches_forty_reference_sweeps():
    fluid = create_random_fluid(Grid(32, 16), Sides())
    b, p = -compute_divergence(fluid).reshape(16, 32), np.zeros((16, 32))
    red = np.indices(p.shape).sum(0) % 2 == 0

    def sum_neighbours(values):
        padded = np.pad(values, 1)
        return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]

    for colour in [red, ~red] * 40:
        p[colour] = ((b + sum_neighbours(p)) / sum_neighbours(np.ones_like(p)))[colour]
    assert 2 < project_and_measure_reduction(fluid, "gauss_seidel") < 100
    np.testing.assert_allclose(fluid.grid.get_interior(fluid.pressure), p, atol=1e-4)


POINTS = st.builds(complex, st.floats(-0.1, 2.1), st.floats(-0.1, 1.1))
WALLS = st.lists(st.lists(POINTS, min_size=1, max_size=6), max_size=5)


@given(walls=WALLS, wind=st.sampled_from([0.0, 0.7]), wall_velocity=st.complex_numbers(max_magnitude=3))
def test_projection_converges_with_random_walls(walls, wind, wall_velocity):
    capsules = [
        capsule
        for points in walls
        for capsule in SceneObject("obstacle", tuple(points), 0.02).get_capsules(wall_velocity)
    ]
    assert project_and_measure_reduction(create_random_fluid(Grid(128, 64), Sides(wind_m_s=wind), capsules)) >= 1000


def test_cavity_converges_to_ghia_profile():
    sim = run_steps(Smoke(scene="cavity", resolution=128), 720)
    u = np.interp(list(GHIA_PROFILE), [0, *(np.arange(64) + 0.5) / 64, 1], [0, *sim.fluid.centre_line(), 1])
    error = abs(u - list(GHIA_PROFILE.values())).max()
    assert error < 0.02
    assert sim.readouts()["ghia_gap"] == pytest.approx(error)
    assert sim.readouts()["reynolds"] == 100


@pytest.mark.parametrize("viscosity", [0.001, 0.01, 0.05])
def test_vortex_decays_at_analytic_rate(viscosity):
    grid = Grid(64, 64)
    fluid, (x, y) = Fluid(grid, Sides()), get_cell_centers(grid)
    fluid.u[:] = 1e-3 * np.sin(np.pi * (x - grid.cell_m / 2)) * np.cos(np.pi * y)
    fluid.v[:] = -1e-3 * np.cos(np.pi * x) * np.sin(np.pi * (y - grid.cell_m / 2))
    start = fluid.centre_line()[0]
    for _ in range(30):
        fluid.step(DT_S, viscosity_m2_s=viscosity)
    assert np.log(start / fluid.centre_line()[0]) == pytest.approx(2 * np.pi**2 * viscosity * 0.5, rel=0.02)


def test_midpoint_advection_preserves_rigid_rotation():
    grid = Grid(128, 128)
    fluid, (x, y) = Fluid(grid, Sides()), get_cell_centers(grid)
    blob = np.exp(-((x - 0.75) ** 2 + (y - 0.5) ** 2) / 0.06**2)
    fluid.dye[::4] = blob
    for _ in range(60):
        fluid.u[:], fluid.v[:] = -2 * np.pi * (y - 0.5), 2 * np.pi * (x - 0.5)
        fluid.update_vorticity()
        fluid.advect(DT_S, 0.0)
    dye = fluid.dye[::4]
    # After one revolution, Euler's method would leave it 0.07 m nearer the center.
    assert abs(np.average(x + 1j * y, weights=dye) - (0.75 + 0.5j)) < 0.005
    assert dye.sum() == pytest.approx(blob.sum(), rel=0.05)
    assert dye.min() >= 0 and 0.7 < dye.max() <= blob.max()
    assert grid.reshape(fluid.curl)[30, 30] / grid.cell_m == pytest.approx(4 * np.pi, rel=1e-4)


def test_pressure_balances_uniform_buoyancy():
    sim = Smoke(scene="cavity", resolution=128, buoyancy=2.0, view="pressure")
    fluid = sim.fluid = Fluid(sim.fluid.grid, Sides())
    fluid.dye[3::4] = 1
    fluid.apply_forces(DT_S, 2.0, 0.0)
    fluid.project()
    assert abs(fluid.grid.get_interior(fluid.v)).max() < 1e-4
    levels = sim.frame()["signed"]["image"][0][:, 32].astype(float)
    pascals = levels * 2 * sim.readouts()["scale_high"] / 255
    assert np.polyfit((np.arange(64) + 0.5) / 64, pascals, 1)[0] == pytest.approx(1.2 * 2.0, rel=0.01)


@pytest.mark.parametrize("buoyancy", [-2.0, 2.0])
def test_heat_moves_with_sign_of_buoyancy(buoyancy):
    grid = Grid(64, 64)
    fluid, (x, y) = Fluid(grid, Sides()), get_cell_centers(grid)
    fluid.dye[3::4] = np.exp(-((x - 0.5) ** 2 + (y - 0.5) ** 2) / 0.1**2)
    for _ in range(30):
        fluid.step(DT_S, buoyancy_m_s2=buoyancy)
    assert (np.average(y, weights=fluid.dye[3::4]) - 0.5) * np.sign(buoyancy) > 0.03


def test_confinement_increases_enstrophy():
    without, confined = (
        run_steps(Smoke(resolution=128, confinement=confinement), 30).fluid.curl for confinement in (0, 10)
    )
    assert np.square(confined).sum() > 1.5 * np.square(without).sum()


def record_wake(viscosity):
    """Return the transverse velocity behind the cylinder for eight seconds, after the initial transient."""
    sim = run_steps(Smoke(scene="street", viscosity=viscosity), 240)
    return np.array([sim.fluid.grid.get_interior(run_steps(sim, 1).fluid.v)[64, 100] for _ in range(480)])


def test_cylinder_sheds_vortices_only_at_low_viscosity():
    wake_v = record_wake(0.0002)
    zero_crossings = np.flatnonzero((wake_v[:-1] < 0) & (wake_v[1:] >= 0))
    strouhal = 2 * CYLINDER_RADIUS_M / 0.7 / (np.diff(zero_crossings).mean() * DT_S)
    assert 0.17 < strouhal < 0.24
    assert wake_v.std() > 0.1
    assert record_wake(0.005)[240:].std() < 0.005


def test_invalid_grid_and_viscosity_are_rejected():
    with pytest.raises(ValueError, match="at least one cell"):
        Fluid(Grid(0, 0), Sides())
    with pytest.raises(ValueError, match="not negative"):
        Fluid(Grid(8, 8), Sides()).step(1 / 60, viscosity_m2_s=-1)
