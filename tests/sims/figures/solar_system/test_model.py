"""The solar system's model, through the player that the page uses."""

import datetime
import itertools
import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players import create_player

from sims.figures.solar_system import SolarSystem
from sims.figures.solar_system.settings import SPEEDS
from sims.figures.solar_system.view.scales import RING_RADIUS_RATIO, SCALES
from sims.orbits import planet_positions
from sims.orbits.solar import time_scale
from sims.orbits.solar.bodies import AU_KM, BODIES, INTEGRATED_BODIES, NAMES, PARENT, PLANETS, SUN, get_moons
from sims.orbits.solar.trajectory import GM, VELOCITY
from sims.runtime.player import Player
from sims.toolkit import url_state

open_player = partial(create_player, SolarSystem)


def get_vectors(layer, prefix=""):
    return np.column_stack([layer[prefix + axis] for axis in "xyz"])


def get_positions(player):
    return get_vectors(player.sim.frame()["bodies"])


def get_position(player, name):
    return get_positions(player)[NAMES.index(name)]


def normalise(vector):
    return vector / np.linalg.norm(vector)


def get_body_axes(player, name):
    """Return a body's prime meridian, 90° east and north pole directions, as the stage builds them."""
    bodies, index = player.sim.frame()["bodies"], NAMES.index(name)
    pole, spin = get_vectors(bodies, "pole_")[index], bodies["spin_rad"][index]
    node = normalise(np.cross([0, 1, 0], pole))
    meridian = node * math.cos(spin) + np.cross(pole, node) * math.sin(spin)
    return np.array([meridian, np.cross(pole, meridian), pole])


def get_subpoint_deg(player, name, other):
    """Return the longitude and latitude on body `name` at which `other` is at the zenith."""
    x, y, z = get_body_axes(player, name) @ normalise(get_position(player, other) - get_position(player, name))
    return math.degrees(math.atan2(y, x)), math.degrees(math.asin(z))


def test_default_date_is_today_and_persists_across_reset(monkeypatch):
    monkeypatch.setattr(time_scale, "get_current_time", lambda: datetime.datetime(2031, 5, 6, 7, 8, 9))
    player = open_player()
    start = get_positions(player)
    assert player.build_report()["query"] == {"date": "2031-05-06"}
    assert open_player(speed="real_time").sim.readouts()["date"] == "6 May 2031, 07:08:09 UTC"
    monkeypatch.setattr(time_scale, "get_current_time", lambda: datetime.datetime(2031, 5, 7))
    player.step(50)
    player.reset()
    assert np.array_equal(get_positions(player), start)
    player.run_command(["today"])
    assert player.sim.readouts()["date"] == "7 May 2031"


def test_positions_match_ephemeris():
    player = open_player(date="1969-07-20", scale="true")
    x, y, z = planet_positions(2440423.0)["mars"]
    assert get_position(player, "mars") == pytest.approx([x, z, -y], abs=1e-12)


def test_positions_are_independent_of_speed_and_direction():
    target = get_positions(open_player(date="2020-01-31"))
    for date, speed, backwards, steps in [("2020-01-01", "month", 0, 60), ("2020-02-02", "day", 1, 120)]:
        player = open_player(date=date, speed=speed, backwards=backwards)
        player.step(steps)
        player.settle()
        assert np.array_equal(get_positions(player), target)


def test_setting_date_resets_time_of_day():
    player = open_player(date="2020-01-01", speed="week")
    player.step(3)
    player.set_settings({"date": "1969-07-20"})
    assert np.array_equal(get_positions(player), get_positions(open_player(date="1969-07-20")))


def test_real_time_speed_matches_wall_clock():
    player = open_player(date="2020-01-01", time="23:59", speed="real_time")
    player.step(61 * player.sim.steps_per_second)
    assert player.sim.readouts()["date"] == "2 January 2020, 00:00:01 UTC"


@pytest.mark.parametrize("time", ["", "noon", "25:00", "1:2:3:4", "9" * 30])
def test_invalid_time_is_rejected(time):
    player = open_player()
    with pytest.raises(ValueError, match="time must be a time of day"):
        player.set_settings({"time": time})
    assert player.sim.time == "12:00:00"


@pytest.mark.parametrize(("date", "backwards", "year"), [("2050-12-01", False, "2050"), ("1900-02-01", True, "1900")])
def test_halts_with_message_at_date_limits(date, backwards, year):
    player = open_player(date=date, backwards=backwards)
    player.step(100)
    assert player.sim.halted and year in player.sim.readouts()["message"] and year in player.sim.readouts()["date"]
    player.set_settings({"backwards": not backwards})
    player.step(1)
    assert not player.sim.halted and not player.sim.readouts()["message"]


@pytest.mark.parametrize(
    ("date", "time", "expected"),
    [
        ("2024-06-20", "12:00", (0.4, 23.44)),
        ("2024-11-03", "18:00", (-94.1, -15.3)),
        ("1910-12-22", "3:00", (134.5, -23.4)),
    ],
)
def test_subsolar_point(date, time, expected):
    """From the equation of time and the Sun's declination."""
    assert get_subpoint_deg(open_player(date=date, time=time), "earth", "sun") == pytest.approx(expected, abs=0.3)


def test_moon_aligns_with_sun_in_2024_eclipse():
    player = open_player(date="2024-04-08", time="18:17", scale="true")
    assert get_subpoint_deg(player, "earth", "moon") == pytest.approx(get_subpoint_deg(player, "earth", "sun"), abs=0.4)


@pytest.mark.parametrize("index", PLANETS, ids=NAMES.__getitem__)
def test_obliquity_and_retrograde_rotation(index):
    player, name = open_player(date="2000-01-01", speed="hour", scale="true"), NAMES[index]
    meridian, start = get_body_axes(player, name)[0], get_position(player, name)
    player.step(10)
    spin, orbit = np.cross(meridian, get_body_axes(player, name)[0]), np.cross(start, get_position(player, name))
    tilt_deg = math.degrees(math.acos(normalise(spin) @ normalise(orbit)))
    assert tilt_deg == pytest.approx(INTEGRATED_BODIES[index]["tilt_deg"], abs=0.6)
    assert (tilt_deg > 90) == (name in {"venus", "uranus"})


@pytest.mark.parametrize("speed", SPEEDS)
def test_moons_are_tidally_locked_equatorial_and_not_aliased(speed):
    player = open_player(date="2030-01-01", speed=speed)
    player.step(7)
    for moon in itertools.chain(*map(get_moons, PLANETS)):
        name, planet = NAMES[moon], NAMES[PARENT[moon]]
        assert get_subpoint_deg(player, name, planet) == pytest.approx((0, 0), abs=10 if name == "moon" else 1e-6)
        if name not in {"moon", "triton"}:
            assert get_subpoint_deg(player, planet, name)[1] == pytest.approx(0, abs=1e-6)
    before = player.sim.frame()["bodies"]["spin_rad"]
    player.step(1)
    assert np.cos(player.sim.frame()["bodies"]["spin_rad"] - before).min() > math.cos(math.radians(7))


def test_moon_elements_satisfy_keplers_third_law():
    for body in BODIES[len(INTEGRATED_BODIES) :]:
        gm = math.radians(body["spin_deg_day"]) ** 2 * (body["orbit_km"] / AU_KM) ** 3
        assert gm == pytest.approx(BODIES[NAMES.index(body["parent"])]["gm_au3_day2"], rel=0.002, abs=0), body["name"]


def test_galilean_moons_satisfy_laplace_resonance():
    player = open_player(date="1950-03-04")
    io, europa, ganymede = (get_subpoint_deg(player, "jupiter", name)[0] for name in ("io", "europa", "ganymede"))
    assert (io - 3 * europa + 2 * ganymede) % 360 == pytest.approx(180, abs=2)


def test_ideal_scale_has_no_overlaps():
    player, scale = open_player(date="1900-01-01", speed="five_years", show_orbits=False), SCALES["ideal"]
    distances = []
    while not player.sim.halted:
        player.step(5)
        distances.append(np.linalg.norm(get_positions(player), axis=1))
    min_distance, max_distance = np.min(distances, axis=0), np.max(distances, axis=0)
    for inner, outer in itertools.pairwise([SUN, *PLANETS]):
        assert max_distance[inner] + scale.get_system_radius(inner) < min_distance[outer] - scale.get_system_radius(
            outer
        ), NAMES[outer]
        assert max_distance[inner] + scale.far_radius[inner] < min_distance[outer] - scale.far_radius[outer], NAMES[
            outer
        ]
        inner_edge = scale.radius[outer] * RING_RADIUS_RATIO[outer]
        for moon in get_moons(outer):
            assert scale.orbit_radius[moon] - scale.radius[moon] > inner_edge
            inner_edge = scale.orbit_radius[moon] + scale.radius[moon]


@settings(max_examples=20)
@given(
    date=st.dates(time_scale.FIRST_DATE, time_scale.LAST_DATE),
    scale=st.sampled_from(list(SCALES)),
    index=st.sampled_from(PLANETS),
)
def test_orbit_lines_pass_through_bodies(date, scale, index):
    frame = open_player(date=date, scale=scale, follow=NAMES[index]).sim.frame()
    for layer, body in [("orbits", index), *(("moon_orbits", moon) for moon in get_moons(index))]:
        line = get_vectors(frame[layer])[frame[layer]["body"] == body][:-1] - get_vectors(frame["bodies"])[body]
        start, segment = line[:-1], np.diff(line, axis=0)
        t = np.clip(-(start * segment).sum(axis=1) / (segment * segment).sum(axis=1), 0, 1)
        assert np.linalg.norm(start + t[:, None] * segment, axis=1).min() < 0.1 * frame["bodies"]["radius"][body]


def test_orbit_lines_are_not_sent_every_frame():
    player = open_player(date="2020-01-01")
    assert sum("x" in player.handle_request({"calls": [["step", 1]]})["frame"]["orbits"] for _ in range(100)) <= 2


def test_hover_highlights_and_click_follows():
    player, mars = open_player(), NAMES.index("mars")
    assert player.handle_pointer({"kind": "hover", "layer": "bodies", "row": mars}) == "click"
    assert player.sim.frame()["bodies"]["highlight"].nonzero()[0].tolist() == [mars]
    assert player.handle_pointer({"kind": "down", "layer": "bodies", "row": mars}) is None
    player.handle_pointer({"kind": "click", "layer": "bodies", "row": mars})
    assert np.array_equal(get_vectors(player.sim.frame()["focus"])[0], get_position(player, "mars"))
    assert player.sim.readouts()["card_size"] == "53% of Earth's width"
    player.handle_pointer(
        {"kind": "click", "layer": "labels", "row": player.sim.frame()["labels"]["text"].index("Phobos")}
    )
    assert player.sim.readouts()["card_title"] == "Phobos"
    player.handle_pointer({"kind": "click", "layer": "bodies", "row": SUN})
    assert (player.sim.follow, player.sim.readouts()["card_title"]) == ("sun", "")
    assert player.handle_pointer({"kind": "hover"}) is None
    assert not player.sim.frame()["bodies"]["highlight"].any()


def test_mercury_drifts_without_relativity():
    player = open_player(date="2000-01-01", speed="five_years", relativity=False)
    assert player.sim.readouts()["mercury_shift_km"] == 0
    player.step(600)
    assert 3_000 < player.sim.readouts()["mercury_shift_km"] < 30_000
    assert "km out of place" in player.sim.readouts()["experiment"]


def test_halving_solar_mass_unbinds_earth():
    player = open_player(date="2020-01-03", mass_of="sun", mass=0.5, speed="year", scale="true")
    player.step(600)
    assert np.linalg.norm(get_position(player, "earth")) > 10


def test_reverted_settings_restore_real_trajectory():
    player = open_player(date="2020-01-01")
    for change in ({"mass": 7}, {"mass_of": "mars", "relativity": False}, {"mass": 1, "relativity": True}):
        player.set_settings(change)
    assert "state" not in player.build_report()["query"]


def test_experiments_persist_in_link_until_real_sky():
    player = open_player(date="2020-01-01", speed="year")
    for call in (["set", {"mass": 30}], ["command", ["rogue_star"]], ["set", {"relativity": False}]):
        query = player.handle_request({"calls": [call, ["step", 77], ["settle", None]]})["query"]
    assert np.array_equal(get_positions(open_player(**query)), get_positions(player))
    real = get_positions(open_player(date=query["date"], time=query["time"]))
    assert math.dist(get_positions(player)[NAMES.index("saturn")], real[NAMES.index("saturn")]) > 0.5
    player.run_command(["real_sky"])
    assert np.array_equal(get_positions(player), real)
    assert player.build_report()["query"].keys() <= {"date", "time", "speed"}


@settings(max_examples=12)
@given(seed=st.integers(0, 999), body=st.sampled_from(NAMES[:10]), mass=st.sampled_from([0.1, 1, 20, 1000]))
def test_extreme_experiments_stay_finite_and_conserve_mass_and_momentum(seed, body, mass):
    player = open_player(date="2020-01-01", speed="five_years", seed=seed, mass_of=body, mass=mass, follow=body)
    player.run_command(["rogue_star"])
    before = player.sim.trajectory.state
    player.step(72)
    after, frame = player.sim.trajectory.get_state(player.sim.day), player.sim.frame()
    assert after[GM].sum() == pytest.approx(before[GM].sum(), rel=1e-12)
    assert after[VELOCITY] @ after[GM] == pytest.approx(before[VELOCITY] @ before[GM], abs=1e-12)
    assert np.isfinite(get_vectors(frame["bodies"])).all() and not np.isinf(get_vectors(frame["orbits"])).any()


def test_massive_earth_absorbs_moon():
    player = open_player(date="2020-01-01", mass_of="earth", mass=1000)
    player.step(10)
    assert player.sim.readouts()["message"] == "Swallowed: Moon"
    assert player.sim.frame()["bodies"]["radius"][NAMES.index("moon")] == 0


@pytest.mark.parametrize(("state_index", "value"), [((GM, 3), -1), ((GM, SUN), 0), ((3, 1), 1e6), (slice(0, 3), 1.0)])
def test_invalid_link_state_is_ignored(state_index, value):
    day, state = open_player(mass=2).sim.save()
    state = np.array(state)
    state[state_index] = value
    (notice,) = Player(SolarSystem).open({"query": {"state": url_state.encode_state([day, state.tolist()])}})
    assert "bodies" in notice


def test_ideal_scale_is_smooth_and_monotonic():
    position_au = np.outer([1, 0, 0], np.geomspace(1, 100, 47))
    slopes = np.diff(SCALES["ideal"].transform_heliocentric(position_au)[0])
    assert slopes.min() > 0
    assert np.abs(np.diff(np.log(slopes))).max() < 0.2
