"""A tabulated force law, against closed forms."""

import numpy as np
import pytest

from sims.orbits import METHODS, System
from sims.orbits.force_table import interpolate_force, tabulate_force


@pytest.mark.parametrize("exponent", [-3, -2.2, 0, 1])
def test_table_matches_power_law_and_its_potential(exponent):
    table = tabulate_force(lambda distance: distance**exponent)
    distances = np.geomspace(2e-6, 5e5, 301)
    forces, potentials = np.array([interpolate_force(table, distance**2) for distance in distances]).T
    np.testing.assert_allclose(forces * distances, distances**exponent, rtol=1e-9)
    expected = (distances ** (exponent + 1) - 1) / (exponent + 1) - 1
    np.testing.assert_allclose(potentials, expected, rtol=1e-9, atol=1e-9)


def test_only_inverse_square_selects_closed_form():
    assert not len(tabulate_force(lambda distance: distance**-2.0))
    assert len(tabulate_force(lambda distance: np.exp(-distance / 1e9) / distance**2))


def test_undefined_force_is_rejected():
    with pytest.raises(ValueError, match="NaN at a distance"):
        tabulate_force(lambda distance: np.sqrt(distance - 1))


@pytest.mark.parametrize("dist_sq", [0.0, 1e300, np.inf, np.nan, -np.nan])
def test_lookup_outside_table_is_clamped(dist_sq):
    assert interpolate_force(tabulate_force(lambda distance: distance), dist_sq)[0] == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_every_integrator_follows_table(method):
    """Under a linear force, each body oscillates about the centre of mass at ω² = total mass."""
    pos = np.array([[2.0, -1, 0], [0, 1, -2], [0, 0, 0]])
    system = System([1, 2, 1], pos, np.zeros((3, 3)), force_table=tabulate_force(lambda distance: distance))
    system.advance(1e-4, method, steps=5000)
    np.testing.assert_allclose(system.pos, pos * np.cos(2 * 0.5), atol=1e-3)


def test_adaptive_step_resolves_strong_force_from_rest():
    pos = np.array([[1.0, -1], [0, 0], [0, 0]])
    system = System([1, 1], pos, np.zeros((3, 2)), force_table=tabulate_force(lambda distance: 1e4 * distance**3))
    energy = system.energy()
    system.advance(0.003)
    assert system.energy() == pytest.approx(energy, rel=1e-9)
