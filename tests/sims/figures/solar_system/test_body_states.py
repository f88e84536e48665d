import numpy as np

from sims.figures.solar_system.body_states import rotate_in_orbital_plane


def test_quarter_turn_rotates_position_and_velocity_about_the_orbit_normal():
    position, velocity = np.array([1.0, 2.0, 0.5]), np.array([-0.3, 0.4, 0.9])
    normal = np.cross(position, velocity) / np.linalg.norm(np.cross(position, velocity))
    state = np.concatenate([position, velocity]).reshape(6, 1)
    rotate_in_orbital_plane(state, 0, np.pi / 2)
    np.testing.assert_allclose(state.reshape(2, 3), np.cross(normal, [position, velocity]))
