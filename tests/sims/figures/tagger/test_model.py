"""The tagger's probabilities, accuracy, timeline and stored work, and the claims on its page."""

import numpy as np
import pytest
from players import create_player
from pytest import approx

from livefig.figures.tagger import EXPERIMENTS, TEXT
from sims.figures.tagger import Tagger
from sims.figures.tagger.training import Dataset, TagModel
from sims.figures.tagger.treebank import TAGS, load_sample, load_word_list, parse_conllu
from sims.runtime.player import Player


def format_conllu(*sentences):
    rows = (
        [f"{index}\t{word}\t_\t{tag}\t_\t_\t0\tdep\t_\t_\n" for index, (word, tag) in enumerate(pairs, 1)]
        for pairs in ([token.split("/") for token in sentence.split()] for sentence in sentences)
    )
    return "\n".join(map("".join, rows)) + "\n"


GERMAN = format_conllu(*["Der/DET Hund/NOUN bellt/VERB", "Sie/PRON lacht/VERB"] * 5)


def format_tags(tags):
    return " ".join(TAGS[tag] for tag in tags)


def open_experiment(name):
    return create_player(Tagger, **{key: str(value) for key, value in EXPERIMENTS[name].items()}).sim


def test_greedy_mistags_default_sentence():
    decoding = Tagger().decoding
    assert format_tags(decoding.viterbi_tags) == "PRON NOUN VERB ADJ NOUN PUNCT"
    assert format_tags(decoding.greedy_tags) == "PRON VERB NOUN ADV ADJ PUNCT"


@pytest.mark.parametrize("sentence", ["Her plants need more light", "Book that flight", "Zorbs"])
def test_viterbi_matches_brute_force_over_all_tags(sentence):
    decoding = Tagger(sentence=sentence).decoding
    # One axis for each word, so that every tagging has an entry.
    scores = decoding.model.log_start + decoding.emissions[0]
    for emissions in decoding.emissions[1:]:
        scores = scores[..., None] + decoding.model.log_transitions + emissions
    assert decoding.viterbi_tags == [*np.unravel_index(scores.argmax(), scores.shape)]
    assert decoding.scores[-1].max() == approx(scores.max(), abs=1e-10)
    assert decoding.score_path(decoding.greedy_tags) == approx(scores[tuple(decoding.greedy_tags)], abs=1e-10)


def test_probabilities_match_counts():
    dataset = Dataset(parse_conllu(format_conllu("a/DET b/NOUN", "a/DET c/ADJ b/NOUN")))
    model = TagModel(dataset, np.arange(2), 1.0, "suffixes", True)
    determiner, noun = TAGS.index("DET"), TAGS.index("NOUN")
    assert np.exp(model.log_transitions[determiner, noun]) == approx((1 + 2.5 / 13.5) / 3)
    # No transition crosses the end of a sentence.
    assert np.exp(model.log_transitions[noun]) == approx(model.tag_probabilities)
    assert np.exp(model.log_start[determiner]) == approx((2 + 2.5 / 13.5) / 3)
    probabilities, counts = model.estimate_tag_probabilities(dataset.encode_sentence(["A", "c", "new"]))
    assert probabilities.sum(axis=1) == approx(1)
    assert counts.tolist() == [2, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_viterbi_beats_greedy_on_held_out_sentences(seed):
    sim = Tagger(seed=seed)
    assert sorted([*sim.training_indices, *sim.held_out_indices]) == list(range(441))
    assert sim.evaluation.words.viterbi > max(sim.evaluation.words.greedy, 0.9 * sim.evaluation.words.total)


def test_accuracy_equals_tagging_each_held_out_sentence():
    sim, correct_counts, sentences = Tagger(), np.zeros(2, int), set()
    for _ in sim.held_out_indices:
        sim.show_held_out()
        sentences.add(sim.sentence)
        decoding = sim.decoding
        correct_counts += np.equal([decoding.viterbi_tags, decoding.greedy_tags], decoding.correct_tags).sum(axis=1)
    assert len(sentences) == 88
    assert correct_counts.tolist() == [sim.evaluation.words.viterbi, sim.evaluation.words.greedy]


def test_ordinary_sentences_are_mostly_right():
    expected = {
        "The quick brown fox jumps over the lazy dog.": "DET ADJ ADJ NOUN VERB ADP DET ADJ NOUN PUNCT",
        "Engineers in Nairobi installed 4,812 panels.": "NOUN ADP PROPN VERB NUM NOUN PUNCT",
        "we don't think it's a marvellous arrangement": "PRON AUX PART VERB PRON AUX DET ADJ NOUN",
        "My nephew is cheerfully juggling three oranges!": "PRON NOUN AUX ADV VERB NUM NOUN PUNCT",
    }
    tags = " ".join(Tagger(sentence=sentence).readouts()["tags"] for sentence in expected).split()
    assert np.mean(np.array(tags) == " ".join(expected.values()).split()) >= 0.9


def test_page_states_size_of_sample():
    assert f"The {len(load_sample().lengths)} sample sentences" in TEXT
    assert f"about {round(len(dict(load_word_list())), -2):,} common words" in TEXT


def test_experiments_show_their_claims():
    assert open_experiment("noun").readouts()["tags"].startswith("DET NOUN")
    verb = open_experiment("verb").decoding
    assert format_tags([verb.viterbi_tags[0], verb.greedy_tags[0]]) == "VERB NOUN"
    expected = "NUM ADJ NOUN VERB ADV ADP PROPN PUNCT"
    assert open_experiment("nonsense").readouts()["tags"] == expected != open_experiment("no_clues").readouts()["tags"]
    garden_path = open_experiment("garden_path").decoding
    assert format_tags([garden_path.viterbi_tags[2], garden_path.greedy_tags[2]]) == "NOUN NOUN"
    small = open_experiment("small").evaluation.words
    assert len(open_experiment("small").training_indices) == 17 and small.viterbi < 0.8 * small.total
    no_context = open_experiment("no_context")
    # The decoders can still differ on a word whose two commonest tags tie.
    assert no_context.evaluation.words.viterbi == approx(no_context.evaluation.words.greedy, abs=1)
    assert no_context.decoding.viterbi_tags == no_context.decoding.tag_probabilities.argmax(axis=1).tolist()


def test_timeline_fills_columns_then_traces_back():
    player = create_player(Tagger)
    row_count = len(player.sim.view.tags)
    for step in range(12):
        frame = player.sim.frame()
        assert len(frame["cells"]["xs"]) == (row_count + 1) * min(step + 1, 6)
        assert frame["words"]["marked"].index(True) == [0, 1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 1][step]
        player.step(1)
    assert (player.sim.steps, player.sim.halted) == (11, "tagged")
    assert "differs on 4 of 6" in frame["working"]["text"][0]


def test_hover_explains_cell_and_press_seeks():
    player = create_player(Tagger)
    player.seek(11)
    labels, view = player.sim.frame()["labels"], player.sim.view
    row = [*zip(labels["x"], labels["y"], strict=True)].index((view.xs[2], view.ys[TAGS.index("NOUN")]))
    assert player.handle_pointer({"kind": "hover", "layer": "labels", "row": row}) == "click"
    assert player.sim.frame()["working"]["text"][0].startswith("“need” as noun: best reached from VERB")
    player.handle_pointer({"kind": "down", "layer": "labels", "row": row})
    assert player.sim.steps == 2


@pytest.mark.parametrize(("sentence", "message"), [("a " * 61, "61 words"), ("a" * 601, "600")])
def test_long_sentence_is_refused(sentence, message):
    player = create_player(Tagger, sentence="Go")
    with pytest.raises(ValueError, match=message):
        player.set_settings({"sentence": sentence})
    assert player.sim.sentence == "Go"


def test_empty_sentence_has_no_timeline():
    sim = Tagger(sentence=" ")
    assert (sim.last_step(), sim.halted, "labels" in sim.frame()) == (0, "tagged", False)


def test_treebank_is_stored_and_undoable_but_not_linked():
    player = create_player(Tagger, sentence="Der Hund lacht")
    reply = player.handle_request({"calls": [["command", ["load_treebank", GERMAN]]]})
    assert "refused" not in reply["results"][0] and player.sim.save() is None
    restored = Player(Tagger)
    assert restored.open({"work": player.export_work()}) == []
    assert restored.get_readouts() == player.get_readouts()
    assert [restored.get_readouts()[name] for name in ("tags", "training_sentences")] == ["DET NOUN VERB", 8]
    with pytest.raises(ValueError, match="line 2"):
        player.run_command(["load_treebank", GERMAN.replace("NOUN", "NN")])
    assert player.get_readouts()["corpus"] == "Accuracy when trained on your file"
    player.run_command(["undo"])
    assert player.get_readouts()["corpus"] == "Accuracy on a model-written sample"


def test_single_sentence_trains_without_accuracy():
    sim = Tagger()
    sim.load_treebank(format_conllu("Hi/INTJ"))
    assert sim.readouts()["viterbi_accuracy"] is None and sim.frame()["accuracy"]["y"] == ()
    with pytest.raises(ValueError, match="One sentence in five"):
        sim.show_held_out()


def test_trains_on_15_mb_treebank():
    words = [f"das{index}/DET {'x' * 200}{index}/NOUN" for index in range(1000)]
    text, sim = format_conllu(*words) * 60, Tagger()
    assert len(text) > 15_000_000
    sim.load_treebank(text)
    assert (len(sim.training_indices), sim.evaluation.words) == (58_000, (4000, 4000, 4000))
