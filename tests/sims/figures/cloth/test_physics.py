"""The cloth against known answers."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import run_steps

from sims.figures.cloth import Cloth
from sims.figures.cloth.forces import (
    AIR_DENSITY_KG_M3,
    FABRIC_DENSITY_KG_M2,
    PRESSURE_COEFFICIENT,
    SKIN_DRAG_COEFFICIENT,
    add_aerodynamic_forces,
)
from sims.figures.cloth.scenes import BALL_RADIUS_M, Scene
from sims.figures.cloth.sheet import COLLISION_MARGIN_M, SELF_COLLISION_DISTANCE, STEP_S, Sheet
from sims.spatial_hash import SpatialHash

GRAVITY_M_S2 = 9.81


def build_flat_grid(resolution, u_axis, v_axis, origin=(0, 0, 0)):
    v, u = np.indices((resolution, resolution)) / (resolution - 1)
    return np.array([o + a * u + d * v for o, a, d in zip(origin, u_axis, v_axis, strict=True)])


def step_sheet(sheet, steps, substeps=15, gravity=GRAVITY_M_S2, damping=0.0, friction=0.0, self_collision=False):
    for _ in range(steps):
        sheet.drive_kinematic_bodies()
        sheet.apply_forces(gravity, damping, 0, 0)
        sheet.solve(substeps, friction, self_collision)


@pytest.mark.parametrize("substeps", [1, 15, 60])
def test_free_fall_matches_analytic_solution(substeps):
    cloth = Cloth(scene="drape", resolution=16, substeps=substeps, damping=0)
    start = cloth.frame()["cloth"]["y"].mean()
    for _ in range(12):
        cloth.step()
    t, dt = cloth.time_s, STEP_S / substeps
    # Semi-implicit Euler runs half a substep ahead.
    assert start - cloth.frame()["cloth"]["y"].mean() == pytest.approx(GRAVITY_M_S2 * t * (t + dt) / 2, rel=2e-4)


def test_damping_sets_terminal_velocity():
    sheet = Sheet(Scene(build_flat_grid(9, (1, 0, 0), (0, 0, 1)), []))
    step_sheet(sheet, 240, damping=2.0)
    assert sheet.vel_m_s[1, sheet.mesh.active_slots] == pytest.approx(-GRAVITY_M_S2 / 2, rel=0.02)


def measure_stretch_m(resolution, substeps, compliance):
    sheet = Sheet(
        Scene(build_flat_grid(resolution, (1, 0, 0), (0, -1, 0)), [(0, column) for column in range(resolution)])
    )
    sheet.set_compliances(compliance, 1e5)
    step_sheet(sheet, 120, substeps, damping=10.0)
    return -sheet.get_grid_positions_m()[1, -1].mean() - 1


@pytest.mark.parametrize("compliance", [0.03, 0.1])
@pytest.mark.parametrize(("resolution", "substeps"), [(8, 5), (8, 15), (8, 60), (17, 15), (17, 60), (33, 30)])
def test_strip_extension_matches_stretch_compliance(resolution, substeps, compliance):
    # A bar under its own weight W stretches as if W / 2 hung from its end.
    expected_m = compliance * FABRIC_DENSITY_KG_M2 * GRAVITY_M_S2 / 2
    # One iteration leaves each edge up to dt² / m softer than it should be.
    solver_error_m = GRAVITY_M_S2 * (resolution * STEP_S / substeps) ** 2 / 2
    assert measure_stretch_m(resolution, substeps, compliance) == pytest.approx(
        expected_m, abs=0.02 * expected_m + solver_error_m
    )


def test_error_is_second_order_in_substep():
    coarse, medium, fine = (measure_stretch_m(16, substeps, 0.03) for substeps in (5, 10, 20))
    assert (coarse - medium) / (medium - fine) == pytest.approx(4, rel=0.15)


@pytest.mark.parametrize("resolution", [9, 17])
def test_cantilever_deflection_matches_bend_compliance(resolution):
    compliance, spacing = 0.2, 1 / (resolution - 1)
    clamped_particles = [(row, column) for row in (0, 1) for column in range(resolution)]
    sheet = Sheet(Scene(build_flat_grid(resolution, (1, 0, 0), (0, 0, 1)), clamped_particles))
    sheet.set_compliances(0, compliance)
    for _ in range(240):
        sheet.apply_forces(GRAVITY_M_S2, 8.0, 0, 0)
        sheet.solve(400, 0, False)
    # Each bending constraint turns by its moment times the compliance and the spacing; the limit is Euler's qL⁴ / 8EI.
    outboard_counts = np.arange(1, resolution - 1)
    moments = FABRIC_DENSITY_KG_M2 * GRAVITY_M_S2 / resolution * spacing * outboard_counts * (outboard_counts + 1) / 2
    droop = (compliance * moments * spacing * outboard_counts * spacing).sum()
    assert -sheet.get_grid_positions_m()[1, -1].mean() == pytest.approx(droop, rel=0.05)


@given(st.integers(8, 24), st.integers(0, 2**32 - 1), st.sampled_from([0, 1e-3]), st.booleans())
def test_internal_constraints_conserve_momentum(resolution, seed, compliance, self_collision):
    rng = np.random.default_rng(seed)
    sheet = Sheet(Scene(build_flat_grid(resolution, (1, 0, 0), (0, 0, 1), (-0.5, 0, -0.5)), []))
    sheet.set_compliances(compliance, 1e4)
    slots = sheet.mesh.active_slots
    sheet.vel_m_s[:, slots] = rng.normal(size=(3, len(slots))) + rng.normal(size=(3, 1))
    before = sheet.vel_m_s[:, slots].copy()
    step_sheet(sheet, 10, gravity=0, friction=0.5, self_collision=self_collision)
    after = sheet.vel_m_s[:, slots]
    # Each projection rounds a position by 1e-7 m, or 1e-4 m/s; 1,800 of them, over 64 particles, accumulate to 2e-4.
    assert after.mean(axis=1) == pytest.approx(before.mean(axis=1), abs=1e-3)
    assert after.var(axis=1).sum() < 0.9 * before.var(axis=1).sum()


def test_spinning_sheet_conserves_angular_momentum():
    sheet = Sheet(Scene(build_flat_grid(12, (1, 0, 0), (0, 0, 1), (-0.5, 0, -0.5)), []))
    sheet.vel_m_s[:] = np.cross([1, 2, 0], sheet.pos_m, axis=0)
    before = np.cross(sheet.pos_m, sheet.vel_m_s, axis=0).sum(axis=1)
    step_sheet(sheet, 60, gravity=0)
    after = np.cross(sheet.pos_m, sheet.vel_m_s, axis=0).sum(axis=1)
    assert np.linalg.norm(after - before) < 0.01 * np.linalg.norm(before)


@pytest.mark.parametrize("angle", [0, 0.4, 1.0, math.pi / 2, 2.5])
def test_wind_pressure_acts_along_normal(angle):
    sheet = Sheet(Scene(build_flat_grid(9, (math.cos(angle), 0, math.sin(angle)), (0, -1, 0)), []))
    normal, wind = np.array([math.sin(angle), 0, -math.cos(angle)]), np.array([3.0, 0, 0])
    mesh, row_winds_m_s = sheet.mesh, np.repeat(wind[:, None], 9, axis=1).astype(np.float32)
    add_aerodynamic_forces(
        sheet.acc_m_s2,
        sheet.pos_m,
        sheet.vel_m_s,
        sheet.inv_mass,
        mesh.neighbours,
        mesh.grid_indices,
        row_winds_m_s,
        STEP_S,
    )
    pressure_pa = (
        AIR_DENSITY_KG_M3 / 2 * 3 * (PRESSURE_COEFFICIENT * (wind @ normal) * normal + SKIN_DRAG_COEFFICIENT * wind)
    )
    assert np.allclose(sheet.acc_m_s2.T[mesh.active_slots], pressure_pa / FABRIC_DENSITY_KG_M2, atol=1e-4)


def test_flag_extends_and_oscillates():
    cloth, tip_positions = run_steps(Cloth(scene="flag", resolution=32), 120), []
    for _ in range(240):
        cloth.step()
        tip_positions.append(cloth.sheet.get_grid_positions_m()[:, 16, -1])
    x, _, z = np.transpose(tip_positions)
    assert x.mean() > 0.25
    assert np.count_nonzero(np.diff(z > z.mean())) >= 8
    assert z.std() > 0.03
    assert cloth.sheet.torn_edge_count == 0


@pytest.mark.parametrize("friction", [0.2, 0.5, 1.0])
def test_sliding_distance_matches_coulomb_friction(friction):
    sheet = Sheet(Scene(build_flat_grid(9, (1, 0, 0), (0, 0, 1), (0, COLLISION_MARGIN_M, 0)), [], floor_m=0))
    sheet.vel_m_s[0, sheet.mesh.active_slots] = 1.5
    step_sheet(sheet, 90, friction=friction)
    assert sheet.get_grid_positions_m()[0].mean() - 0.5 == pytest.approx(
        1.5**2 / (2 * friction * GRAVITY_M_S2), rel=0.02
    )


@pytest.mark.parametrize(("friction", "is_held"), [(0.5, True), (0, False)])
def test_friction_holds_drape_on_ball(friction, is_held):
    cloth = run_steps(Cloth(scene="drape", resolution=24, friction=friction), 300)
    grid, center = cloth.sheet.get_grid_positions_m(), cloth.sheet.balls[0, :3]
    assert (grid[1].max() > center[1] + BALL_RADIUS_M) == is_held
    assert 0 < grid[1].min() < 0.01
    assert np.linalg.norm(grid.reshape(3, -1).T - center, axis=1).min() > BALL_RADIUS_M


@pytest.mark.parametrize("self_collision", [True, False])
def test_self_collision_separates_stacked_pieces(self_collision):
    resolution = 24
    pos = build_flat_grid(resolution, (1, 0, 0), (0, 0, 1), (0, COLLISION_MARGIN_M, 0))
    pos[:, 12:] += np.array([0.01, 0.25, -0.51])[:, None, None]
    sheet = Sheet(Scene(pos, [], floor_m=0))
    seam = np.zeros_like(sheet.mesh.intact_edges)
    seam[1:, 11] = True
    sheet.cut_edges(seam)
    step_sheet(sheet, 60, friction=0.5, self_collision=self_collision)
    lower, upper = sheet.get_grid_positions_m()[1, 2:10, 2:-2], sheet.get_grid_positions_m()[1, 14:-2, 2:-2]
    assert (upper.min() - lower.max() > 0.7 * SELF_COLLISION_DISTANCE * sheet.mesh.spacing_m) == self_collision


def count_self_intersections(cloth):
    """Return how many edges pass through a triangle."""
    pos, faces = cloth.sheet.get_grid_positions_m().reshape(3, -1).T.astype(float), np.transpose(cloth.sheet.mesh.faces)
    centers = pos[faces].mean(axis=1).T.astype(np.float32).copy()
    indices = np.arange(len(faces), dtype=np.int32)
    pairs = SpatialHash(len(faces), 200 * len(faces)).find_close_pairs(
        centers, indices, 1.6 * cloth.sheet.mesh.spacing_m
    )
    first_faces, second_faces = faces[np.concatenate([pairs, pairs[:, ::-1]]).T]
    is_disjoint = (first_faces[:, :, None] != second_faces[:, None, :]).all(axis=(1, 2))
    (a, b, c), ends = pos[first_faces[is_disjoint].T], pos[second_faces[is_disjoint].T]
    count = 0
    for k in range(3):
        p, q = ends[k], ends[k - 1]
        sides = [np.vecdot(np.cross(u - p, v - p), q - p) > 0 for u, v in ((a, b), (b, c), (c, a))]
        above = [np.vecdot(np.cross(b - a, c - a), end - a) > 0 for end in (p, q)]
        count += np.count_nonzero((sides[0] == sides[1]) & (sides[1] == sides[2]) & (above[0] != above[1]))
    return count


@pytest.mark.parametrize("self_collision", [True, False])
def test_self_collision_prevents_intersections(self_collision):
    cloth, intersection_count = Cloth(scene="drape", resolution=32, friction=0.02, self_collision=self_collision), 0
    for step in range(1, 181):
        cloth.step()
        intersection_count += count_self_intersections(cloth) if step % 30 == 0 else 0
    assert (intersection_count == 0) == self_collision


@pytest.mark.parametrize(("resolution", "steps"), [(8, 120), (37, 120), (64, 90), (129, 40)])
def test_hanging_sheet_neither_sags_nor_tears(resolution, steps):
    cloth = run_steps(Cloth(resolution=resolution), steps)
    side_m = np.linalg.norm(np.diff(cloth.sheet.get_grid_positions_m()[:, :, 0], axis=1), axis=0).sum()
    assert side_m == pytest.approx(1, abs=0.03)
    assert cloth.sheet.torn_edge_count == 0


@given(
    st.fixed_dictionaries(
        {
            "scene": st.sampled_from(["hanging", "flag", "drape"]),
            "resolution": st.sampled_from([8, 25]),
            "self_collision": st.booleans(),
        }
        | {
            name: st.sampled_from(Cloth.param[name].bounds)
            for name in Cloth.param
            if getattr(Cloth.param[name], "bounds", None) and name != "resolution"
        }
    )
)
def test_extreme_settings_stay_finite(settings):
    cloth = run_steps(Cloth(colour_by_strain=True, **settings), 40)
    assert cloth.halted is None
    assert all(np.isfinite(column).all() for column in cloth.frame()["cloth"].values())


def test_nan_halts_run_until_reset():
    cloth = Cloth(scene="drape", resolution=12)
    cloth.sheet.vel_m_s[0, 5] = np.nan
    cloth.step()
    assert cloth.halted == "diverged"
    cloth.restart()
    cloth.step()
    assert cloth.halted is None
