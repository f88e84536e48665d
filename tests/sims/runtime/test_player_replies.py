"""The fields that the page's controls read from a reply, and the calls that a report makes."""

import param
import pytest

from sims import Simulation
from sims.errors import ParseError
from sims.runtime.player import Player
from sims.settings import Listed


class Labelled(Simulation):
    column = Listed(1)
    group = param.Selector(default="a", objects=["a", "b"])
    show = param.Selector(default="all", objects=["all", "none"])
    text = param.String("abc")

    def setup(self):
        self.columns = ["x", "y"]
        self.save_count = 0

    def changed(self, names):
        if "?" in self.text:
            raise ParseError("invalid character", self.text.index("?"))

    def reset(self):
        pass

    def step(self):
        pass

    def frame(self):
        return {}

    def save(self):
        self.save_count += 1
        return [self.column]

    def readouts(self):
        return {"column_options": self.columns, "group_labels": ("first", "second"), "show_labels": True}


class SeparateWork(Labelled):
    def save_work(self):
        return {"text": self.text}


def send_call(player, name, argument=None):
    return player.handle_request({"calls": [[name, argument]]})


def test_only_parse_error_refusal_has_position():
    player = Player(Labelled)
    send_call(player, "open", {})
    assert send_call(player, "set", {"text": "?a"})["results"] == [{"refused": "invalid character", "position": 0}]
    assert list(send_call(player, "set", {"group": "c"})["results"][0]) == ["refused"]


def test_option_labels_are_sent_on_change_and_with_settings():
    player, expected = Player(Labelled), {"column": ["x", "y"], "group": ["first", "second"]}
    assert send_call(player, "open", {})["option_labels"] == expected
    assert "option_labels" not in send_call(player, "step", 1)
    assert send_call(player, "set", {"column": 2})["option_labels"] == expected
    player.sim.columns.append("z")
    reply = send_call(player, "step", 1)
    assert reply["option_labels"]["column"] == reply["readouts"]["column_options"] == ["x", "y", "z"]
    player.sim.columns = None
    assert "column" not in send_call(player, "step", 1)["option_labels"]


@pytest.mark.parametrize(("model", "expected_work"), [(Labelled, [2]), (SeparateWork, {"text": "abc"})])
def test_report_of_edit_calls_save_once(model, expected_work):
    player = Player(model)
    send_call(player, "open", {})
    player.set_settings({"column": 2})
    player.sim.save_count = 0
    assert "state" in player.build_report()["query"]
    assert player.sim.save_count == 1
    assert player.history.current.work.decode() == expected_work
