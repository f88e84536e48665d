"""The normalisation figure: its three views, their timelines, and the claims in its text."""

import copy
import itertools
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import assert_reply_encodes
from players import create_player

from sims.figures.normalize.model import MAX_SPELLINGS, Normalize
from sims.figures.normalize.view.lattice import STEPS_PER_WORD

create_normalize_player = partial(create_player, Normalize)


def create_finished_player(**query):
    player = create_normalize_player(**query)
    player.step(10_000)
    assert player.sim.halted == "finished"
    return player


@pytest.mark.parametrize(
    ("query", "standard"),
    [
        ({}, "give me something to believe in"),
        ({"sentence": "i hv a blk ct and i ct the cake"}, "i have a black cat and i cut the cake"),
        ({"sentence": "she has a gd hrt but her leg will hrt"}, "she has a good heart but her leg will hurt"),
        ({"sentence": "come wit me and den we can eat"}, "come wit me and den we can eat"),
        ({"sentence": "come wit me and den we can eat", "change_known": "1"}, "come with me and then we can eat"),
        ({"sentence": "@owl_7 dat was sooo gr8 😀 #gr8"}, "@owl_7 that was so great 😀 #gr8"),
    ],
)
def test_sentence_is_normalised_at_step_zero(query, standard):
    sim = create_normalize_player(**query).sim
    assert sim.readouts()["standard"] == " ".join(sim.frame()["words"]["text"]) == standard


def test_particles_are_drawn_under_sampled_words():
    player = create_normalize_player(particles="6")
    decoding = player.sim.active_view.decoding
    for n, column in enumerate(decoding.columns):
        player.step(STEPS_PER_WORD)
        frame = player.sim.frame()
        labels, heads = frame["labels"], frame["dots"]
        label_positions = list(zip(labels["y"], labels["x"], labels["text"], strict=True))
        above = [
            max(
                (label_y, text) for label_y, label_x, text in label_positions if abs(label_x - x) < 0.05 and label_y < y
            )[1]
            for x, y in zip(heads["xs"][:, 0], heads["ys"][:, 0], strict=True)
        ]
        heaviest_first = np.argsort(-decoding.weights[:, n])
        sampled = [column.words[word] if column.words[word] in above else "others" for word in decoding.paths[:, n]]
        assert sorted(above) == sorted(sampled)
        np.testing.assert_allclose(((heads["width"] - 3) / 32) ** 2, decoding.weights[heaviest_first, n], atol=1e-5)


def test_hover_explains_and_press_seeks():
    player = create_normalize_player()
    row = player.sim.frame()["labels"]["text"].index("something")
    player.handle_pointer({"kind": "hover", "layer": "labels", "row": row})
    assert player.sim.frame()["working"]["text"][0].startswith("“something” for “suttin”: context −")
    player.handle_pointer({"kind": "down", "layer": "words", "row": 2})
    assert player.sim.steps == 3 * STEPS_PER_WORD


def test_typing_resumes_from_edited_word():
    player = create_finished_player(sentence="see u l8")
    player.set_settings({"sentence": "see u l8r"})
    assert (player.sim.steps, player.sim.halted) == (2 * STEPS_PER_WORD, None)


@pytest.mark.parametrize("view", ["training", "styles"])
def test_seek_matches_step(view):
    player, frames = create_normalize_player(view=view), {}
    for count in (0, 1, 6, 9, 95, 3):
        player.step(count)
        frames[player.sim.steps] = copy.deepcopy(player.sim.frame())
    for step in (*reversed(frames), *frames):
        player.seek(step)
        np.testing.assert_equal(player.sim.frame(), frames[step])


def test_training_affects_sentence_view_and_link():
    def count_agreeing_particles(sim):
        return np.count_nonzero(sim.active_view.decoding.paths[:, 1] == 0)

    player = create_finished_player(view="training")
    assert any(text.startswith("suttin → something") for text in player.sim.frame()["labels"]["text"])
    player.set_settings({"view": "sentence"})
    assert count_agreeing_particles(player.sim) > count_agreeing_particles(create_normalize_player().sim)
    player.set_settings({"particles": 30})
    assert player.sim.readouts()["trained"] == 960
    np.testing.assert_equal(create_normalize_player(**player.build_report()["query"]).sim.frame(), player.sim.frame())


def test_larger_penalty_keeps_fewer_pairs():
    light, heavy = (
        create_finished_player(view="training", penalty=penalty).sim.frame()["title"] for penalty in ("0.1", "3")
    )
    assert int(heavy["text"][0].split()[0]) < 0.6 * int(light["text"][0].split()[0])


def test_sample_styles_are_recovered():
    view = create_finished_player(view="styles").sim.active_view
    rule_counts, (author_weights, styles, _) = view.get_rule_counts(view.counting_step_count), view.iterations[-1]
    style_indices = {}
    for author, mix in zip(rule_counts.authors, author_weights, strict=True):
        name, number = author[1:].split("_")
        assert np.count_nonzero(mix > 0.3) == (1 if number.isdigit() else 2)
        if number.isdigit():
            assert style_indices.setdefault(name, mix.argmax()) == mix.argmax()
    top_rules = {name: str(rule_counts.rules[styles[style].argmax()]) for name, style in style_indices.items()}
    assert top_rules == {"drawl": "ng → n", "thud": "th → d", "clip": "no e", "stretch": "o → ooo", "digit": "to → 2"}


def test_too_many_spellings_rejected_without_state_loss():
    player = create_normalize_player(view="training", text="owl: goin home")
    player.step(5)
    words = itertools.islice(itertools.product("bcdfghjklm", repeat=4), MAX_SPELLINGS + 1)
    with pytest.raises(ValueError, match="4,001 different words"):
        player.set_settings({"text": " ".join("zq" + "".join(word) for word in words)})
    assert (player.sim.text, player.sim.readouts()["trained"]) == ("owl: goin home", 5)


TEXT_FRAGMENTS = st.lists(
    st.sampled_from(["goin", "U", "the", " ", "\n", "a: ", "😀", "<b>"]) | st.text(max_size=2), max_size=8
)


@given(TEXT_FRAGMENTS.map("".join), st.sampled_from(["sentence", "training", "styles"]), st.integers(0, 60))
def test_arbitrary_text_renders_and_hovers(text, view, row):
    player = create_normalize_player(view=view, sentence=text, text=f"{text}\nok")
    for count in (0, 1, 1, 6):
        player.step(count)
        player.handle_pointer({"kind": "hover", "layer": "labels", "row": row})
        for columns in player.sim.frame().values():
            assert len({len(values) for values in columns.values()}) == 1
        assert_reply_encodes(player)
