"""The frame that a page assembles from the replies equals one built with no cache, for each entry in panel.yaml."""

import copy
import json
from random import Random

import numpy as np
import pytest
from soaking import plan
from soaking.native import SimulatedSession

from sims.runtime import wire
from sims.toolkit.memo import LastValueCache, LayerCache

VIEWS = [{"left": -2.5, "right": 2.5, "bottom": -1, "top": 1}, {"left": -1.2, "right": 1.2, "bottom": -2, "top": 2}]


class CheckedSession(SimulatedSession):
    """Applies each reply to `frame`, as the page does, and compares the result with an uncached frame."""

    def __init__(self, figure, defaults):
        self.frame, self.settings, self.query = {}, {}, {}
        super().__init__(figure, defaults)

    def send_call(self, name, argument=None):
        reply = self.player.handle_request(json.loads(json.dumps({"calls": [[name, argument]]})))
        for layer, columns in copy.deepcopy(reply["frame"]).items():
            self.frame |= {(layer, column): values for column, values in columns.items()}
        self.settings, self.query = reply.get("settings", self.settings), reply.get("query", self.query)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(LastValueCache, "get", lambda _, key, compute, *arguments: compute(*arguments))
            patch.setattr(LayerCache, "get", lambda _, name, key, build, *arguments: build(*arguments))
            expected_frame, expected_readouts = self.player.sim.frame(), self.player.get_readouts()
        expected = {
            (layer, column): values for layer in expected_frame for column, values in expected_frame[layer].items()
        }
        actual = {key: values for key, values in self.frame.items() if values is not None}
        assert actual.keys() == expected.keys(), (name, argument)
        stale = [key for key in expected if encode_value(actual[key]) != encode_value(expected[key])]
        assert not stale, (name, argument)
        np.testing.assert_equal(reply["readouts"], expected_readouts)
        assert self.settings == self.player.get_settings()
        return reply["results"][0].get("value")


def encode_value(value):
    return wire.encode_reply({"value": value})


def test_incremental_frame_equals_uncached_frame(pages, figure_name):
    page, rng = pages[figure_name], Random(0)
    session = CheckedSession(page.figure, page.defaults)
    initial_settings = session.settings
    names = [control.name for control in page.figure.visible_controls if control.name in initial_settings]
    for view in VIEWS:
        session.step(None)
        for ending in ("up", "cancel"):
            gesture = plan.generate_gesture(rng)
            session.perform_gesture(gesture | {"moves": [[0.05, 0.03]], "ending": ending})
        session.send_call("look", view)
        query = session.query
        for name in rng.sample(names, min(len(names), 3)):
            value = plan.generate_value(page.figure.settings[name], initial_settings[name], rng)
            session.set_settings(json.loads(json.dumps({name: value}, default=str)))
            session.play(2)
        session.seek(0.02)
        session.run_command(["undo"])
        session.reset(None)
        session.send_call("reopen", query)
