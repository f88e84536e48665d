"""A figure as a Panel object, seen from Python."""

import datetime
import json

import numpy as np
import panel as pn
import pytest
from bokeh.document import Document
from bokeh.model import Model

from livefig.figures import river
from livefig.host import component

from ...sites.toy.puck import figure as puck


@pytest.fixture
def figure():
    return puck.figure()


def test_components_have_independent_state(figure):
    first, second = pn.Row(figure, figure)
    first.settings.speed = 3
    first.step(20)
    assert first.readouts["x_m"] == pytest.approx(1)
    assert (second.settings.speed, second.readouts["steps"], figure.model.speed) == (0.1, 0, 0.1)


def test_selector_applies_presets_and_notifies_watchers(figure):
    live, new_values = figure.panel(), []
    live.settings.param.watch(lambda event: new_values.append(event.new), "speed")
    live.settings.surface = "ice"
    assert (live.settings.speed, live.simulation.drag, new_values) == (1, 0, [1])


def test_explicit_value_overrides_preset(figure):
    live = figure.panel()
    live.settings.param.update(surface="ice", speed=0.1)
    assert (live.settings.speed, live.simulation.speed, live.simulation.drag) == (0.1, 0.1, 0)


def test_rejected_value_raises_and_changes_nothing(figure):
    live = figure.panel({"label": "Ann", "made": "2001-02-03"})
    with pytest.raises(ValueError, match="too loud"):
        live.settings.label = "Hey!"
    assert (live.settings.label, live.simulation.label, live.settings.made) == ("Ann", "Ann", datetime.date(2001, 2, 3))


def test_commands_and_reset(figure):
    live = figure.panel()
    live.call("load", "x,y\n0.5,0.25")
    live.step(5)
    live.reset()
    assert live.call("export").split() == ["name,x", "puck,0.5"]


def test_seek_from_python_and_browser(figure):
    live = river.figure().panel(paused=True)
    live.step(3)
    third_step_readouts = live.readouts
    live.seek(np.int64(1))
    assert live.readouts["steps"] == 1

    root = live.get_root(Document())
    connection = live._active
    live._receive(connection, {"id": "0", "ask": "hello"})
    live._receive(
        connection,
        {"id": "1", "ask": "calls", "ticket": connection.ticket, "body": json.dumps({"calls": [["seek", 3]]})},
    )
    live._cleanup(root)
    assert live.readouts == third_step_readouts
    with pytest.raises(ValueError, match="no timeline"):
        figure.panel().seek(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"sped": 1}}, "no setting named sped"),
        ({"settings": {"speed": 9}}, "between 0 and 5"),
        ({"controls": ["sped"]}, "controls lists 'sped'"),
        ({"theme": "pink"}, "light, dark or auto"),
    ],
)
def test_invalid_option_is_named(figure, options, message):
    with pytest.raises(ValueError, match=message):
        figure.panel(**options)


def test_no_synced_properties_and_no_leak_after_cleanup(figure):
    live, before = figure.panel(), set(pn.state._views)
    for _ in range(2):
        root = live.get_root(Document())
        assert set(live._linked_properties) <= set(Model.properties())
        assert set(pn.state._views) - before == {root.ref["id"]}
        live._cleanup(root)
        del pn.state._views[root.ref["id"]]
        assert not live._views


def test_sessions_do_not_share_reader_input(figure, monkeypatch):
    monkeypatch.setattr(component, "_get_session_id", lambda document: document and document.title)
    live = figure.panel({"speed": 2, "size": 3})
    live.settings.surface = "ice"
    for session_id in ("first", "second", "first"):
        root = live.get_root(Document(title=session_id))
        assert (live.settings.speed, live.settings.size, live.settings.label) == (1, 3, "puck")
        live._active.player.run_calls([["set", {"label": f"the {session_id} reader's secret"}]])
        live._cleanup(root)
