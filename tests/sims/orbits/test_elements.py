"""Orbital elements from a state vector."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.orbits import orbital_elements


def rotation_matrix(angle, first, second):
    matrix = np.eye(3)
    matrix[np.ix_([first, second], [first, second])] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return matrix


@given(
    st.floats(0.01, 0.95) | st.floats(1.05, 2), st.floats(0.01, 3.1), *[st.floats(0.01, 6.2)] * 2, st.floats(0.01, 2)
)
def test_elements_are_recovered_from_state(e, inclination, node, periapsis, anomaly):
    gm, semi_latus = 3.0, 2.0
    rotation = rotation_matrix(node, 0, 1) @ rotation_matrix(inclination, 1, 2) @ rotation_matrix(periapsis, 0, 1)
    pos = semi_latus / (1 + e * math.cos(anomaly)) * np.array([math.cos(anomaly), math.sin(anomaly), 0])
    vel = math.sqrt(gm / semi_latus) * np.array([-math.sin(anomaly), e + math.cos(anomaly), 0])
    axis = semi_latus / (1 - e * e)
    period = math.tau * math.sqrt(axis**3 / gm) if e < 1 else math.inf
    expected = (axis, e, inclination, node, periapsis, anomaly, axis * (1 - e), period)
    assert orbital_elements(gm, rotation @ pos, rotation @ vel) == pytest.approx(expected)


def test_elements_of_degenerate_orbits():
    assert orbital_elements(1, (0, 1, 0), (-1, 0, 0)) == pytest.approx((1, 0, 0, 0, 0, math.pi / 2, 1, math.tau))
    assert orbital_elements(1, (2, 0, 0), (0, 0, 0))[:2] == (1, 1)
    assert orbital_elements(1, (2, 0, 0), (0, 1, 0))[:2] == (math.inf, 1)
    with pytest.raises(ValueError, match="above 0"):
        orbital_elements(0, (1, 0, 0), (0, 1, 0))
