"""The spam filters, against closed-form odds, direct counting and `sims.learning`."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from livefig.figures.spam import EXPERIMENTS
from sims.figures.spam import Spam, samples, text_generation
from sims.figures.spam.filters import MAX_DENSE_CELLS, NGramFilter, fit_filter
from sims.figures.spam.settings import METHODS
from sims.figures.spam.vocabulary import Corpus
from sims.learning import logistic, multinomial_nb
from sims.pointer import Pointer
from sims.runtime.player import Player
from sims.text import tokenize, tokenize_verbatim
from sims.toolkit import url_state

TINY_CORPUS = {"spam_messages": "win cash\nwin win now", "ham_messages": "lunch now"}
SENTENCES = st.lists(st.sampled_from("abcde"), min_size=1, max_size=5).map(" ".join)
TEXTS = st.lists(SENTENCES, min_size=1, max_size=4).map("\n".join)


def build_count_matrix(corpus, lines):
    return np.array([[Counter(tokenize(line))[word] for word in corpus.token_to_id] for line in lines])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("WIN £1,000.50 now!!", ["win", "£", "1,000.50", "now", "!", "!"]),
        ("Don’t (re-send) it…", ["don't", "re", "send", "it"]),
        ("ＦＲＥＥ fr\u200bee cafe\u0301", ["free", "free", "café"]),
        ("नमस्ते दुनिया। 免费 🎉🎉", ["नमस्ते", "दुनिया", "免", "费", "🎉", "🎉"]),
        (" ... ", []),
    ],
)
def test_tokenize(text, words):
    assert tokenize(text) == words
    assert len(tokenize_verbatim(text)) == len(words)


@pytest.mark.parametrize(
    ("settings", "odds"),
    [
        ({"message": "win win now zebra"}, 2 * (4 / 9 / (1 / 6)) ** 2 * (2 / 9) / (2 / 6)),
        ({"message": "win win now zebra", "method": "boolean"}, 2 * (3 / 8) / (1 / 6) * (2 / 8) / (2 / 6)),
        ({"message": "win now", "method": "ngrams"}, 2 * (3 / 8 * 2 / 9 * 2 / 7) / (1 / 7 * 1 / 6 * 2 / 7)),
        ({"message": ""}, 2),
    ],
)
def test_closed_form_odds(settings, odds):
    assert Spam(**TINY_CORPUS, **settings).explanation.log_odds == pytest.approx(math.log(odds))


@given(TEXTS, TEXTS, SENTENCES, st.booleans(), st.sampled_from([0.01, 1.0]))
def test_naive_bayes_is_multinomial_nb(ham, spam, message, boolean, k):
    sim = Spam(
        ham_messages=ham, spam_messages=spam, message=message, smoothing=k, method=["counts", "boolean"][boolean]
    )
    counts = build_count_matrix(sim.corpus, f"{ham}\n{spam}\n{message}".split("\n")).clip(max=1 if boolean else None)
    assert sim.explanation.spam_probability == pytest.approx(
        multinomial_nb(counts[:-1], sim.corpus.labels, counts[-1:], k)[0, 1]
    )


@given(TEXTS, TEXTS, SENTENCES, st.integers(1, 3))
def test_ngram_filter_matches_direct_counts(ham, spam, message, order):
    def get_ngrams(line):
        padded = ["<s>"] * (order - 1) + line.split() + ["</s>"]
        return [tuple(padded[index : index + order]) for index in range(len(padded) - order + 1)]

    def compute_log_likelihood(text):
        ngrams = [ngram for line in text.split("\n") for ngram in get_ngrams(line)]
        ngram_counts = Counter(ngrams)
        history_counts = Counter(ngram[:-1] for ngram in ngrams)
        vocabulary_size = len({*f"{ham} {spam}".split()}) + 2
        probabilities = [
            (ngram_counts[ngram] + 0.5) / (history_counts[ngram[:-1]] + 0.5 * vocabulary_size)
            for ngram in get_ngrams(message)
        ]
        return math.log(len(text.split("\n")) * math.prod(probabilities))

    sim = Spam(ham_messages=ham, spam_messages=spam, message=message, method="ngrams", order=order, smoothing=0.5)
    assert sim.explanation.log_odds == pytest.approx(compute_log_likelihood(spam) - compute_log_likelihood(ham))


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("copies", [1, 4])
def test_dense_and_sparse_weights_match_logistic(C, copies):
    ham, spam = ("\n".join([text] * copies) for text in (samples.HAM, samples.SPAM))
    corpus = Corpus(ham, spam)
    counts = build_count_matrix(corpus, f"{ham}\n{spam}".split("\n"))
    assert (counts.size > MAX_DENSE_CELLS) == (copies > 1)
    model = fit_filter("logistic", 1, C, corpus.batch, corpus.labels)
    (weights, intercept) = logistic(counts, corpus.labels, C)
    np.testing.assert_allclose([*model.weights[2:], model.prior], [*weights, intercept], atol=1e-6)


def test_validation_excludes_test_messages():
    disjoint = {f"{kind}_messages": "\n".join(f"{kind}{n}" for n in range(10)) for kind in ("spam", "ham")}
    assert Spam(**disjoint).readouts()["held_out"] == "0 of 20"
    overlapping = {name: text.replace("\n", f" {name[:3]}\n") + f" {name[:3]}" for name, text in disjoint.items()}
    assert Spam(**overlapping).readouts()["held_out"] == "20 of 20"


def test_experiments_match_text():
    explanations = {name: Spam(**settings).explanation for name, settings in EXPERIMENTS.items()}
    assert all(explanations[name].spam_probability > 0.8 for name in ("plain", "repeated", "unwanted"))
    assert all(explanations[name].spam_probability < 0.2 for name in ("once", "padded", "wanted"))
    assert explanations["ruined"].format_verdict() == ("Not spam, for certain", "“mum” rules out spam")
    assert explanations["undecided"].format_verdict()[0] == "No verdict"
    assert np.abs(explanations["loose"].contributions).sum() > 2 * np.abs(explanations["weights"].contributions).sum()


def test_click_excludes_word_and_link_restores_it():
    player, other = Player(Spam), Player(Spam)
    player.open({"query": EXPERIMENTS["ruined"]})
    player.handle_pointer({"kind": "click", "layer": "words", "row": 8})
    player.reset()
    assert other.open({"query": player.build_report()["query"]}) == []
    assert (
        other.sim.explanation.log_odds
        == Spam(message="Call now for your free prize money today", smoothing=0).explanation.log_odds
    )
    assert other.sim.explanation.spam_probability > 0.99


def test_drag_holds_cursor_until_release():
    sim = Spam()
    assert sim.pointer(Pointer("down", layer="bars", row=2)) == "stroke"
    sim.pointer(Pointer("move", layer="bars", row=4))
    sim.step()
    assert sim.cursor == 4
    sim.pointer(Pointer("up"))
    sim.step()
    assert sim.cursor == 5


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("k", [0, 0.5])
def test_samples_follow_class_distribution(order, k):
    corpus, rng = Corpus(TINY_CORPUS["ham_messages"], "a b\na b\na c\nb c"), random.Random(0)
    model = NGramFilter(corpus.batch, corpus.labels, k, order)
    probabilities = {
        n: model.score_tokens(corpus.encode([[word]])).probabilities[1, 0] for word, n in corpus.token_to_id.items()
    }
    first_token_counts = Counter(text_generation.sample_message(model, 1, k, rng)[0] for _ in range(1500))
    for token_id, probability in probabilities.items():
        assert first_token_counts[token_id] / 1500 == pytest.approx(probability / sum(probabilities.values()), abs=0.04)


@pytest.mark.parametrize("method", ["counts", "boolean", "ngrams"])
def test_sample_is_classified_as_its_class(method):
    sim = Spam(method=method, smoothing=0, order=3)
    for _ in range(5):
        sim.write_spam()
        assert sim.explanation.log_odds > 0
        sim.write_ham()
        assert sim.explanation.log_odds < 0


def test_teach_changes_verdict_and_edits_are_undoable():
    player = Player(Spam)
    player.open({})
    sim, snapshots = player.sim, [player.get_settings()]
    for edit in (
        sim.teach_ham,
        sim.write_spam,
        lambda: [player.adjust_settings([1, {"message": new}]) for new in ("a", "ab")],
    ):
        edit()
        snapshots.append(player.get_settings())
    assert Spam(**snapshots[1]).explanation.spam_probability < 0.5 < Spam(**snapshots[0]).explanation.spam_probability
    for settings in reversed(snapshots[:-1]):
        sim.undo()
        assert player.get_settings() == settings
        assert sim.explanation.log_odds == Spam(**settings).explanation.log_odds


def test_missing_class_is_named():
    sim = Spam(ham_messages=" \n...")
    assert "no training ham" in sim.frame()["working"]["text"][0]
    with pytest.raises(ValueError, match="both kinds"):
        sim.write_spam()
    sim.teach_ham()
    assert sim.explanation.spam_probability < 0.5


@given(
    st.text(max_size=20),
    st.text(max_size=20),
    st.text(max_size=20),
    st.sampled_from([*METHODS.values()]),
    st.booleans(),
)
def test_any_text_gives_valid_frame(ham, spam, message, method, smoothed):
    sim = Spam(ham_messages=ham, spam_messages=spam, message=message + ham, method=method, smoothing=int(smoothed))
    for row in range(len(sim.explanation or "x") + 1):
        sim.pointer(Pointer("hover", layer="bars", row=row))
        frame = sim.frame()
        assert all(len({len(column) for column in layer.values()}) == 1 for layer in frame.values())
        assert "nan" not in "".join(frame["working"].get("note", []))
    if sim.explanation:
        assert all(0 <= end <= 1 for end in [*frame["bars"]["start"], *frame["bars"]["end"]])


@pytest.mark.parametrize(
    "text",
    [
        'ham\t"Hi, you\nspam\t12345',
        '\ufeffv1,v2,,\r\nham,"""Hi, you",,\r\nspam,12345,,\r\n',
        'id;text;spam\n0;"""Hi,\nyou";0\n1;12345;1\n',
        'Ham,"""Hi", you\nSPAM,12345',
        'label\tmessage\nham\t"""Hi, you"\nspam\t12345',
        'ham\t"Hi, you\nspam\t12345\n```',
        'sep=;\nid;text;spam\n1;"""Hi, you";0,00\n2;12345;1,00E+00',
        'My inbox,,\n\nAbout,,Kind\nid,text,spam\n1,"""Hi, you",0\nid,text,spam\n2,12345,1',
        '```csv\nlabel|message\nham.|"""Hi, you"\nｓｐａｍ|12345\n```',
    ],
)
def test_table_formats(text):
    sim = Spam()
    sim.load(text)
    assert (sim.ham_messages, sim.spam_messages) == ('"Hi, you', "12345")
    assert not sim.table_source.usage.excluded


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("comment,spam\nok,0\nWin,1\nhi,0", ["comment", "spam"]),
        ("ok,done,ham\nWin,done,spam\nhi,done,ham", ["Column 1", "Column 3"]),
        (
            "Monday 15 January 2024,ok,ham\n2024-01-16T10:15:00Z,Win,spam\n17 Jan 10:15 pm,hi,ham",
            ["Column 2", "Column 3"],
        ),
        (
            "read,from,text,kind\nyes,the office,ok,ham\nno,a shop,Win,spam\nno,home,hi,ham",
            ["text", "kind"],
        ),
        (
            "seen,email,note,is_spam\n1,a@example.com,ok,0\n0,b@example.com,Win,1\n1,c@example.com,hi,0",
            ["note", "is_spam"],
        ),
    ],
)
def test_column_detection(text, names):
    sim = Spam()
    sim.load(text)
    assert (sim.ham_messages, sim.spam_messages) == ("ok\nhi", "Win")
    assert list(sim.table_source.usage.roles) == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("spam,a\nspam,b", "labelled ham"),
        ("date,label\n2024-01-15,ham\n2024-01-16,spam", "no column of messages"),
        ("sent,spam\n15 Jan 2024 10:15 AM,0\n16 Jan 2024 9:00 PM,1", "no column of messages"),
        ("id,date,message,label\n7,2024-01-15T10:15Z,,ham\n8,2024-01-16T10:15Z,,spam", "no column of messages"),
        ('spam,a\nham,"b\nham,c', "closing quote"),
        ("1,a\n2,b\n3,c\n4,d\n0,e", "no column of labels"),
        ("PK\0", "plain text"),
    ],
)
def test_invalid_table_changes_nothing(text, message):
    sim = Spam()
    with pytest.raises(ValueError, match=message):
        sim.load(text)
    assert sim.spam_messages == samples.SPAM


def test_oversized_corpus_round_trips_through_csv():
    player, other = Player(Spam), Spam()
    player.open({})
    player.set_settings({"spam_messages": f"=1+1\n{samples.SPAM}", "ham_messages": samples.HAM + "\nhello"})
    assert player.build_report()["too_long"] == []
    player.set_settings({"ham_messages": "\n".join(["привет, как дела"] * 100)})
    assert player.build_report()["too_long"] == ["ham_messages"]
    assert "'=1+1" in player.sim.download()
    other.load(player.sim.download() + "maybe,who knows\n")
    assert (other.spam_messages, other.ham_messages) == (player.sim.spam_messages, player.sim.ham_messages)
    assert other.readouts()["table_summary"].endswith(", 1 row left out")


def test_link_limit_covers_all_parameters():
    assert url_state.find_oversized_parameters({"a": "x" * 4000, "b": "x" * 4001, "c": "1"}) == ["b"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [("a\n" * 100_001, "100,000 lines"), ("a" * 10_000_001, "10,000,000 char")],
    ids=["lines", "characters"],
)
def test_oversized_training_text_is_rejected(text, limit):
    player = Player(Spam)
    player.open({})
    with pytest.raises(ValueError, match=limit):
        player.set_settings({"ham_messages": text})
    assert player.sim.ham_messages == samples.HAM and not player.sim.undo_stack


@pytest.mark.parametrize(
    ("experiment", "expected"),
    [("plain", "99.5%"), ("ruined", "0%"), ("undecided", None), ("wanted", "< 0.1%"), ("trigrams", "> 99.9%")],
)
def test_probability_readout_never_rounds_to_certainty(experiment, expected):
    player = Player(Spam)
    player.open({"query": {name: str(value) for name, value in EXPERIMENTS[experiment].items()}})
    assert player.get_readouts()["chance_shown"] == expected


def test_teach_changes_prior():
    player = Player(Spam)
    player.open({"query": {}})
    player.run_command(["teach_spam"])
    assert f"the prior is +{math.log(37 / 36):.2f}" in player.sim.frame()["working"]["note"][0]
