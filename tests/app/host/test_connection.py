"""Validation and rate limits of a browser's requests."""

import itertools
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from livefig.host import guarded_player
from livefig.host.connection import (
    BURST_S,
    MAX_CALLS,
    MAX_REQUEST_LENGTH,
    MAX_TIME_FRACTION,
    MAX_WAIT_S,
    Connection,
    RateLimiter,
)
from livefig.host.guarded_player import GuardedPlayer
from sims.runtime.player import CALLS, Player

from ...sites.toy.puck.model import Puck

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
)
NUMBERS = st.floats() | st.floats(-2, 2) | st.sampled_from([0, 1e18, -1e18, 1e-17])


class FakeClient:
    def __init__(self, model=Puck, files=None, **options):
        self.connection = Connection(GuardedPlayer(model, {}), files or {}, **options)
        self.connection.rate_limiter = RateLimiter(clock=itertools.repeat(0.0).__next__)
        self.ticket = self.connection.receive({"id": "0", "ask": "hello"})["ticket"]

    def request(self, request_type, body):
        reply = self.connection.receive({"id": "1", "ask": request_type, "body": body, "ticket": self.ticket})
        self.ticket = reply["ticket"]
        return reply

    def call(self, *calls):
        data = self.request("calls", json.dumps({"calls": calls}))["value"]
        return json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])


@pytest.fixture
def ticking_clock(monkeypatch):
    """A clock that advances by a tenth of REQUEST_BUDGET_S whenever it is read."""
    monkeypatch.setattr(
        guarded_player, "perf_counter", itertools.count(0, guarded_player.REQUEST_BUDGET_S / 10).__next__
    )


def test_guarded_player_matches_plain_player():
    plain, hosted = Player(Puck), GuardedPlayer(Puck, {"speed": 3})
    plain.handle_request({"calls": [["open", {"defaults": {"speed": 3}}], ["step", 40]]})
    assert hosted.step(40) == 40
    assert hosted.get_readouts() == plain.get_readouts()
    assert hosted.get_readouts()["x_m"] == pytest.approx(2)


def test_step_count_is_limited_by_deadline(ticking_clock):
    reply = FakeClient().call(["step", 10**15], ["step", 10**15])
    assert reply["results"] == [{"value": reply["readouts"]["steps"]}]
    assert 1 <= reply["readouts"]["steps"] <= 11


def test_calls_after_deadline_have_no_result(ticking_clock):
    assert 1 <= len(FakeClient().call(*[["reset", None]] * MAX_CALLS)["results"]) <= 11


@pytest.mark.parametrize(
    "body",
    [
        None,
        "{",
        "[" * 100_000,
        '{"calls": [["step", 1.5]]}',
        '{"calls": [["step", -1]]}',
        '{"calls": [["glide", "far"]]}',
        '{"calls": [["load", "os:system"]]}',
        json.dumps({"calls": [["reset", None]] * (MAX_CALLS + 1)}),
        json.dumps({"calls": [["command", ["load", "1" * MAX_REQUEST_LENGTH]]]}),
    ],
    ids=range(9),
)
def test_malformed_or_oversized_request_has_no_effect(body):
    client = FakeClient()
    client.call(["step", 1])
    assert "malformed or oversized" in client.request("calls", body)["error"]
    assert client.call(["step", 1])["readouts"]["steps"] == 2


def test_ticket_is_single_use():
    client = FakeClient()
    message = {"id": "1", "ask": "calls", "body": '{"calls": [["step", 1]]}', "ticket": client.ticket}
    assert [client.connection.receive(message) is None for _ in range(3)] == [False, True, True]
    assert client.connection.player.sim.steps == 1


def test_only_repeated_hello_keeps_ticket():
    client = FakeClient()
    assert client.connection.receive({"id": "0", "ask": "hello"})["ticket"] == client.ticket
    assert client.connection.receive({"id": "other", "ask": "hello"})["ticket"] != client.ticket


def test_rate_limiter_allows_time_fraction():
    now_s, worked_s = 0.0, 0.0
    allowance = RateLimiter(lambda: now_s)
    while now_s < 100:
        now_s += allowance.get_wait_s()
        now_s, worked_s = now_s + 0.05, worked_s + 0.05
        allowance.record_work(now_s - 0.05)
    assert worked_s == pytest.approx(100 * MAX_TIME_FRACTION + BURST_S, abs=0.1)


def test_rate_limited_request_has_no_effect():
    client = FakeClient()
    client.connection.rate_limiter.record_work(-60)
    assert client.request("calls", '{"calls": [["step", 1]]}')["wait"] == MAX_WAIT_S
    assert client.connection.player.sim.steps == 0


def test_only_listed_files_are_served(tmp_path):
    (tmp_path / "map.png").write_bytes(b"map")
    (tmp_path / "other").write_bytes(b"other")
    client = FakeClient(files={"map.png": tmp_path / "map.png"})
    assert client.request("file", "map.png")["value"] == b"map"
    assert all("value" not in client.request("file", name) for name in ["other", str(tmp_path / "other"), ["map.png"]])


def test_reopening_reports_full_state():
    client = FakeClient()
    client.call(["step", 3])
    reply = client.call(["open", {"defaults": {"speed": 5}, "query": {"speed": "4"}}])
    assert (reply["settings"]["speed"], reply["readouts"]["steps"], [*reply["frame"]["puck"]]) == (0.1, 3, ["x", "y"])


@pytest.mark.parametrize("trusted", [False, True])
def test_traceback_is_logged_and_shown_only_if_trusted(trusted, caplog):
    client = FakeClient(trusted=trusted)
    assert ("cracked" in client.call(["set", {"faulty": True}], ["step", 1])["error"]) == trusted
    assert "cracked" in caplog.text
    assert client.call(["open", {}])["readouts"]["steps"] == 0


@pytest.mark.parametrize(
    "call",
    [
        ["pointer", {"kind": "down", "x": float("nan")}],
        ["pointer", {"kind": "down", "x": "NaN"}],
        ["pointer", {"kind": "down", "eye": [0, 0, float("inf")]}],
        ["pointer", {"kind": "down", "x": 1e300}],
        ["pointer", {"kind": "poke"}],
        ["look", {"left": 0, "right": 0, "bottom": 0, "top": 1}],
        ["set", ["speed"]],
        ["set", {"speed": 6}],
        ["command", []],
        ["command", ["restart"]],
        ["command", ["centre", 1]],
    ],
    ids=str,
)
def test_invalid_argument_is_refused(call):
    assert [*FakeClient().call(call)["results"][0]] == ["refused"]


def test_undrawn_row_is_dropped():
    class RowReporter(Puck):
        def pointer(self, event):
            return str(event.row)

    client = FakeClient(RowReporter)
    client.call(["open", {}])
    hovers = [["pointer", {"kind": "hover", "layer": "puck", "row": row}] for row in (0, 1, -1)]
    assert [client.call(hover)["results"][0]["value"] for hover in hovers] == ["0", "None", "None"]


@given(JSON, st.sampled_from(sorted(CALLS.keys() - {"step", "glide"})), JSON)
def test_arbitrary_message_causes_no_error(message, name, argument):
    client = FakeClient()
    assert client.connection.receive(message) is None
    assert "error" not in client.call([name, argument])


@settings(phases=[Phase.generate])
@given(data=st.data())
def test_arbitrary_pointer_and_view_cause_no_error(pages, figure_name, data):
    client = FakeClient(pages[figure_name].figure.model, trusted=True)
    position = st.fixed_dictionaries(
        dict.fromkeys(["x", "y", "z", "reach", "aspect"], NUMBERS), optional={"eye": st.tuples(*[NUMBERS] * 3)}
    )
    (left, right), (bottom, top) = (sorted(data.draw(st.tuples(NUMBERS, NUMBERS))) for _ in "xy")
    view = {"left": left, "right": right, "bottom": bottom, "top": top, "by_reader": data.draw(st.booleans())}
    press = {"x": 0.0, "y": 0.0, "reach": 10.0, "eye": [0.0, 0.0, 3.0]}
    gesture = [["pointer", press | {"kind": "down"}]]
    gesture += [
        ["pointer", data.draw(position) | {"kind": kind}] for kind in ("move", "up", "click", "down", "move", "up")
    ]
    for call in [["look", view], *gesture]:
        assert client.call(call, ["step", 1]).get("error") is None
