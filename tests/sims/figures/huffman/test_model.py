"""The Huffman figure: its timeline, its layout at every alphabet size, and the claims in its text."""

import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_finite_state, assert_reply_encodes
from players import create_player

from sims.figures.huffman import Huffman
from sims.figures.huffman.settings import MAX_TEXT_LENGTH, SAMPLES
from sims.figures.huffman.view.characters import format_character
from sims.huffman import build_code, encode_text

create_huffman_player = partial(create_player, Huffman)
LARGE_TEXT = "".join(chr(0x4E00 + rank) * (1 + 200 // (rank + 1)) for rank in range(600))


def get_frame(player, step, partway=0.0):
    player.seek(step)
    player.sim.partway = partway
    return player.sim.frame()


def get_headings(frame):
    labels = frame["labels"]
    rows = zip(labels["x"], labels["text"], labels["heading"], labels["strength"], strict=True)
    return [text for _, text, is_heading, strength in sorted(rows) if is_heading and strength > 0.5]


def test_merges_keep_queue_sorted_and_assign_bits_from_leaves():
    player = create_huffman_player(text="abbccddd")
    frames = [get_frame(player, step) for step in range(4)]
    assert ["".join(get_headings(frame)) for frame in frames] == ["abcd", "cdab", "abcd", "abcd"]
    captions = [frame["caption"]["text"][0] for frame in frames[1:]]
    assert captions == ["Merge 1 + 2 = 3", "Merge 2 + 3 = 5", "Merge 3 + 5 = 8"]
    assert [frame["characters"]["note"][1].strip() for frame in frames] == ["", "1", "1", "01"]
    assert ["".join(frame["bits"]["text"][:8]) for frame in frames] == ["········", "·0·1·1··", "·0·1·1·0", "00010110"]
    assert [frame["lengths"]["filled"][1] / frame["lengths"]["end"][1] for frame in frames] == [0, 3 / 16, 8 / 16, 1]


@pytest.mark.parametrize("text", [SAMPLES["seashells"], SAMPLES["multilingual"][-40:], "aaa"])
def test_cursor_reaches_each_character_in_order(text):
    player, decoded = create_huffman_player(text=text, start="decoding"), []
    bits = encode_text(text, build_code(text))
    assert player.sim.last_step() == len(bits)
    for step, bit in enumerate(bits, 1):
        frame = get_frame(player, step)
        labels, cursor = frame["labels"], frame["cursor"]
        assert frame["bits"]["text"][frame["bits"]["marked"].index(True)] == bit == str(cursor["colour"][0])
        [row] = np.flatnonzero(np.hypot(labels["x"] - cursor["xs"][0], labels["y"] - cursor["ys"][0]) < 1e-5)
        if cursor["ys"][0, 0] == pytest.approx(max(frame["nodes"]["ys"][:, 0])):
            rows = np.flatnonzero((labels["x"] == labels["x"][row]) & labels["heading"])
            decoded += [labels["text"][row] for row in rows if len(labels["text"][row]) == 1]
    assert decoded == [*map(format_character, text)]
    assert player.sim.halted == "finished"


@pytest.mark.parametrize("text", [SAMPLES["seashells"], LARGE_TEXT], ids=["small", "large"])
def test_glide_starts_and_ends_at_whole_steps(text):
    def get_visible_nodes(frame):
        nodes = frame["nodes"]
        return sorted(np.c_[nodes["xs"], nodes["ys"]][nodes["strength"] > 0.5].round(4).tolist())

    player = create_huffman_player(text=text)
    merge_count = len(set(text)) - 1
    for step in (0, 3, merge_count // 2, merge_count - 1, merge_count, merge_count + 7):
        for partway in (1e-9, 1 - 1e-9):
            actual = get_visible_nodes(get_frame(player, step, partway))
            np.testing.assert_allclose(actual, get_visible_nodes(get_frame(player, step + round(partway))), atol=2e-4)


def test_large_alphabet_is_collapsed_without_losing_characters():
    player = create_huffman_player(text=LARGE_TEXT)
    view = player.sim.view
    for step in (*range(0, 600, 23), 599, 604, player.sim.last_step()):
        frame = get_frame(player, step)
        assert len(get_headings(frame)) <= 32
        nodes = [node for node, flag in zip(view.label_nodes, frame["labels"]["heading"], strict=True) if flag]
        overflow_count = sum(int(label) for label in get_headings(frame) if label.startswith("+"))
        assert sum(view.forest.leaf_counts[node] for node in nodes if node >= 0) + overflow_count == 600


@pytest.mark.parametrize(
    ("character", "expected"),
    [
        *[(" ", "␣"), ("\n", "↵"), ("\r", "CR"), ("\x01", "U+0001"), ("\u0301", "◌\u0301"), ("🚀", "🚀")],
        *[("\u200d", "ZWJ"), ("\u202e", "U+202E"), ("\u3000", "U+3000"), ("\u3164", "U+3164"), ("\ud800", "U+D800")],
        ("\ufe00", "U+FE00"),
    ],
)
def test_character_has_visible_label(character, expected):
    assert get_headings(create_huffman_player(text=character).sim.frame()) == [expected]


@settings(max_examples=25)
@given(st.lists(st.integers(0, sys.maxunicode) | st.integers(0xD800, 0xDFFF), max_size=60), st.floats(0, 1))
def test_any_text_draws(code_points, fraction):
    player = create_huffman_player()
    player.set_settings({"text": "".join(map(chr, code_points))})
    get_frame(player, int(fraction * player.sim.last_step()), 0.5)
    assert_finite_state(player)
    assert_reply_encodes(player)


def test_empty_text_prompts_and_recovers():
    player = create_huffman_player(text="")
    assert player.sim.frame()["caption"]["text"] == ("Type some text",)
    assert player.handle_pointer({"kind": "hover", "layer": "labels", "row": 0}) is None
    player.set_settings({"text": "ab"})
    assert (player.sim.halted, player.sim.last_step()) == (None, 3)


def test_text_over_limit_is_rejected():
    player = create_huffman_player(text="ab" * (MAX_TEXT_LENGTH // 2))
    with pytest.raises(ValueError, match="20,000"):
        player.set_settings({"text": "a" * (MAX_TEXT_LENGTH + 1)})
    assert player.get_readouts()["huffman_bits"] == MAX_TEXT_LENGTH


def test_hover_traces_codeword_and_drag_seeks():
    player = create_huffman_player(text="aaaabbc")
    get_frame(player, 2)
    assert player.handle_pointer({"kind": "hover", "layer": "characters", "row": 4}) == "click"
    frame = player.sim.frame()
    assert frame["detail"]["text"] == ("“b” × 2 is 01: 2 bits, ideally 1.81.",)
    assert len(frame["highlight"]["xs"]) == 2
    player.handle_pointer({"kind": "down", "layer": "characters", "row": 4})
    assert player.sim.frame()["caption"]["text"] == ("01 is “b”",)
    player.handle_pointer({"kind": "move", "layer": "bits", "row": 0})
    player.handle_pointer({"kind": "up"})
    player.handle_pointer({"kind": "leave"})
    assert (player.sim.steps, len(player.sim.frame()["highlight"]["xs"])) == (3, 0)


def test_experiments_show_their_claims():
    readouts = {name: create_huffman_player(sample=name).get_readouts() for name in SAMPLES}
    assert readouts["powers_of_two"]["huffman_bits"] == readouts["powers_of_two"]["entropy_bits"]
    assert readouts["skewed"]["entropy_bits"] / readouts["skewed"]["huffman_bits"] == pytest.approx(0.38, abs=0.005)
    assert round(readouts["multilingual"]["distinct"], -2) == 200
    assert max(map(len, build_code(SAMPLES["fibonacci"]).values())) == readouts["fibonacci"]["distinct"] - 1
    uniform = create_huffman_player(text="abcdefghijklmnop").get_readouts()
    assert uniform["huffman_bits"] == uniform["fixed_bits"] == 64
