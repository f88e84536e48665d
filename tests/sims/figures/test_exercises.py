"""Each built-in exercise's solution gives a known answer, and leaves every kernel compiled."""

import importlib
import math
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from editing_driver import apply_replacements, open_editing_driver
from players import create_player, run_steps

from livefig.manifest import load_manifest
from livefig.site import editing_kit, exercises, figure_loader
from sims import figures
from sims.editing.source_files import SourceFiles
from sims.orbits import orbital_elements
from sims.orbits.solar.bodies import EARTH, NAMES, SUN
from sims.orbits.solar.integrator import LIGHT_SPEED_AU_DAY
from sims.settings import format_value

FIGURE_NAMES = ["cloth", "solar-system", "draw-a-curve", "gravity", "descent"]


@pytest.fixture(scope="module")
def site_manifest():
    return load_manifest(Path(__file__).parents[3]).select_figures(FIGURE_NAMES)


@pytest.fixture(scope="module")
def exercise_pages(site_manifest):
    return figure_loader.load_pages(site_manifest)


def get_query(exercise, **settings):
    return {name: format_value(value) for name, value in (exercise.settings | settings).items()}


@contextmanager
def import_solved_model(page, exercise):
    """Import the figure's package again with the solution applied, and restore the original afterwards."""
    package = f"sims.figures.{page.name.replace('-', '_')}"
    modules = page.figure.source
    rendered = {
        "model": page.figure.model_spec,
        "listed_modules": [module.__name__ for module in modules],
        "listed_sources": [module.__file__ for module in modules],
    }
    entries = editing_kit.describe_editable_files(page, rendered)
    files = SourceFiles(entries)
    files.is_model_module = lambda name: name.startswith(package)
    originals = {name: module for name, module in sys.modules.items() if name.startswith(package)}
    sources = {entry["path"]: entry["source"] for entry in entries}
    with (
        patch.object(sys, "meta_path", [*sys.meta_path]),
        patch("sims.kernels.defined_kernels", []),
        patch.dict(vars(figures)),
        patch.dict("linecache.cache"),
    ):
        try:
            files.apply_edits(apply_replacements(sources, [exercises.locate_solution(page.figure, exercise)[:3]]))
            yield getattr(importlib.import_module(package), page.figure.model.__name__)
        finally:
            sys.modules.update(originals)


@pytest.fixture
def open_solution(exercise_pages):
    """Return a function that opens a simulation at an exercise's settings, with or without its solution."""

    def open_simulation(name, index, is_solved=True, **settings):
        page = exercise_pages[name]
        exercise = page.exercises[index]
        if not is_solved:
            return create_player(page.figure.model, **get_query(exercise, **settings)).sim
        with import_solved_model(page, exercise) as model:
            return create_player(model, **get_query(exercise, **settings)).sim

    return open_simulation


def test_planet_keeps_cloth_off_floor(open_solution):
    def compute_min_height_m(is_solved):
        sheet = run_steps(open_solution("cloth", 0, is_solved, resolution=32), 150).sheet
        return sheet.get_grid_positions_m()[1].min()

    assert compute_min_height_m(False) < 0.02 < 0.05 < compute_min_height_m(True)


def test_planet_has_inverse_square_field(open_solution):
    sheet = open_solution("cloth", 0, resolution=8).sheet
    sheet.apply_forces(9.81, 0, 0, 0)
    offset_m = (sheet.ball_m - sheet.pos_m)[:, sheet.mesh.active_slots]
    expected = 9.81 * 0.24**2 * offset_m / np.linalg.norm(offset_m, axis=0) ** 3
    np.testing.assert_allclose(sheet.acc_m_s2[:, sheet.mesh.active_slots], expected, rtol=1e-5)


def test_cloth_resonates_at_frequency_of_hanging_chain(open_solution):
    """The natural frequency is proportional to √g, so other values of g detune it."""

    def measure_amplitude_m(gravity):
        sim = run_steps(open_solution("cloth", 1, resolution=16, gravity=gravity), 1200)
        return np.ptp([run_steps(sim, 2).sheet.get_grid_positions_m()[2, -1].mean() for _ in range(100)]) / 2

    assert measure_amplitude_m(9.81) > 2 * max(measure_amplitude_m(9.81 / 3), measure_amplitude_m(25))


def test_stopped_earth_falls_in_free_fall_time(open_solution):
    sim = open_solution("solar-system", 0, date="2027-04-04")
    start_day, state = sim.day, sim.trajectory.state
    distance_au = math.dist(state[:3, EARTH], state[:3, SUN])
    while "Earth" not in sim.readouts()["message"] and sim.day < start_day + 100:
        sim.step()
    assert sim.day - start_day == pytest.approx(365.25 * (distance_au / 2) ** 1.5 / 2, abs=0.3)
    assert sim.readouts()["experiment"].startswith("Not the real sky")
    assert sim.save() is None
    sim.real_sky()
    assert sim.readouts()["experiment"] == sim.readouts()["message"] == ""


def test_slow_light_precesses_mercury_by_einstein_formula(open_solution):
    sim, mercury = open_solution("solar-system", 1, date="2027-04-04"), NAMES.index("mercury")
    days = np.arange(0, 3650, 7.0)
    states = np.array([sim.trajectory.get_state(sim.day + day) for day in days])
    gm, (r, v) = states[0, 6, SUN], np.split(states[:, :6, mercury] - states[:, :6, SUN], 2, axis=1)
    eccentricity = np.cross(v, np.cross(r, v)) / gm - r / np.linalg.norm(r, axis=1, keepdims=True)
    rate_rad_day = np.polyfit(days, np.unwrap(np.arctan2(eccentricity[:, 1], eccentricity[:, 0])), 1)[0]
    elements = orbital_elements(gm, r[0], v[0])
    semi_latus_au = elements.semi_major_axis * (1 - elements.eccentricity**2)
    expected_rad = 6 * math.pi * gm / ((LIGHT_SPEED_AU_DAY / 500) ** 2 * semi_latus_au)
    # The formula is of first order in GM / (c² a), and the osculating elements vary by several times that.
    assert rate_rad_day * elements.period == pytest.approx(expected_rad, rel=0.15)


def test_equal_units_stay_equal(open_solution):
    sim = run_steps(open_solution("draw-a-curve", 0), 60)
    (w, b), (v, _) = sim.run.network.get_layers(sim.run.network.weights)
    assert np.ptp(w) == np.ptp(b) == np.ptp(v) == 0
    assert w[0, 0] != np.float32(0.1)
    assert sim.readouts()["loss"] > 100 * run_steps(open_solution("draw-a-curve", 0, False), 60).readouts()["loss"]


def test_constructed_network_interpolates_knots(open_solution):
    run = open_solution("draw-a-curve", 1).run
    knots, x = np.linspace(-1, 1, 17), np.linspace(-1, 1, 200)
    heights = 0.42 * np.sin(4.6 * knots + 0.5) + 0.3 * np.sin(10.4 * knots - 0.4)
    np.testing.assert_allclose(run.predict(x), np.interp(x, knots, heights), atol=3e-3)


def record_planet_offsets(sim, step_count):
    offsets = []
    for _ in range(step_count):
        offsets.append(sim.run.bodies[2].position - sim.run.bodies[1].position)
        sim.step()
    return np.array(offsets)


def test_steeper_law_has_newtons_apsidal_angle(open_solution):
    sim = open_solution("gravity", 0, start_speed=1.01, time_step=0.001)
    offsets = record_planet_offsets(sim, 2500)
    periapsis = 500 + np.abs(offsets[500:]).argmin()
    assert np.degrees(np.unwrap(np.angle(offsets))[periapsis]) == pytest.approx(360 / math.sqrt(3 - 2.2), abs=0.3)
    readouts = sim.readouts()
    assert readouts["energy_error"] < 1e-12
    assert readouts["area"] == pytest.approx(readouts["area_before"], rel=1e-4)
    assert readouts["circular_speed"] == pytest.approx(readouts["orbit_speed"], rel=0.03)
    assert readouts["eccentricity"] == readouts["escape_speed"] == "n/a"
    assert "third_law" not in readouts
    assert not len(sim.frame()["guides"]["x"])


def test_spring_gives_centred_ellipse(open_solution):
    offsets = record_planet_offsets(open_solution("gravity", 1), 800)
    phase_rad = math.sqrt(1.001) * 0.008 * np.arange(800)
    np.testing.assert_allclose(offsets, 0.45 * (np.cos(phase_rad) + 1.6j * np.sin(phase_rad)), atol=1e-9)


def test_other_law_applies_to_every_preset(open_solution):
    sim = open_solution("gravity", 0, bodies=100)
    for preset in sim.param.preset.objects:
        sim = run_steps(create_player(type(sim), preset=preset, bodies="100").sim, 16)
        sim.frame()
        assert sim.readouts()["energy_error"] < (1e-3 if preset == "cluster" else 1e-11), preset


def test_newtons_method_solves_bowl_in_one_step(open_solution):
    run = open_solution("descent", 0, surface="bowl").runs["custom"]
    assert (run.status, run.step_count) == ("converged", 1)
    run = open_solution("descent", 0).runs["custom"]
    assert run.status == "converged" and run.step_count < 10
    np.testing.assert_allclose(run.path[-1], (1, 1), atol=1e-4)


def test_line_search_turns_at_right_angles(open_solution):
    runs = open_solution("descent", 1).runs
    run = runs["custom"]
    moves = np.diff(run.path[:12] @ [1, 1j])
    np.testing.assert_allclose(np.abs(np.angle(moves[1:] / moves[:-1])), math.pi / 2, atol=1e-9)
    # Kantorovich's bound for a condition number of 10, which this start almost attains.
    assert run.losses[1] / run.losses[0] == pytest.approx((9 / 11) ** 2, rel=0.01)
    assert runs["momentum"].step_count < run.step_count


@pytest.mark.parametrize("settings", [{}, {"sgd_rate": 1}, {"surface": "bowl"}, {"max_steps": 3}])
def test_unedited_custom_optimizer_is_sgd(exercise_pages, settings):
    query = {name: format_value(value) for name, value in settings.items()}
    runs = create_player(exercise_pages["descent"].figure.model, optimizers="sgd,custom", **query).sim.runs
    assert runs["custom"].status == runs["sgd"].status
    np.testing.assert_allclose(runs["custom"].history, runs["sgd"].history, rtol=1e-6, atol=1e-9)


@pytest.fixture(scope="module")
def editing_driver(browser, site_manifest):
    with open_editing_driver(browser, site_manifest) as driver:
        yield driver


@pytest.mark.parametrize("name", FIGURE_NAMES)
def test_solutions_leave_every_kernel_compiled(editing_driver, exercise_pages, name):
    page = exercise_pages[name]
    editing_driver.start(name)
    assert len(page.exercises) == 2
    for exercise in page.exercises:
        replacement = exercises.locate_solution(page.figure, exercise)[:3]
        reply = editing_driver.edit(replacement, then=[["step", 3]], query=get_query(exercise))
        assert "error" not in reply, reply["error"]
        assert reply["results"][0]["value"]["notices"] == reply["plain_python"] == []
        assert "output" not in reply
