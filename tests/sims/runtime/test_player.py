import base64
import copy
import datetime
import json
import runpy
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.runtime import wire
from sims.runtime.player import Player
from sims.toolkit import layers, url_state
from sims.trace import Trace

Puck = runpy.run_path(str(Path(__file__).parents[2] / "sites/toy/puck/model.py"))["Puck"]


def open_player(defaults=None, **query):
    player = Player(Puck)
    return player, player.handle_request({"calls": [["open", {"query": query, "defaults": defaults or {}}]]})


def send_call(player, name, argument=None):
    return player.handle_request({"calls": [[name, argument]]})


def test_only_changed_columns_are_sent():
    player, first = open_player()
    assert set(first["frame"]["puck"]) == {"x", "y"}
    assert send_call(player, "step", 0)["frame"] == {}
    reply = send_call(player, "step", 6)
    assert list(reply["frame"]["puck"]) == ["x"] and "settings" not in reply
    assert reply["readouts"]["steps"] == 6 and reply["readouts"]["x_m"] == pytest.approx(0.01)


def test_removed_column_is_sent_as_none():
    differ = wire.FrameDiffer()
    differ.diff_frame({"a": {"x": np.zeros(2), "y": ["one"]}})
    assert differ.diff_frame({"a": {"y": ["one"]}}) == {"a": {"x": None}}
    assert differ.diff_frame({"b": {}}) == {"a": {"y": None}}


def test_mutated_list_is_resent():
    differ, frame = wire.FrameDiffer(), {"a": {"text": ["one"], "xs": [np.zeros(2)], "rows": [[1]]}}
    differ.diff_frame(frame)
    assert differ.diff_frame(frame) == {}
    frame["a"]["text"][0], frame["a"]["xs"][0][1], frame["a"]["rows"][0][0] = "two", 1, 2
    assert list(differ.diff_frame(frame)["a"]) == ["text", "xs", "rows"]


def test_frozen_or_equal_column_is_sent_once():
    def create_frame(word):
        return layers.freeze_frame({"a": {"text": [word], "xs": [np.zeros(2)], "y": np.ones(2)}})

    differ, frame = wire.FrameDiffer(), create_frame("one")
    assert list(differ.diff_frame(frame)["a"]) == ["text", "xs", "y"]
    assert [differ.diff_frame(each) for each in (frame, frame, create_frame("one"))] == [{}] * 3
    assert differ.diff_frame(create_frame("two")) == {"a": {"text": ("two",)}}


def test_false_grip_claims_no_drag():
    player, _ = open_player()
    player.sim.pointer = lambda event: False
    assert player.handle_pointer({"kind": "down"}) is None and not player.is_dragging


def test_non_finite_numbers_encode_as_null():
    reply = {"text": ["NaN", "−Infinity"], "numbers": (np.float32("nan"), -np.inf, np.int64(3), np.array(0.5))}
    assert json.loads(wire.encode_reply(reply)[4:]) == {"text": ["NaN", "−Infinity"], "numbers": [None, None, 3, 0.5]}


def test_arrays_encode_aligned_as_javascript_types():
    data = wire.encode_reply({"odd": np.array([True]), "grid": np.arange(6).reshape(2, 3).T, "gap": float("nan")})
    start = 4 + int.from_bytes(data[:4], "little")
    header = json.loads(data[4:start])
    assert header["gap"] is None and header["grid"] == {"$": "i4", "shape": [3, 2], "at": 8} and start % 8 == 0
    assert np.frombuffer(data, "i4", offset=start + 8).tolist() == [0, 3, 1, 4, 2, 5]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("speed", " 1e0 ", 1.0),
        ("steps_left", "64.0", 64),
        ("faulty", "Yes", True),
        ("surface", "ICE", "ice"),
        ("size", "12", 12),
        ("marks", "ring, dot,ring", ["ring", "dot"]),
        ("marks", "", []),
        ("made", "1969-07-20", datetime.date(1969, 7, 20)),
    ],
)
def test_setting_text_is_parsed_leniently(name, text, value):
    assert open_player(**{name: text})[1]["settings"][name] == value


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("speed", 6, "speed must be a number between 0 and 5; got 6"),
        ("speed", "NaN", "got NaN"),
        ("speed", True, "got true"),
        ("speed", None, "got None"),
        ("steps_left", 1.5, "a whole number"),
        ("surface", "sand", "one of wood, ice; got sand"),
        ("made", "2051-01-01", "between 1900-01-01 and 2050-01-01"),
        ("label", "x" * 20_000, "at most 10,000 characters"),
        ("label", " ", "must not be blank"),
        ("sped", 1, "no setting named sped"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_rejected_change_is_atomic(name, value, message):
    player, first = open_player()
    assert message in send_call(player, "set", {"size": 2, name: value})["results"][0]["refused"]
    assert player.get_settings() == first["settings"]


def test_link_applies_valid_values_and_reports_invalid():
    _, reply = open_player(speed="fast", label=" ", size="3", surface="ice", utm_source="x")
    assert [notice.split()[0] for notice in reply["results"][0]["value"]] == ["speed", "label:"]
    assert reply["query"] == {"surface": "ice", "size": "3"}


CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "speed": st.floats(0, 5),
        "drag": st.sampled_from([0, 0.01]),
        "surface": st.sampled_from(["wood", "ice"]),
    },
)


@given(defaults=CHANGES, changes=st.lists(CHANGES, max_size=4))
def test_link_reproduces_settings(defaults, changes):
    player, _ = open_player(defaults)
    assert player.build_link(player.get_settings())["query"] == {}
    for change in changes:
        player.set_settings(change)
        assert player.get_settings().items() >= change.items()
    assert (
        open_player(defaults, **player.build_link(player.get_settings())["query"])[1]["settings"]
        == player.get_settings()
    )


def test_only_marked_methods_are_commands():
    player, _ = open_player()
    assert send_call(player, "command", ["centre"])["results"] == [{"value": None}]
    assert "no command" in send_call(player, "command", ["__init__"])["results"][0]["refused"]


def test_unclaimed_drag_is_not_forwarded():
    player, _ = open_player()
    for x, moved in [(0.5, False), (0.0, True)]:
        for kind, to in [("down", x), ("move", 0.9), ("up", 0.9)]:
            reply = send_call(player, "pointer", {"kind": kind, "x": to})
        assert (reply["readouts"]["x_m"] == 0.9) == moved
    assert open_player(**reply["query"])[1]["readouts"]["x_m"] == 0.9


def test_state_format_1_decodes():
    assert url_state.decode_state("1.eJyLNtAz1dE10DMyjQUADmECag") == [0.5, -0.25]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"[NaN]", "damaged"), (b"1e999", "damaged"), (b"[" * 10**5, "damaged")],
    ids=["nan", "infinite", "deep"],
)
def test_malformed_state_is_rejected(data, cause):
    with pytest.raises(ValueError, match=cause):
        url_state.decode_state("1." + base64.urlsafe_b64encode(zlib.compress(data, 1)).decode())


@given(st.integers(2, 60))
def test_truncated_state_is_rejected(length):
    with pytest.raises(ValueError, match=r"damaged|truncated"):
        url_state.decode_state(url_state.encode_state(list(range(99)))[:length])


@given(st.integers(0, 20))
def test_trace_keeps_latest_rows_in_order(count):
    trace = Trace("n", size=5)
    for number in range(count):
        trace.add(number)
    assert trace.columns()["n"].tolist() == list(range(count))[-5:]


def test_view_unpacks_to_five_values_and_has_plot_index():
    player, _ = open_player()
    player.set_view({"left": 0, "right": 1, "bottom": 2, "top": 3, "by_reader": True, "plot": 1})
    player.reopen({})
    assert (*player.sim.view, player.sim.view.plot) == (0, 1, 2, 3, False, 1)


def test_frozen_layer_is_resent_after_its_replacement_or_removal():
    differ, frozen = wire.FrameDiffer(), layers.freeze_layer({"x": [1]})
    frames = [{"a": frozen}, {"a": frozen}, {"a": {"x": [2]}}, {"a": frozen}, {"b": {}}, {"a": frozen}]
    assert [differ.diff_frame(frame) for frame in frames] == [
        {"a": {"x": (1,)}},
        {},
        {"a": {"x": [2]}},
        {"a": {"x": (1,)}},
        {"a": {"x": None}},
        {"a": {"x": (1,)}},
    ]


def test_frozen_layer_rejects_changes_and_its_copies_accept_them():
    frozen = layers.freeze_layer({"x": np.zeros(1)})
    with pytest.raises(TypeError, match="frozen layer"):
        frozen["y"] = [1]
    with pytest.raises(TypeError, match="frozen layer"):
        frozen |= {"y": [1]}
    assert {type(each) for each in (frozen | {}, frozen.copy(), copy.deepcopy(frozen))} == {dict}
