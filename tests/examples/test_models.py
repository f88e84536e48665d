"""Checks each example against a known answer or an invariant, with no browser."""

import importlib.util
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from players import create_player, run_steps
from scipy.integrate import solve_ivp

from sims import Pointer

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "examples"


@cache
def import_example(name):
    spec = importlib.util.spec_from_file_location(name, EXAMPLES_DIRECTORY / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_readme_lists_every_example():
    linked_names = re.findall(r"\]\((\w+\.py)\)", (EXAMPLES_DIRECTORY / "README.md").read_text("utf-8"))
    assert sorted(linked_names) == sorted(path.name for path in EXAMPLES_DIRECTORY.glob("*.py"))


def test_resonance_peaks_at_damped_frequency():
    frequency, amplitude = import_example("resonance").resonance(omega0=2, gamma=1).values()
    assert frequency[amplitude.argmax()] == pytest.approx(np.sqrt(4 - 1 / 2), abs=frequency[1])
    assert (amplitude[0], amplitude.max()) == pytest.approx((1 / 4, 1 / np.sqrt(4 - 1 / 4)), rel=1e-4)


@pytest.mark.parametrize(("in_phase", "path_difference"), [(True, 0.5), (False, 1)])
def test_interference_cancels_on_axis_beyond_sources(in_phase, path_difference):
    module = import_example("interference")
    y = module.Y[40, 0]
    height = module.interference((-path_difference, y), (0, y), t=0.3, wavelength=1, in_phase=in_phase)["height"]
    assert height[40, module.X[40] > 0] == pytest.approx(0, abs=1e-12)
    assert height.max() == pytest.approx(2, abs=0.01)


def test_drum_is_eigenfunction_with_fixed_edges():
    result = import_example("drum").square_drum(t=0, m=2, n=3, mix=0.4)
    z, spacing = result["z"], 1 / 60
    laplacian = (np.diff(z, 2, axis=0)[:, 1:-1] + np.diff(z, 2, axis=1)[1:-1]) / spacing**2
    # The second difference has a relative error of (3 pi spacing)^2 / 12 = 0.002.
    assert -laplacian / (2 * np.pi**2 * result["pitch_ratio"] ** 2) == pytest.approx(z[1:-1, 1:-1], abs=0.002)
    assert np.abs([z[0], z[-1], z[:, 0], z[:, -1]]).max() < 1e-12 and z.max() > 0.5


def test_epicycles_of_square_have_known_radii():
    square = np.array([1, 1j, -1, -1j]) + (2 + 1j)
    frequencies, coefficients = import_example("epicycles").compute_fourier_series(square)
    assert frequencies[:5].tolist() == [0, 1, -3, 5, -7]
    assert coefficients[:5] == pytest.approx([2 + 1j, *(8 / (np.pi * frequencies[1:5]) ** 2)], abs=2e-5)


def test_epicycle_arm_ends_on_path():
    layers = import_example("epicycles").fourier_epicycles(np.array([[1, 0, -1, 0], [0, 1, 0, -1]]), t=1.5, circles=100)
    trace, arm = layers["trace"], layers["arm"]
    assert np.abs(trace["x"]) + np.abs(trace["y"]) == pytest.approx(1, abs=0.005)
    assert (arm["x"][-1], arm["y"][-1]) == pytest.approx((0.5, 0.5), abs=0.005)
    assert np.hypot(np.diff(arm["x"]), np.diff(arm["y"])) == pytest.approx(layers["circles"]["radius"])


def test_matching_pursuit_recovers_separated_atoms():
    module = import_example("matching_pursuit")
    atoms = np.array([2 * module.compute_gabor_atom(0.25, 0.125, 2), -module.compute_gabor_atom(0.75, 0.0625)])
    components = module.pursue_matches(atoms.sum(axis=0), np.array(module.DICTIONARIES["Gabor"]), 2)
    assert components == pytest.approx(atoms, abs=1e-9)


@pytest.mark.parametrize("dictionary_name", ["Gabor", "Bumps", "Cosines"])
def test_matching_pursuit_conserves_energy(dictionary_name):
    module = import_example("matching_pursuit")
    components = module.pursue_matches(module.SIGNAL, np.array(module.DICTIONARIES[dictionary_name]), 12)
    residual_energy = ((module.SIGNAL - components.sum(axis=0)) ** 2).sum()
    assert (components**2).sum() + residual_energy == pytest.approx((module.SIGNAL**2).sum())
    assert residual_energy < (module.SIGNAL**2).sum() / 2


def test_double_pendulum_conserves_energy_and_diverges():
    def compute_energy(state):
        upper, lower, upper_velocity, lower_velocity = state
        kinetic = upper_velocity**2 + lower_velocity**2 / 2 + upper_velocity * lower_velocity * np.cos(upper - lower)
        return kinetic + 9.81 * (3 - 2 * np.cos(upper) - np.cos(lower))

    model = import_example("double_pendulum").DoublePendulum
    pendulum = model(spread=0.1)
    initial_energy = compute_energy(pendulum.state)
    assert compute_energy(run_steps(pendulum, 600).state) == pytest.approx(initial_energy, rel=1e-4)
    assert pendulum.history.columns()["distance_m"].max() > 1
    assert run_steps(model(angle=30, spread=0.1), 600).history.columns()["distance_m"].max() < 0.01


def test_double_pendulum_matches_reference_integrator():
    module = import_example("double_pendulum")
    pendulum = module.DoublePendulum()
    initial_state = pendulum.state[:, 0]
    solution = solve_ivp(
        lambda _, state: module.compute_derivative(state, 9.81), (0, 1), initial_state, rtol=1e-11, atol=1e-11
    )
    assert run_steps(pendulum, 60).state[:, 0] == pytest.approx(solution.y[:, -1], abs=1e-4)


def test_reaction_diffusion_conserves_mass_and_spreads_at_known_rate():
    react_and_diffuse = import_example("reaction_diffusion").react_and_diffuse
    u, v = np.zeros((2, 41, 41))
    u[20, 20] = 1
    reacting_u, reacting_v = u / 2, u / 2
    for _ in range(15):
        u, v = react_and_diffuse(u, v, 0.0, 0.0)
        reacting_u, reacting_v = react_and_diffuse(reacting_u, reacting_v, 0.0, 0.0)
    assert (u * np.arange(-20, 21) ** 2).sum() == pytest.approx(2 * 0.2 * 15)
    assert reacting_u.sum() + reacting_v.sum() == pytest.approx(1) and reacting_v.sum() > 0.6


@pytest.mark.parametrize("pattern", ["coral", "cells", "maze"])
def test_reaction_diffusion_preset_grows_from_drops(pattern):
    dish = import_example("reaction_diffusion").ReactionDiffusion(pattern=pattern)
    initial_area = (dish.v > 0.15).sum()
    assert (run_steps(dish, 150).v > 0.15).sum() > 2 * initial_area
    assert dish.v.min() >= 0 and dish.u.max() <= 1


def test_pong_paddle_moves_only_while_key_is_held():
    pong = import_example("pong").Pong()
    for held_actions, step_count, expected_y in [({"up"}, 10, 0.4), (set(), 10, 0.4), ({"down"}, 60, -0.82)]:
        pong.keys(frozenset(held_actions))
        assert run_steps(pong, step_count).paddles[0] == pytest.approx(expected_y)


@pytest.mark.parametrize(("paddle_y", "expected_score"), [(0.1, [0, 0]), (0.7, [0, 1])])
def test_pong_ball_is_returned_or_scores(paddle_y, expected_score):
    pong = import_example("pong").Pong(speed=4)
    pong.pointer(Pointer("down", -1, paddle_y))
    pong.ball, pong.velocity = -1 + 0j, -2 + 0j
    assert run_steps(pong, 8).score == expected_score
    assert (pong.velocity.real > 0) == (expected_score == [0, 0])


@pytest.mark.parametrize(
    ("language", "sentence", "expected_reply"),
    [
        ("English", "I need my coffee!", "Why do you want your coffee?"),
        ("English", "I’m tired of myself.", "How long have you been tired of yourself?"),
        ("English", "Nobody listens to me", "Why do you say that nobody listens to you?"),
        ("English", "My mother called", "Tell me more about your mother."),
        ("English", "I want {0} {name}", "Why do you want 0 name?"),
        ("English", "?", "Please go on."),
        ("Kiswahili", "Ninahitaji kitabu changu.", "Kwa nini unahitaji kitabu chako?"),
        ("Kiswahili", "Siwezi kulala", "Kwa nini unafikiri huwezi kulala?"),
        ("Kiswahili", "Nimechoka tangu jana", "Kwa nini unasema umechoka tangu jana?"),
        ("Kiswahili", "Rafiki zangu wananicheka", "Kwa nini unasema rafiki zako wanakucheka?"),
        ("Kiswahili", "Mvua inanyesha", "Tafadhali endelea."),
    ],
)
def test_eliza_reflects_sentence(language, sentence, expected_reply):
    assert import_example("eliza").compose_reply(sentence, language)[0] == expected_reply


def test_eliza_conversation_is_private_and_survives_shared_link():
    model = import_example("eliza").Eliza
    player = create_player(model, language="Kiswahili")
    player.set_settings({"sentence": "Siwezi kulala"})
    with pytest.raises(ValueError, match="at most 200"):
        player.set_settings({"sentence": "a" * 201})
    report = player.build_report()
    assert (report["settings"]["sentence"], report["private"]) == ("", ["state"])
    conversation = create_player(model, **report["query"]).sim.frame()["conversation"]
    assert conversation["text"][-2:] == ("Siwezi kulala", "Kwa nini unafikiri huwezi kulala?")
