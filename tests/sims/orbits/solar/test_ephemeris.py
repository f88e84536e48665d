"""The ephemeris, against JPL's DE421 and known answers."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.orbits import moon_position, orbital_elements, planet_positions
from sims.orbits.solar.ephemeris import FIRST_JD, LAST_JD, WAYPOINTS_PATH, get_j2000_state, get_real_trajectory
from sims.orbits.solar.trajectory import GM, POSITION, SEGMENT_DAYS, VELOCITY, Trajectory

EPOCHS = load_reference("planets")["epochs"]


@pytest.mark.parametrize("epoch", EPOCHS, ids=lambda epoch: str(epoch["jd_tdb"]))
def test_planets_and_moon_match_de421(epoch):
    positions = planet_positions(epoch["jd_tdb"])
    assert list(positions) == list(epoch["heliocentric"])
    for name, position in epoch["heliocentric"].items():
        assert math.dist(positions[name], position) < 5e-6, name
    moon = epoch["moon_geocentric"]
    assert math.dist(moon_position(epoch["jd_tdb"]), moon) < math.radians(0.2) * math.hypot(*moon)


def test_waypoints_match_integration_from_j2000():
    """If this fails after a change to the physics, run scripts/waypoints.py."""
    uncached, waypoints = Trajectory(0.0, get_j2000_state(), relativity=True), json.loads(WAYPOINTS_PATH.read_text())
    assert len(waypoints) > 20
    for segment, state in waypoints:
        np.testing.assert_allclose(state, uncached.get_state(segment * SEGMENT_DAYS), rtol=0, atol=1e-8)


def test_mercury_precesses_43_arcseconds_per_century():
    def perihelion_rad(state):
        relative = state[:, 1] - state[:, 0]
        orbit = orbital_elements(state[GM, :2].sum(), relative[POSITION], relative[VELOCITY])
        return orbit.periapsis_rad + orbit.node_rad * math.cos(orbit.inclination_rad)

    newtonian, centuries = Trajectory(0.0, get_j2000_state(), relativity=False), np.linspace(-1, 0.5, 200)
    precession_rad = [
        perihelion_rad(get_real_trajectory().get_state(day)) - perihelion_rad(newtonian.get_state(day))
        for day in 36525 * centuries
    ]
    assert math.degrees(np.polyfit(centuries, precession_rad, 1)[0]) * 3600 == pytest.approx(42.98, rel=0.01)


@given(days=st.lists(st.floats(-800, 800), min_size=1, max_size=4))
def test_state_is_independent_of_query_order(days):
    fresh = Trajectory(0.0, get_j2000_state(), relativity=True)
    for day in days:
        state = fresh.get_state(day)
        assert np.array_equal(state, get_real_trajectory().get_state(day))
        state[:] = 0


@pytest.mark.parametrize("get_position", [planet_positions, moon_position])
def test_date_range_is_1900_to_2050(get_position):
    assert (FIRST_JD, LAST_JD) == (2415020.5, 2470172.5)
    get_position(FIRST_JD), get_position(LAST_JD)
    for jd in (math.nan, math.inf, 2000, FIRST_JD - 0.01, LAST_JD + 0.01, None, "2451545"):
        with pytest.raises(ValueError, match=f"1900 to 2050.*got {jd!r}"):
            get_position(jd)
