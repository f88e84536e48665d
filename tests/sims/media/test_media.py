"""Picture and Sound, and their route through the player."""

import json

import numpy as np
import pytest
from players import create_player

from sims import Simulation, command
from sims.media import Picture, Sound
from sims.toolkit.stored_work import Part

PIXELS = np.arange(18, dtype=np.uint8).reshape(2, 3, 3)


class Viewer(Simulation):
    def setup(self):
        self.picture, self.ended_commands = None, []

    @command
    def load_picture(self, picture: Picture):
        self.picture = picture
        return bool(picture.rgb.any())

    def stream_ended(self, command):
        self.ended_commands.append(command)

    def frame(self):
        return {}

    def save_work(self):
        return self.picture and self.picture.to_work()

    def restore_work(self, work):
        self.picture = Picture.from_work(work)


def send_picture(player, pixels=PIXELS, **fields):
    header = {"command": "load_picture", "height": 2, "width": 3} | fields
    return player.handle_request({"calls": [["media", header]], "attachment": pixels.tobytes()})


def test_gray_is_bt601_luma():
    picture = Picture(np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]], np.uint8))
    assert picture.gray.dtype == np.float32
    np.testing.assert_allclose(picture.gray, [[0.299, 0.587, 0.114, 1]], rtol=1e-6)


def test_float_grey_pixels_become_contiguous_rgb():
    picture = Picture(np.array([[0, 0.5], [1, 2]]).T)
    assert picture.rgb.flags.carray
    assert picture.rgb.tolist() == [[[0] * 3, [255] * 3], [[128] * 3, [255] * 3]]


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: Picture(np.zeros((2, 2, 4), np.uint8)), "shape"),
        (lambda: Picture(np.zeros((0, 2), np.uint8)), "shape"),
        (lambda: Picture([[1, 2]]), "uint8"),
        (lambda: Picture([[np.nan]]), "finite"),
        (lambda: Sound([[0.0]], 16_000), "1-D"),
        (lambda: Sound([np.inf], 16_000), "finite"),
        (lambda: Sound([0.0], 100), "sample_rate"),
    ],
)
def test_invalid_argument_is_named(create, message):
    with pytest.raises(ValueError, match=message):
        create()


def test_sound_round_trips_through_work_unless_live():
    sound = Sound.from_work(Part.encode([Sound([0.25, -1], 8000).to_work()]).decode()[0])
    assert (sound.samples.tolist(), sound.duration_s) == ([0.25, -1], 2 / 8000)
    assert Sound([0.25], 8000, is_live=True).to_work() is None


def test_still_picture_is_stored_and_undoable_but_not_linked():
    player = create_player(Viewer)
    player.open({"store": 1})
    reply = send_picture(player)
    assert reply["query"] == {}
    restored = create_player(Viewer)
    assert restored.open({"work": reply["work"]}) == []
    np.testing.assert_array_equal(restored.sim.picture.rgb, PIXELS)
    player.run_command(["undo"])
    assert player.sim.picture is None


def test_live_frames_are_not_edits_or_work():
    player = create_player(Viewer)
    player.open({"store": 1})
    send_picture(player, sequence=0)
    edit_id = player.sim.edit_id
    assert send_picture(player, sequence=1).keys().isdisjoint({"work", "settings"})
    assert (player.sim.edit_id, player.sim.picture.is_live, bool(player.history.stack)) == (edit_id, True, False)
    assert send_picture(player, 0 * PIXELS, sequence=2)["results"] == [{"value": False}]
    for _ in range(2):
        player.end_stream("load_picture")
    assert player.sim.ended_commands == ["load_picture"]


def test_stream_ends_with_its_simulation():
    player = create_player(Viewer)
    send_picture(player, sequence=0)
    player.reopen({})
    assert send_picture(player, sequence=1)["results"] == [{"value": False}]
    player.end_stream("load_picture")
    assert (player.sim.picture, player.sim.ended_commands) == (None, [])


def test_attachment_of_wrong_length_is_refused():
    request = json.dumps({"calls": [["media", {"command": "load_picture", "height": 2, "width": 3}]]})
    assert b"17 bytes is not an RGB picture of 3 x 2" in create_player(Viewer).exchange_bytes(request, bytes(17))
