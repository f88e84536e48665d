"""What every figure's model does, on the host, for each entry in panel.yaml."""

import copy
import html
import json
import re
from urllib.parse import parse_qsl

import numpy as np
import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_finite_state
from players import create_player

from livefig.site.figure_text import render_prose
from sims.runtime.player import Player
from sims.toolkit import url_state


@pytest.fixture(scope="module")
def figure(pages, figure_name):
    return pages[figure_name].figure


def get_extremes(setting):
    if isinstance(setting, param.Boolean):
        return [False, True]
    if isinstance(setting, param.ListSelector):
        return [[], list(setting.objects)]
    if isinstance(setting, param.Selector):
        return list(setting.objects)
    return [] if isinstance(setting, param.String) else list(setting.bounds)


def test_settings_have_docs(figure):
    assert [name for name, setting in figure.settings.items() if not setting.doc] == []


def test_each_extreme_setting_stays_finite(figure):
    defaults = create_player(figure.model).get_settings()
    changes = [{name: value} for name, setting in figure.settings.items() for value in get_extremes(setting)]
    # Each extreme that is also a default would give the same run, so that is taken once.
    for change in [{}, *(change for change in changes if not change.items() <= defaults.items())]:
        player = create_player(figure.model)
        player.set_settings(change)
        player.step(10)
        assert_finite_state(player)
        player.set_settings(defaults)
        player.reset()
        player.step(2)
        assert player.sim.halted != "diverged", change
        assert_finite_state(player)


@settings(max_examples=6)
@given(data=st.data())
def test_combined_extremes_stay_finite(figure, data):
    choices = {name: st.sampled_from(get_extremes(s)) for name, s in figure.settings.items() if get_extremes(s)}
    player = create_player(figure.model)
    player.set_settings(data.draw(st.fixed_dictionaries(choices)))
    player.step(3)
    assert_finite_state(player)


def test_seek_matches_stepping(figure):
    player = create_player(figure.model)
    if not figure.has_timeline:
        with pytest.raises(ValueError, match="no timeline"):
            player.seek(0)
        return

    def capture():
        return copy.deepcopy((player.sim.frame(), player.sim.steps, player.sim.halted))

    player.seek(0)
    states = [capture()]
    for count in (1, 1, 5, 30, 200):
        player.step(count)
        states.append(capture())
    assert 0 < player.sim.steps <= player.sim.last_step()
    for expected in [*reversed(states), *states, states[2]]:
        player.seek(expected[1])
        np.testing.assert_equal(capture(), expected)
    player.step(5)
    np.testing.assert_equal(capture(), states[3])


def test_every_layer_is_drawn(figure):
    assert set(create_player(figure.model).sim.frame()) <= figure.layers


def test_experiment_links_open(figure):
    experiments = re.findall(r'href="\?([^"]*)"', render_prose(figure.text))
    assert len(experiments) >= 3
    for experiment in experiments:
        query = dict(parse_qsl(html.unescape(experiment)))
        assert query.keys() <= {*figure.settings, "paused", "state"}
        player = create_player(figure.model, **query)
        player.step(2)
        assert_finite_state(player)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
)


@given(saved=JSON)
def test_arbitrary_link_state_stays_finite(figure, saved):
    player = Player(figure.model)
    reply = player.handle_request(
        json.loads(json.dumps({"calls": [["open", {"query": {"state": url_state.encode_state(saved)}}]]}))
    )
    assert len(reply["results"][0]["value"]) <= 1
    player.step(1)
    assert_finite_state(player)
