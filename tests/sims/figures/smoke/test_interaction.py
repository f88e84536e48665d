"""The smoke figure's gestures, undo and saved state."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import create_player

from sims.figures.smoke import Smoke
from sims.figures.smoke.scene_objects import MAX_OBJECTS, SOURCE_M_S
from sims.runtime.player import Player
from sims.toolkit import url_state

create_smoke_player = partial(create_player, Smoke, resolution="128")


def create_empty_player(**query):
    return create_smoke_player(state=url_state.encode_state([]), confinement="0", **query)


def drag_pointer(player, *path, steps=0, end="up"):
    for index, position in enumerate(path):
        player.handle_pointer(
            {"kind": "move" if index else "down", "x": position.real, "y": position.imag, "reach": 0.02}
        )
        player.step(steps)
    if end:
        player.handle_pointer({"kind": end, "x": position.real, "y": position.imag})


def get_velocity(player, position):
    fluid = player.sim.fluid
    fluid.update_vorticity()
    cell = round(fluid.grid.to_cells(position.imag)), round(fluid.grid.to_cells(position.real))
    return complex(fluid.grid.reshape(fluid.center_u)[cell], fluid.grid.reshape(fluid.center_v)[cell])


def get_dye(player):
    return player.sim.frame()["dye"]["image"][0]


def test_stroke_paints_immediately_and_stirs_on_next_step():
    player = create_empty_player(dye="third")
    drag_pointer(player, 0.5 + 0.5j, 1.5 + 0.5j)
    assert get_dye(player)[32, 34:94, 2].min() > 200
    assert not get_dye(player)[:, :, :2].any() and not get_dye(player)[:24].any()
    player.step(1)
    assert get_velocity(player, 1 + 0.5j).real > 1


def test_drawn_wall_blocks_dye():
    player = create_smoke_player(tool="obstacle", brush="0.02")
    drag_pointer(player, 0.6j, 1 + 0.7j, 2 + 0.6j)
    player.reset()
    player.step(60)
    assert get_dye(player)[:36].any() and not get_dye(player)[47:].any()


def test_obstacle_has_velocity_only_while_dragged():
    player = create_empty_player(tool="obstacle", brush="0.1")
    drag_pointer(player, 0.5 + 0.5j)
    drag_pointer(player, *np.linspace(0.5 + 0.5j, 0.7 + 0.5j, 11), steps=1)
    assert player.sim.editor.objects[0].points == (0.7 + 0.5j,)
    assert get_velocity(player, 0.7 + 0.5j) == pytest.approx(1.2, rel=0.01)
    assert get_velocity(player, 0.82 + 0.5j).real > 0.5
    player.step(1)
    assert get_velocity(player, 0.7 + 0.5j) == 0


def test_radial_emitter_drives_outflow():
    player = create_empty_player(tool="radial")
    drag_pointer(player, 1 + 0.5j)
    player.step(5)
    for direction in (1, 1j, -1, -1j):
        assert get_velocity(player, 1 + 0.5j + 0.1 * direction) == pytest.approx(direction * SOURCE_M_S / 2, abs=0.04)


@pytest.mark.parametrize(("colour", "sign"), [("first", 1), ("second", -1)])
def test_swirl_emitter_drives_rotation(colour, sign):
    player = create_empty_player(tool="swirl", dye=colour)
    drag_pointer(player, 1 + 0.5j)
    player.step(10)
    for direction in (1, 1j, -1, -1j):
        assert sign * (get_velocity(player, 1 + 0.5j + 0.06 * direction) / direction).imag > 0.5


def test_blocked_tunnel_is_stable():
    player = create_smoke_player(scene="street", tool="obstacle")
    drag_pointer(player, 1 + 0j, 1 + 1j)
    player.step(30)
    assert abs(player.sim.fluid.grid.get_interior(player.sim.fluid.u)).max() < 2
    assert player.sim.readouts()["reduction"] >= 1000


def test_edits_are_undoable_and_persist_across_scenes():
    player = create_smoke_player(tool="erase")
    jets = player.sim.editor.objects
    drag_pointer(player, jets[0].points[0], jets[1].points[0], end="cancel")
    assert player.sim.editor.objects == jets
    drag_pointer(player, jets[0].points[0], jets[1].points[0])
    player.set_settings({"scene": "cavity"})
    player.set_settings({"scene": "plume"})
    assert player.sim.editor.objects == jets[2:]
    player.run_command(["clear"])
    assert player.sim.editor.objects == ()
    player.run_command(["undo"])
    player.run_command(["undo"])
    assert player.sim.editor.objects == jets and player.sim.save() is None


def test_exceeding_capacity_raises_and_keeps_objects():
    player = create_empty_player(tool="radial", brush="0.02")
    for index in range(MAX_OBJECTS):
        drag_pointer(player, complex(0.1 + 0.04 * index, 0.2 + 0.2 * (index % 3)))
    with pytest.raises(ValueError, match="room for 40"):
        drag_pointer(player, 1 + 0.9j)
    assert len(player.sim.editor.objects) == MAX_OBJECTS
    player = create_empty_player(tool="obstacle")
    with pytest.raises(ValueError, match="no room for more wall"):
        drag_pointer(player, *(complex(2 * (n * 0.618 % 1), n * n * 0.4142 % 1) for n in range(700)))
    assert len(player.sim.editor.objects[0].points) == 600
    assert player.build_report()["too_long"] == []


POSITIONS = st.builds(complex, st.floats(-0.5, 2.5), st.floats(-0.5, 1.5))
GESTURES = st.tuples(st.sampled_from(list(Smoke.param.tool.objects)), st.lists(POSITIONS, min_size=1, max_size=4))


@given(gestures=st.lists(GESTURES, max_size=5))
def test_random_edits_run_and_round_trip_through_url(gestures):
    player = create_smoke_player(scene="cavity")
    for tool, path in gestures:
        player.set_settings({"tool": tool})
        drag_pointer(player, *path, steps=1)
    assert player.sim.halted is None
    assert create_smoke_player(**player.build_report()["query"]).sim.editor.objects == player.sim.editor.objects


@pytest.mark.parametrize(
    "row",
    [
        ["fan", 0, 50, 1, 1],
        ["radial", 0, 0, 1, 1],
        ["radial", 0, 50, 4000, 1],
        ["radial", 7, 50, 1, 1],
        ["obstacle", 0, 50, 1, 1, 1],
        ["obstacle", 0, 50, 10**400, 1],
        ["obstacle", 0, 50, "1", 1],
        ["obstacle", 0, 50],
    ],
)
def test_invalid_url_state_is_ignored(row):
    player = Player(Smoke)
    (notice,) = player.open({"query": {"scene": "cavity", "resolution": "128", "state": url_state.encode_state([row])}})
    assert "state was left out" in notice and player.sim.editor.objects == ()


@pytest.mark.parametrize("view", ["velocity", "pressure", "vorticity"])
def test_view_does_not_change_state(view):
    viewed, reference = create_smoke_player(view=view), create_smoke_player()
    for _ in range(3):
        viewed.step(1)
        viewed.sim.frame()
    reference.step(3)
    assert np.array_equal(viewed.sim.fluid.dye, reference.sim.fluid.dye)
