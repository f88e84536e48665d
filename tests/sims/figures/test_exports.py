"""Every figure's download holds the values on its axes, for each entry in panel.yaml."""

import download_checks
import numpy as np
import param
import pytest
from download_checks import export_tables
from players import create_player

from sims import Simulation
from sims.runtime import wire

#: The columns that the marks use for appearance, none of which is data.
DRAWING_HEADINGS = {"anchor", "dx", "dy", "left", "right", "top", "bottom", "shade", "tint", "fade", "image", "radius"}


@pytest.fixture(scope="module")
def model(pages, figure_name):
    return pages[figure_name].figure.model


def test_download_matches_independent_values(model, figure_name):
    getattr(download_checks, f"check_{figure_name.replace('-', '_')}")(model)


def test_download_is_independent_of_stage_size_and_earlier_downloads(model):
    wide, narrow = create_player(model), create_player(model)
    wide.set_view({"left": -3, "right": 3, "bottom": -1, "top": 1})
    narrow.set_view({"left": -1, "right": 1, "bottom": -2, "top": 2})
    for _ in range(3):
        for player in (wide, narrow):
            player.handle_request({"calls": [["step", 2]]})
        wide.export_tables()
    np.testing.assert_equal(export_tables(wide), export_tables(narrow))


def test_tables_are_rectangular_and_hold_no_drawing_columns_at_every_option(model):
    player = create_player(model)
    defaults = player.get_settings()
    calls = [
        ["set", {name: option}]
        for name, setting in player.declarations.items()
        if isinstance(setting, param.Selector | param.Boolean) and not isinstance(setting, param.ListSelector)
        for option in getattr(setting, "objects", [not defaults[name]])
        if option != defaults[name]
    ]
    for call in [["settle", None], ["command", ["clear"]], *calls]:
        player = create_player(model)
        assert wire.encode_reply(player.handle_request({"calls": [call, ["step", 2], ["export", None]]}))
        for name, table in player.export_tables()["tables"]:
            assert len({len(values) for _, values in table}) <= 1, (call, name)
            assert not DRAWING_HEADINGS & {heading for heading, _ in table}, (call, name)


class Counter(Simulation):
    def reset(self):
        self.values = np.zeros(1)

    def step(self):
        self.values += 1

    def frame(self):
        return {"counter": {"x": self.values}}


def test_plain_model_exports_its_layers_as_of_the_call():
    reply = create_player(Counter).handle_request({"calls": [["step", 2], ["export", None], ["step", 5]]})
    exported = reply["results"][1]["value"]
    np.testing.assert_equal(exported["tables"], [("counter", [("x", np.array([2.0]))])])
    assert exported["readouts"]["steps"] == 2
