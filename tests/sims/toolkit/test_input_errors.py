"""A model's ValueError is a notice only if it rejects the reader's input. A fixed setting has no control."""

import io
import json

import numpy as np
import param
import pytest

from livefig import Figure, Plot
from sims import Simulation, command
from sims.runtime.player import Player


def raise_refusal():
    raise ValueError("size is too large")


BUGS = {
    "broadcast": lambda: np.zeros(3) + np.zeros(4),
    "reshape": lambda: np.zeros(3).reshape(2),
    "raised_by_numpy": lambda: np.stack([np.zeros(3), np.zeros(4)]),
    "singular": lambda: np.linalg.inv(np.zeros((2, 2))),
    "unpack": lambda: dict([(1, 2, 3)]),
}
REFUSALS = {
    "explicit": raise_refusal,
    "float": lambda: float("abc"),
    "json": lambda: json.loads("{"),
    "loadtxt": lambda: np.loadtxt(io.StringIO("1 2\n3")),
    "bounds": lambda: Faulty(size=99),
}
CALLS = [["pointer", {"kind": "down"}], ["set", {"size": 2}], ["command", ["run"]]]


class Faulty(Simulation):
    size = param.Integer(1, bounds=(1, 9))
    gravity = param.Number(9.81, constant=True)
    version = param.Integer(3, readonly=True)
    hidden = param.Number(1, bounds=(0, 2), precedence=-1)

    def reset(self):
        self.operation = lambda: None

    def frame(self):
        return {}

    def pointer(self, event):
        self.operation()

    def changed(self, names):
        self.operation()

    @command
    def run(self):
        self.operation()


def open_player(operation=None, **page):
    player = Player(Faulty)
    notices = player.open(page)
    if operation:
        player.sim.operation = operation
    return player, notices


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0])
@pytest.mark.parametrize("name", BUGS)
def test_bug_returns_traceback(name, call):
    player, _ = open_player(BUGS[name])
    assert b'{"error":"Traceback' in player.exchange_bytes(json.dumps({"calls": [call]}))


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0])
@pytest.mark.parametrize("name", REFUSALS)
def test_rejected_input_returns_refusal(name, call):
    player, _ = open_player(REFUSALS[name])
    assert "refused" in player.handle_request({"calls": [call]})["results"][0] and player.sim.size == 1


def test_constant_and_hidden_settings_have_no_control():
    figure = Figure(Faulty, Plot(), "Faulty")
    assert [control.name for control in figure.visible_controls + figure.folded_controls] == ["size", "seed"]


def test_constant_is_set_only_by_site_defaults():
    player, notices = open_player(defaults={"gravity": 1.6}, query={"gravity": "3", "hidden": "2"})
    assert notices == ["gravity is constant. The default is in use."]
    assert player.handle_request({"calls": [["set", {"gravity": 3}]]})["results"] == [
        {"refused": "gravity is constant"}
    ]
    assert (player.sim.gravity, player.sim.hidden) == (1.6, 2)
