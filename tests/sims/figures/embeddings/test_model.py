"""The embeddings figure: its clusters, labels, timeline and texts, and the claims of its experiments."""

import copy
import json

import numpy as np
import pytest
from players import create_player
from record_work_fixtures import export_work
from reference_data import load_reference
from trustworthiness import compute_trustworthiness, sort_by_distance

from sims.embeddings import find_nearest, normalize_rows
from sims.figures.embeddings import Embeddings
from sims.figures.embeddings.dataset import MIXED
from sims.figures.embeddings.labels import estimate_width_px
from sims.figures.embeddings.view import INVERSE
from sims.runtime.player import Player

OWN_TEXT = "Red green blue cyan pink grey. Oak ash elm yew fir birch.\n" * 20
UNIT_VIEW = {"left": 0, "right": 1, "bottom": 1, "top": 0}


def train_player(step_count=1000, **query):
    player = create_player(Embeddings, **query)
    player.step(step_count)
    return player


@pytest.fixture(scope="module")
def trained_run():
    return train_player().sim.run


def get_map_vectors(run):
    return normalize_rows(run.skipgram.inputs[run.dataset.map_ids])


def compute_topic_purity(run, points):
    """Return the fraction of each word's five nearest that have its topic."""
    topics = run.dataset.colours[run.dataset.map_ids]
    points, topics = points[topics != MIXED], topics[topics != MIXED]
    return (topics[sort_by_distance(points)[:, :5]] == topics[:, None]).mean()


def get_neighbours(run, word):
    ids, cosines = find_nearest(run.skipgram.inputs, run.dataset.word_ids[word])
    return run.dataset.colours[ids].tolist(), cosines


@pytest.mark.parametrize("seed", ["0", "1"])
def test_topics_emerge_from_random_within_four_seconds(seed):
    player = train_player(0, seed=seed)
    run = player.sim.run
    assert compute_topic_purity(run, get_map_vectors(run)) < 0.2
    player.step(240)
    assert compute_topic_purity(run, get_map_vectors(run)) > 0.97
    assert compute_topic_purity(run, run.state.labels.centers.T) > 0.9


def test_final_map_is_as_trustworthy_as_scikit_learn(trained_run):
    case, vectors = load_reference("embeddings")["words"], get_map_vectors(trained_run)
    assert vectors == pytest.approx(np.array(case["points"]), abs=0.002)
    assert compute_trustworthiness(vectors, trained_run.tsne.positions.T) > case["trustworthiness"] - 0.01
    # Separating the labels reorders the words within a cluster.
    assert compute_trustworthiness(vectors, trained_run.state.labels.centers.T) > 0.95


@pytest.mark.parametrize("word", ["mouse", "pitch"])
def test_ambiguous_word_has_neighbours_of_two_topics(trained_run, word):
    assert len({*get_neighbours(trained_run, word)[0]} - {MIXED}) == 2
    assert len({*get_neighbours(trained_run, "violin")[0]} - {MIXED}) == 1


def test_without_negatives_loss_vanishes_and_cosines_rise(trained_run):
    run = train_player(negatives="0").sim.run
    assert run.state.history[-1][1] < 0.05
    mean_cosines = [(get_map_vectors(each) @ get_map_vectors(each).T).mean() for each in (run, trained_run)]
    assert mean_cosines[0] > 0.7 > 0.4 > mean_cosines[1]


def test_narrow_window_mixes_topics():
    run = train_player(window="1", subsample="0").sim.run
    assert compute_topic_purity(run, get_map_vectors(run)) < 0.4


@pytest.mark.parametrize(("width", "height", "min_label_count"), [(760, 560, 140), (290, 470, 25)])
def test_labels_move_smoothly_and_never_overlap(width, height, min_label_count):
    player, centers = train_player(0, word="violin"), []
    player.set_view(UNIT_VIEW | {"width_px": width, "height_px": height})
    for _ in range(300):
        player.step(1)
        centers.append(player.sim.run.state.labels.centers)
        frame = player.sim.frame()
        x, y, texts = ([*frame["labels"][name], *frame["focus"][name]] for name in ("x", "y", "text"))
        x, y, radii = width * np.array(x), height * np.array(y), np.array([*map(estimate_width_px, texts)]) / 2
        overlaps = (np.abs(x[:, None] - x) < radii[:, None] + radii) & (np.abs(y[:, None] - y) < 11.99)
        assert overlaps.sum() == len(texts)
        assert (x - radii).min() >= 0 and (x + radii).max() <= width
    assert len(texts) >= min_label_count
    assert np.abs(np.diff(centers, 2, axis=0)).mean() < 0.25


def test_strip_shows_pair_that_was_trained():
    player = train_player(200)
    player.set_settings({"pace": "slow"})
    for _ in range(20):
        skipgram = player.sim.run.skipgram
        scores, pair_count = skipgram.inputs @ skipgram.outputs.T, player.get_readouts()["pairs"]
        player.step(1)
        center, *targets = player.sim.run.state.example.word_ids
        strip, words = player.sim.frame()["strip_text"], skipgram.corpus.words
        marked = [text for text, role in zip(strip["text"], strip["role"], strict=True) if role == INVERSE]
        assert sorted(marked) == sorted([words[center], words[targets[0]]])
        assert [text[2:] for text in strip["text"] if text[0] in "+−"] == [words[target] for target in targets]
        percentages = [float(text[:-1]) for text in strip["text"] if text.endswith("%")]
        assert percentages == pytest.approx(100 / (1 + np.exp(-scores[center, targets])), abs=0.51)
        assert player.get_readouts()["pairs"] == pair_count + 1


def test_seek_replays_changes_of_pace_and_perplexity():
    player = train_player(35)
    player.set_settings({"pace": "slow", "perplexity": 5})
    player.step(3)
    player.set_settings({"pace": "fast"})
    player.step(10)
    expected = copy.deepcopy(player.sim.frame())
    player.seek(3)
    player.seek(48)
    np.testing.assert_equal(player.sim.frame(), expected)
    player.seek(35)
    player.step(1)
    assert player.sim.last_step() == 36


def test_perplexity_refits_finished_map_without_training():
    player = train_player(map_size="40")
    run = player.sim.run
    vectors, positions = run.skipgram.inputs.copy(), run.tsne.positions.copy()
    player.set_settings({"perplexity": 2})
    player.step(1000)
    assert player.sim.halted == "trained"
    np.testing.assert_equal(run.skipgram.inputs, vectors)
    assert np.abs(run.tsne.positions - positions).max() > 1


def test_hover_click_drag_and_typing_select_word():
    player = train_player(300)
    labels = player.sim.frame()["labels"]
    row = labels["text"].index("comet")
    point = {"x": float(labels["x"][row]), "y": float(labels["y"][row]), "reach": 0.01}
    assert player.handle_pointer({"kind": "hover", **point}) == "click"
    assert (player.sim.frame()["focus"]["text"], player.sim.word) == (["comet"], "")
    player.handle_pointer({"kind": "click", **point})
    assert player.sim.word == "comet"
    for ending, expected in ("cancel", ""), ("up", "comet"):
        player.set_settings({"word": ""})
        for event in {"kind": "down", "x": 0.0, "y": 0.0}, {"kind": "move", **point}, {"kind": ending, **point}:
            player.handle_pointer(event)
        assert (player.sim.word, player.sim.hovered_word) == (expected, None)
    for word, note in (" Violin!", "violin: "), ("the", "(not on the map)"), ("zebra", "Not among the 200 words"):
        player.set_settings({"word": word})
        assert note in player.get_readouts()["note"]
    assert player.sim.steps == 300


def test_file_is_trained_stored_kept_out_of_links_and_undone():
    player = create_player(Embeddings)
    reply = player.handle_request({"calls": [["command", ["load_text", OWN_TEXT]], ["step", 200]]})
    assert reply["query"] == {"corpus": "file"}
    player.set_settings({"word": "oak"})
    assert {*player.get_readouts()["nearest"].split(", ")[:5]} == {"ash", "elm", "yew", "fir", "birch"}
    restored = Player(Embeddings)
    assert restored.open({"work": json.loads(json.dumps(export_work(player)))}) == []
    restored.run_experiment({"pace": "slow"})
    assert restored.get_readouts()["vocabulary"] == 12
    for _ in range(2):
        player.handle_request({"calls": [["command", ["undo"]]]})
    assert player.get_readouts()["vocabulary"] == 200


def test_short_file_is_refused_and_short_typed_text_waits():
    player = create_player(Embeddings)
    with pytest.raises(ValueError, match="needs 10 different words"):
        player.run_command(["load_text", "a b c. " * 3])
    assert player.sim.corpus == "sample"
    player.set_settings({"corpus": "typed", "text": "a b c. " * 3})
    assert player.sim.halted == "waiting" and "it has 3" in player.get_readouts()["message"]
    player.set_settings({"text": OWN_TEXT})
    assert (player.sim.halted, player.get_readouts()["vocabulary"]) == (None, 12)
