"""The picture and sound controls, and a Panel server's checks on their input."""

import base64
import json

import pytest

from livefig import Figure, PictureInput, Plot, SoundInput
from livefig.host.connection import MAX_REQUEST_LENGTH, Connection
from livefig.host.guarded_player import GuardedPlayer
from sims import Simulation, command
from sims.media import Picture, Sound


class Receiver(Simulation):
    @command
    def load_picture(self, picture: Picture):
        pass

    @command
    def load_sound(self, sound: Sound):
        pass

    @command
    def load_anything(self, value):
        pass

    def frame(self):
        return {}


def create_figure(*controls):
    return Figure(Receiver, Plot(), "Receiver", controls=controls)


def send_media(header, encoded_attachment):
    controls = PictureInput("load_picture", max_size=8, camera=False), SoundInput("load_sound", max_duration_s=0.01)
    connection = Connection(GuardedPlayer(Receiver, {}, create_figure(*controls).media_options), {})
    ticket = connection.receive({"id": "0", "ask": "hello"})["ticket"]
    body = [json.dumps({"calls": [["media", header]]}), encoded_attachment]
    return connection.receive({"id": "1", "ask": "calls", "ticket": ticket, "body": body})


@pytest.mark.parametrize(
    ("create_control", "message"),
    [
        (lambda: PictureInput("load_picture", max_size=5000), "max_size must be"),
        (lambda: PictureInput("load_picture", samples={"A": "a.heic"}), "must end in"),
        (lambda: PictureInput("load_picture", samples={"A": "absent.png"}), "not a file"),
        (lambda: PictureInput("load_anything"), "must take a Picture"),
        (lambda: SoundInput("load_picture"), "must take a Sound"),
        (lambda: SoundInput("load_sound", sample_rate=100), "sample_rate must be"),
        (lambda: SoundInput("load_sound", max_duration_s=0), "max_duration_s must be"),
    ],
)
def test_invalid_control_names_cause(create_control, message):
    with pytest.raises(ValueError, match=message):
        create_figure(create_control())


def test_spec_lists_only_devices_in_use():
    assert "media" not in create_figure().to_spec()
    figure = create_figure(PictureInput("load_picture", camera=False), SoundInput("load_sound"))
    assert figure.to_spec()["media"] == {"devices": ["microphone"]}


@pytest.mark.parametrize(
    ("header", "byte_count", "expected"),
    [
        ({"command": "load_picture", "height": 8, "width": 1}, 24, '"value":true'),
        ({"command": "load_sound", "sample_rate": 16_000}, 640, '"value":true'),
        ({"command": "load_picture", "height": 9, "width": 1}, 27, "at most 8 pixels"),
        ({"command": "load_picture", "height": -1, "width": -1}, 3, "not an RGB picture"),
        ({"command": "load_picture", "height": 1, "width": "1"}, 3, "integer fields"),
        ({"command": "load_picture", "height": 1, "width": 1, "sequence": 0}, 3, "integer fields"),
        ({"command": "load_anything", "height": 1, "width": 1}, 3, "no picture or sound input"),
        ([], 3, "no picture or sound input"),
        ({"command": "load_sound", "sample_rate": 16_000}, 800, "at most 0.01 s"),
        ({"command": "load_sound", "sample_rate": 8000}, 4, "at 16000 Hz"),
        ({"command": "load_sound", "sample_rate": 16_000}, 3, "float32"),
    ],
)
def test_server_checks_input_against_control(header, byte_count, expected):
    assert expected.encode() in send_media(header, base64.b64encode(bytes(byte_count)).decode())["value"]


@pytest.mark.parametrize("encoded_attachment", ["not Base64", "A" * MAX_REQUEST_LENGTH], ids=["malformed", "oversized"])
def test_server_rejects_invalid_attachment(encoded_attachment):
    assert "malformed or oversized" in send_media({}, encoded_attachment)["error"]
