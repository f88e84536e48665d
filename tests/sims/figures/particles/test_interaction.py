"""The particles figure's gestures, undo and saved state."""

from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_reply_encodes
from players import create_player

from sims.figures.particles import Particles, serialization
from sims.particles.rig import HALF_WIDTH_M, HEIGHT_M, MAX_PARTICLES
from sims.pointer import Pointer
from sims.toolkit import url_state

PARTS = list(Particles.param.part.objects)


create_particles_player = partial(create_player, Particles)


def drag(sim, start, end, steps=0, release=True):
    sim.pointer(Pointer("down", *start))
    for position in np.linspace(start, end, 9)[1:].tolist():
        sim.pointer(Pointer("move", *position))
        for _ in range(steps):
            sim.step()
    if release:
        sim.pointer(Pointer("up", *end))


def click(sim, position):
    for kind in ("down", "up", "click"):
        sim.pointer(Pointer(kind, *position))


@contextmanager
def ignore_overlap_errors():
    try:
        yield
    except ValueError as error:
        if not str(error).startswith("There is"):
            raise


def test_throwing_blob_sets_velocity_without_edit():
    sim = Particles(scene="empty", tool="build", part="blob", gravity=0)
    click(sim, (-1, 1))
    sim.tool, saved = "grab", sim.save()
    drag(sim, (-1, 1), (0, 1), steps=1)
    assert sim.rig.vel_m_s.mean(axis=1) == pytest.approx([7.5, 0])
    assert sim.save() == saved


@pytest.mark.parametrize("radius_m", [0.08, 0.3])
def test_grab_holds_ball_at_target(radius_m):
    sim = Particles(scene="empty", tool="build", part="ball")
    drag(sim, (0, 0.5), (radius_m, 0.5))
    sim.tool = "grab"
    drag(sim, (0, 0.5), (1, 1.5), steps=1, release=False)
    for _ in range(90):
        sim.step()
    assert sim.rig.pos_m[:, 0] == pytest.approx([1, 1.5], abs=0.005)


@pytest.mark.parametrize("steps", [0, 2])
def test_pin_drag_survives_reset_and_is_undoable(steps):
    sim = Particles(scene="catenary")
    drag(sim, (1.4, 2.2), (0.8, 1.9), steps)
    sim.step()
    sim.restart()
    assert sim.rig.pos_m[:, -1] == pytest.approx([0.8, 1.9])
    sim.undo()
    assert sim.rig.pos_m[:, -1] == pytest.approx([1.4, 2.2])


def test_click_toggles_pin():
    sim = Particles(scene="catenary", tool="pin")
    click(sim, sim.rig.pos_m[:, 10].tolist())
    click(sim, (1.4, 2.2))
    assert np.flatnonzero(sim.rig.pinned).tolist() == [0, 10]


def test_cut_removes_only_crossed_blob():
    sim = Particles(tool="cut")
    before = sim.rig.copy()
    drag(sim, (-1.3, 1.76), (-1.7, 1.9))
    assert len(sim.rig.links) == len(before.links) - 1
    assert sim.rig.blobs.tolist() == before.blobs[1:].tolist()


def test_cut_removes_ball_and_reindexes():
    sim = Particles(scene="bridges", tool="cut")
    before = sim.rig.copy()
    drag(sim, (-0.8, 1), (-0.2, 1))
    assert len(sim.rig) == len(before) - 1
    assert sim.rig.get_link_lengths_m() == pytest.approx(before.get_link_lengths_m())
    assert sim.compute_errors()["area_error_percent"] == pytest.approx(0, abs=1e-9)


def test_mass_slider_edit_is_one_undo_step():
    player = create_particles_player(scene="catenary")
    click(player.sim, player.sim.rig.pos_m[:, 14].tolist())
    assert (player.sim.selected, player.sim.mass) == (15, 0.1)
    for mass in (1, 3):
        player.adjust_settings([1, {"mass": mass}])
    player_from_link = create_particles_player(scene="catenary", selected="15", mass="3")
    assert player_from_link.sim.rig.mass_kg.tolist() == player.sim.rig.mass_kg.tolist()
    player_from_link.step(400)
    assert player_from_link.sim.readouts()["catenary_gap_mm"] > 100
    player.sim.undo()
    assert player.sim.mass == player.sim.rig.mass_kg[14] == 0.1


def test_rope_attaches_to_end_particle():
    sim = Particles(scene="empty", tool="build", part="ball", damping=3)
    click(sim, (0, 1))
    sim.part = "rope"
    drag(sim, (0, 2), (0.03, 1.02))
    for _ in range(120):
        sim.step()
    assert sim.rig.pos_m[:, 0] == pytest.approx([0, 1], abs=0.05)


def test_full_rig_rejects_parts_and_fits_in_url():
    sim = Particles(scene="blobs", tool="build")
    with pytest.raises(ValueError, match="the room holds"):
        for k in range(200):
            sim.part, before = PARTS[k % len(PARTS)], sim.save()
            with ignore_overlap_errors():
                click(sim, (-1.8 + 0.37 * k % 3.6, 0.2 + 0.53 * k % 2.1))
            sim.step()
    assert len(sim.rig) > 0.9 * MAX_PARTICLES and sim.save() == before
    assert len(url_state.encode_state(before)) < url_state.MAX_VALUE_LENGTH


def test_scene_change_is_undoable():
    player = create_particles_player(scene="empty", tool="build")
    click(player.sim, (0, 2))
    saved = player.sim.save()
    player.set_settings({"scene": "blobs"})
    assert player.sim.save() is None
    player.sim.undo()
    assert player.sim.save() == saved


@pytest.mark.parametrize(
    ("table", "column", "change", "message"),
    [
        ("particles", 0, 10**6, "out of range"),
        ("particles", 2, 0.5, "only integers"),
        ("links", 1, 300, "does not join"),
        ("blobs", 1, -1, "no skin"),
    ],
)
def test_invalid_state_error_names_cause(table, column, change, message):
    saved = serialization.quantise_rig(Particles().rig)
    saved[table][column][0] += change
    with pytest.raises(ValueError, match=message):
        serialization.parse_rig(saved)


POSITIONS = st.tuples(st.floats(-2.3, 2.3), st.floats(-0.3, 2.8))
GESTURES = st.tuples(st.sampled_from(["grab", "cut", *PARTS]), POSITIONS, POSITIONS, st.integers(0, 1), st.booleans())


@settings(max_examples=25)
@given(st.lists(GESTURES, max_size=4))
def test_random_gestures_leave_valid_restorable_rig(gestures):
    player = create_particles_player()
    sim = player.sim
    for name, start, end, steps, is_stepping in gestures:
        player.set_settings({"walkthrough": is_stepping and name == "grab"})
        player.set_settings({"tool": "build", "part": name} if name in PARTS else {"tool": name})
        with ignore_overlap_errors():
            drag(sim, start, end, steps)
        player.step(3)
        assert_reply_encodes(player)
    assert (np.abs(sim.rig.pos_m - [[0], [HEIGHT_M / 2]]) <= [[HALF_WIDTH_M], [HEIGHT_M / 2]]).all()
    restored_sim = create_particles_player(**player.handle_request({"calls": [["reset", None]]})["query"]).sim
    for name in ("pos_m", "mass_kg", "pinned", "links", "kinds", "rest_length_m", "blobs", "rest_area_m2"):
        np.testing.assert_allclose(getattr(restored_sim.rig, name), getattr(sim.rig, name), atol=1e-4)


def test_selection_in_url_is_not_edit():
    player = create_particles_player(scene="lesson")
    player.set_settings({"selected": 3})
    restored = create_particles_player(**player.build_report()["query"]).sim
    assert restored.save() is None
    assert np.array_equal(restored.editor.stepper.rig.pos_m, player.sim.editor.stepper.rig.pos_m)


def test_url_restores_selection_of_built_particle():
    player = create_particles_player(scene="empty", tool="build", part="ball")
    click(player.sim, (0, 1))
    player.set_settings({"selected": 1})
    restored = create_particles_player(**player.build_report()["query"]).sim
    assert (restored.selected, restored.mass) == (1, 2.2)


def test_paused_cut_updates_readouts():
    sim = Particles(scene="empty", tool="build", part="elastic")
    click(sim, (0, 2))
    for _ in range(30):
        sim.step()
    assert sim.readouts()["xpbd_stretch_cm"] > 1
    sim.tool = "cut"
    drag(sim, (-1, 1.6), (1, 1.6))
    assert sim.readouts()["xpbd_stretch_cm"] == pytest.approx(
        100 * (sim.rig.get_link_lengths_m() - sim.rig.rest_length_m).sum(), abs=1e-3
    )


def test_new_blob_avoids_existing_blob():
    sim = Particles(scene="empty", tool="build", part="blob")
    for _ in range(2):
        click(sim, (1, 1))
    first, second = (sim.rig.pos_m[:, first:end].mean(axis=1) for first, end, _ in sim.rig.blobs)
    assert first == pytest.approx([1, 1]) and second == pytest.approx([1, 1.5])


@pytest.mark.parametrize(
    ("first", "second", "start_m", "message"), [("bridge", "bridge", 1, "already"), ("blob", "rope", 1.5, "blob")]
)
def test_overlapping_part_is_rejected(first, second, start_m, message):
    sim = Particles(scene="empty", tool="build", part=first)
    click(sim, (1, 1))
    sim.part, saved = second, sim.save()
    with pytest.raises(ValueError, match=message):
        click(sim, (start_m, 1))
    assert sim.save() == saved and sim.interaction.draft is None


def test_rope_inside_blob_is_rejected():
    sim = Particles(scene="empty", tool="build", part="blob")
    drag(sim, (0, 1), (0.5, 1))
    sim.part = "rope"
    with pytest.raises(ValueError, match="blob in the way"):
        drag(sim, (-0.2, 1), (0.2, 1))


def test_rope_attaches_to_blob_skin():
    sim = Particles(scene="empty", tool="build", part="blob")
    click(sim, (0, 1))
    sim.part = "rope"
    drag(sim, (0, 2), (0, 1))
    for _ in range(90):
        sim.step()
    assert sim.rig.pos_m[1].min() > 0.4
