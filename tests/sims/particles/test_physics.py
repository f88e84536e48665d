"""The particle solver against known answers."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import run_steps

from sims.figures.particles import Particles, scenes
from sims.figures.particles.solver_stepper import SolverStepper
from sims.particles import parts
from sims.particles.catenary import catenary
from sims.particles.constraints import WAKE_THRESHOLD, compute_ring_area, project_areas, project_links
from sims.particles.contacts import polygon_contains
from sims.particles.graph_colouring import PADDING, order_constraints
from sims.particles.rig import BEAD_RADIUS_M, Kind, Rig
from sims.particles.solver import STEP_S, Physics, Solver

GRAVITY_M_S2 = 9.81


def find_trapped_particles(rig):
    return [
        p
        for first, end, _ in rig.blobs
        for p in range(len(rig))
        if not first <= p < end and polygon_contains(*rig.pos_m[:, first:end], *rig.pos_m[:, p])
    ]


def test_catenary_matches_cosh():
    ends = np.array([-1.0, math.cosh(1)]), np.array([2.0, math.cosh(2)])
    for start, end in (ends, ends[::-1]):
        x, y = catenary(start, end, math.sinh(1) + math.sinh(2), 20)
        assert y == pytest.approx(np.cosh(x)) and (x[-1], y[-1]) == pytest.approx(end)
    assert catenary(*ends, 3.0, 20) is None


@pytest.mark.parametrize("drop_m", [0, 0.5])
def test_hanging_chain_matches_catenary_not_parabola(drop_m):
    sim = Particles(scene="catenary")
    sim.rig.pos_m[1, -1] -= drop_m
    x, y = run_steps(sim, 900).rig.pos_m
    assert sim.readouts()["catenary_gap_mm"] < 2
    assert np.abs(np.polyval(np.polyfit(x, y, 2), x) - y).max() > 0.02


@pytest.mark.parametrize(
    "settings", [{}, {"method": "pbd"}, {"scene": "blobs"}, {"scene": "blobs", "compliance": 0.008}]
)
def test_blobs_keep_area_and_stay_separate(settings):
    sim = Particles(**settings)
    assert max(run_steps(sim, 1).compute_errors()["area_error_percent"] for _ in range(300)) < 1
    assert not find_trapped_particles(sim.rig)


def test_only_xpbd_stiffness_is_independent_of_iterations():
    runs = {
        count: run_steps(Particles(scene="compare", iterations=count), 400).compute_errors() for count in (1, 3, 10, 30)
    }
    # Each of 16 links carries the load, and the beads of 50 g below it.
    hooke_cm = 100 * Physics().compliance * GRAVITY_M_S2 * sum(scenes.LOAD_KG + 0.05 * below for below in range(16))
    for count, measured in runs.items():
        assert measured["xpbd_stretch_cm"] == pytest.approx(hooke_cm, rel=0.01)
        assert measured["pbd_stretch_cm"] * count == pytest.approx(hooke_cm, rel=0.02)


def test_substeps_converge_faster_than_iterations():
    single_pass_error, iteration_error, substep_error = (
        run_steps(Particles(scene="catenary", substeps=s, iterations=i), 400).compute_errors()["length_error_percent"]
        for s, i in ((1, 1), (1, 20), (20, 1))
    )
    assert single_pass_error > 5 * iteration_error > 25 * substep_error


def test_pendulum_period_and_tension():
    rig = Rig.empty()
    rig.add_particles(parts.to_xy_rows([2j, 2j - 1j * np.exp(0.05j)]), 2.0)
    rig.add_links([(0, 1)], Kind.ROPE)
    rig.pinned[0] = True
    solver = Solver(rig, Physics(damping=0))
    x = np.array([run_steps(solver, 1).rig.pos_m[0, 1] for _ in range(400)])
    before = np.flatnonzero(x[:-1] * x[1:] < 0)
    crossings_s = (before + x[before] / (x[before] - x[before + 1])) * STEP_S
    assert 2 * np.diff(crossings_s).mean() == pytest.approx(math.tau / math.sqrt(GRAVITY_M_S2), rel=2e-3)
    assert solver.tensions_n()[0] == pytest.approx(2 * GRAVITY_M_S2, rel=0.01)


def test_sliding_distance_matches_coulomb_friction():
    rig = Rig.empty()
    parts.ball(rig, -1, 0.1)
    rig.vel_m_s[0] = 3
    run_steps(Solver(rig, Physics(damping=0, friction=0.3)), 90)
    assert rig.pos_m[0, 0] + 1 == pytest.approx(3**2 / (2 * 0.3 * GRAVITY_M_S2), rel=0.01)


def test_collision_conserves_momentum():
    rig = Rig.empty()
    parts.blob(rig, 1.25j, 0.3)
    parts.ball(rig, -0.6 + 1.3j, 0.1)
    rig.vel_m_s[0, -1] = 2
    before = rig.vel_m_s @ rig.mass_kg
    run_steps(Solver(rig, Physics(gravity=0, damping=0)), 30)
    assert rig.vel_m_s[0, -1] < 1.6
    assert rig.vel_m_s @ rig.mass_kg == pytest.approx(before, abs=1e-6)


@pytest.mark.parametrize("radius_m", [0.075, 0.2])
def test_fast_ball_does_not_tunnel_through_rope(radius_m):
    rig = Rig.empty()
    scenes.add_sagging_rope(rig, -1 + 1.3j, 1 + 1.3j, 0.3)
    parts.ball(rig, 2.2j, radius_m)
    rig.vel_m_s[1, -1] = -10
    solver = Solver(rig, Physics())
    assert min(run_steps(solver, 1).rig.pos_m[1, -1] for _ in range(25)) > 0.7


@pytest.mark.parametrize("add_part", [parts.ball, parts.blob])
@pytest.mark.parametrize("offset_m", [0.15 + 0.05j, *(0.02 * k * np.exp(2.4j * k) for k in range(10))])
def test_trapped_part_exits_blob(add_part, offset_m):
    rig = Rig.empty()
    parts.blob(rig, 0.5j, 0.4)
    add_part(rig, 0.5j + offset_m, 0.15)
    assert find_trapped_particles(rig)
    run_steps(Solver(rig, Physics()), 200)
    assert not find_trapped_particles(rig)


@given(st.lists(st.floats(0.01, 10), min_size=2, max_size=2), st.floats(0.1, 3), st.floats(0, 7))
def test_link_projection_is_exact_and_conserves_center_of_mass(masses, length, angle):
    pos, mass = parts.to_xy_rows([0, length * np.exp(1j * angle)]), np.array(masses)
    center = pos @ mass
    points, link_parameters = pos.T.flatten(), [1, 0, 1 / (1 / mass).sum(), *(1 / mass), 0]
    project_links(points, np.array([[0, 1], [0, 0]], np.int32), np.outer(link_parameters, [1, 0]))
    pos = points.reshape(-1, 2).T
    assert math.dist(*pos.T) == pytest.approx(1) and pos @ mass == pytest.approx(center, abs=1e-9)


@given(st.lists(st.floats(0.01, 10), min_size=3, max_size=40))
def test_area_projection_converges_and_conserves_center_of_mass(masses):
    count, mass = len(masses), np.array(masses)
    pos = parts.to_xy_rows(np.exp(1j * math.tau * np.arange(count) / count))
    area, center = count * math.sin(math.tau / count) / 2, pos @ mass
    assert compute_ring_area(pos, 0, count) == pytest.approx(area)
    points = pos.T.flatten()
    for _ in range(4):
        project_areas(points, 1 / mass, np.array([[0, count, 0]], np.int32), np.array([1.05 * area]), 0 * points)
    pos[:] = points.reshape(-1, 2).T
    assert compute_ring_area(pos, 0, count) == pytest.approx(1.05 * area) and pos @ mass == pytest.approx(
        center, abs=1e-9
    )


def test_stepper_matches_solver():
    rig = Rig.empty()
    parts.strand(rig, [-1.5 + 2j, -1.4 + 1j], Kind.CHAIN)
    parts.blob(rig, 1j * (0.3 + BEAD_RADIUS_M), 0.3)
    physics = Physics(substeps=1, iterations=3, damping=0)
    stepper = SolverStepper(rig, physics)
    for _ in range(3):
        stepper.finish_pass()
    Solver(rig, physics).step()
    assert stepper.rig.pos_m == pytest.approx(rig.pos_m, abs=1e-12)


@pytest.mark.parametrize("scene", ["playground", "blobs"])
@pytest.mark.parametrize("steps", [20, 45, 90])
def test_contact_sleeping_does_not_change_result(scene, steps):
    sim = run_steps(Particles(scene=scene), steps)
    sleeping_solver, awake_solver = (
        Solver(sim.rig.copy(), sim.settings.physics._replace(iterations=1)) for _ in range(2)
    )
    sleeping_solver.solve(sleeping_solver.contacts.find(STEP_S))
    contacts, awake_solver.physics = awake_solver.contacts.find(STEP_S), awake_solver.physics._replace(substeps=1)
    assert (awake_solver.contacts.gaps_m[WAKE_THRESHOLD] > 0.01).sum() > 20
    for _ in range(sim.settings.physics.substeps):
        awake_solver.contacts.gaps_m[WAKE_THRESHOLD] = 0
        awake_solver.solve(contacts)
    assert sleeping_solver.rig.pos_m == pytest.approx(awake_solver.rig.pos_m, abs=1e-12)


def test_lesson_shows_every_kind_weighted_by_inverse_mass():
    sim = Particles(scene="lesson")
    start_m = sim.editor.stepper.rig.pos_m.copy()
    at_pin, heavy_and_light = run_steps(sim, 2).editor.stepper.corrections
    assert not at_pin.delta_m[:, 0].any() and at_pin.error_after == pytest.approx(0, abs=1e-9)
    heavy_m, light_m = np.hypot(*heavy_and_light.delta_m)
    assert light_m == pytest.approx(4 * heavy_m) and sim.readouts()["arrows"] == "true size"
    assert np.isfinite(sim.frame()["correction"]["x"]).sum() == 2 * 5
    sim.finish_pass()
    assert {correction.kind for correction in sim.editor.stepper.corrections} == {
        "distance",
        "elastic",
        "area",
        "collision",
        "wall",
    }
    for correction in sim.editor.stepper.corrections:
        start_m[:, correction.particles] += correction.delta_m
    assert start_m == pytest.approx(sim.editor.stepper.rig.pos_m)


@given(st.lists(st.lists(st.integers(0, 9), min_size=3, max_size=3), max_size=60))
def test_colouring_orders_each_constraint_once_in_disjoint_pairs(constraints):
    order = order_constraints(np.array(constraints, np.int32).reshape(-1, 3), 3, 10)
    assert sorted(order[order != PADDING]) == list(range(len(constraints)))
    for first, second in order.reshape(-1, 2):
        assert first != PADDING and (second == PADDING or not {*constraints[first]} & {*constraints[second]})


@pytest.mark.parametrize("scene", ["playground", "blobs"])
def test_paired_projection_matches_sequential(scene):
    sim = run_steps(Particles(scene=scene), 90)
    sequential, paired = (SolverStepper(sim.rig, sim.settings.physics) for _ in range(2))
    sequential.finish_pass()
    for kind in paired.list_constraints():
        paired.project_constraints(kind)
    assert sum(correction.kind == "collision" for correction in sequential.corrections) > 3
    assert sequential.rig.pos_m == pytest.approx(paired.rig.pos_m, abs=1e-8)


def test_catenary_accepts_sequences():
    assert catenary((1, 2), [3, 2.5], 4, 6)[:, [0, -1]] == pytest.approx(np.array([[1, 3], [2, 2.5]]))
