"""The normaliser's public functions and its language model."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.normalize import Normaliser, normalize, rewrite, tokenise
from sims.normalize.candidates import load_slang
from sims.normalize.language_model import ENGLISH_PATH, TARGET_WORD_COUNT, UNKNOWN_ID, load_english


def normalise_text(text, **options):
    return rewrite(text, normalize(tokenise(text), **options))


@pytest.mark.parametrize("slang", [True, False])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gimme suttin 2 beleive innn", "give me something to believe in"),
        ("Gimme suttin 2 beleive innn!", "Give me something to believe in!"),
        ("GIMME SUTTIN 2 BELEIVE INNN", "GIVE ME SOMETHING TO BELIEVE IN"),
        ("U r  sooooooooo l8,\nI DONT care", "You are  so late,\nI DON'T care"),
        ("i want 2 buy 2 tickets", "i want to buy 2 tickets"),
        ("i think ur right about ur car", "i think you're right about your car"),
    ],
)
def test_known_normalisations(text, expected, slang):
    assert normalise_text(text, slang=slang) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Oluwaseun doesn’t like the colour or color of Priya's T-shirt, etc.",
        "The BBC says plan B is a misrepresentation of the café's naïve décor.",
    ],
)
def test_standard_english_is_unchanged(text):
    assert normalise_text(text) == text


@pytest.mark.parametrize(
    "token",
    [
        *("@gr8_ppl", "#luvit", "http://t.co/wat?u=2", "www.wat.com/u", "bit.ly/gr8", "ppl@wat.org", "pic.png"),
        *(
            "😀",
            "👩‍👩‍👧",
            "2️⃣",
            ":D",
            ":-p",
            "<3",
            "xD",
            "&amp;",
            "?!",
            "$4",
            "2%",
            "2.4",
            "4:20",
            "2nd",
            "4pm",
            "100",
            "8",
        ),
        *("привет", "x" + "yz" * 40),
    ],
)
def test_non_word_is_one_unchanged_token(token):
    assert tokenise(f"thnks {token} ppl") == ["thnks", token, "ppl"]
    assert normalize(["thnks", token, "ppl"]) == ["thanks", token, "people"]
    assert normalize([token], [True]) == [token]


def test_noisy_marks_select_words():
    tokens = ["come", "wit", "me", "plz"]
    assert normalize(tokens) == ["come", "wit", "me", "please"]
    assert normalize(tokens, [False, True, False, False]) == ["come", "with", "me", "plz"]
    assert normalize(tokens, np.zeros(4, bool)) == tokens
    assert Normaliser(change_known=True).decode(tokens).words == ["come", "with", "me", "please"]


def test_context_spans_chunks():
    assert normalize([]) == []
    assert normalise_text("i want 2 buy 2 tickets . " * 110) == "i want to buy 2 tickets . " * 110


def test_invalid_input_error_message():
    with pytest.raises(TypeError, match="tokenise"):
        normalize("wat up")
    with pytest.raises(TypeError, match="got int"):
        normalize(["wat", 2])
    with pytest.raises(ValueError, match="each of the 2 tokens; got 1"):
        normalize(["wat", "up"], [True])
    with pytest.raises(TypeError, match="True or False"):
        normalize(["wat", "up"], ["OOV", "IV"])
    with pytest.raises(ValueError, match="particles"):
        Normaliser().decode(["wat"], particles=0)
    with pytest.raises(ValueError, match="2 tokens; got 1"):
        rewrite("wat up", ["what"])


@given(st.text(max_size=40) | st.text("abu24'@#:/. -", max_size=40))
def test_tokens_cover_all_non_whitespace(text):
    tokens = tokenise(text)
    assert "".join(tokens) == "".join(text.split())
    assert rewrite(text, tokens) == text


@given(st.lists(st.text(max_size=6) | st.text("aetuU248'", max_size=30), max_size=5), st.booleans())
def test_output_is_unchanged_or_in_dictionary(tokens, marked):
    words = normalize(tokens, [True] * len(tokens) if marked else None)
    for token, word in zip(tokens, words, strict=True):
        assert word == token or all(part in load_english() for part in word.lower().split())


def test_decoding_contains_particles_and_best_path():
    decoding = Normaliser().decode(tokenise("wat r u doin @sam"), particles=7, seed=3)
    assert [column.words[column.chosen] for column in decoding.columns] == ["what", "are", "you", "doing", "@sam"]
    assert decoding.paths.shape == decoding.weights.shape == (7, 5)
    assert decoding.weights.sum(axis=0) == pytest.approx(1)
    for column, path in zip(decoding.columns, decoding.paths.T, strict=True):
        assert path.max() < len(column.words) == len(set(column.words))
        # No single substitution improves the best path.
        assert (np.diff(column.spelling + column.context) <= 1e-9).all()


@pytest.mark.parametrize("word", ["<s>", "the", "i", "don't", "believe", "zebra"])
def test_bigram_probabilities_sum_to_one(word):
    following = np.delete(np.arange(TARGET_WORD_COUNT, dtype=np.int32), UNKNOWN_ID)
    probabilities = np.exp(load_english().get_bigram_scores(np.int32([load_english().ids[word]]), following))
    # Each is rounded to a sixth of a nat, as is the factor for backing off.
    assert probabilities.sum() == pytest.approx(1, abs=0.1)


def test_dictionary_has_contractions_and_no_respellings():
    assert all(word in load_english() for word in ("i", "i'm", "can't", "it's", "its", "dog's", "colour", "color"))
    assert not any(word in load_english() for word in ("u", "im", "dont", "cant", "gonna", "dat", "thru", "goin"))
    assert UNKNOWN_ID not in {target for targets in load_slang().values() for target in targets}


def test_language_model_size_limit():
    assert len(gzip.compress(ENGLISH_PATH.read_bytes(), 1)) < 3e6


@pytest.mark.parametrize(("slang", "min_accuracy"), [(True, 0.96), (False, 0.92)])
def test_accuracy_on_model_written_messages(slang, min_accuracy):
    lines = (Path(__file__).parents[2] / "reference" / "tweets.txt").read_text("utf-8").splitlines()
    is_correct = []
    for line in lines[2::2]:
        tokens, marks, answers = zip(*(item.partition("|") for item in line.split()), strict=True)
        words = normalize(tokens, map(bool, marks), slang=slang)
        is_correct += [word == answer.replace("_", " ") for word, answer in zip(words, answers, strict=True) if answer]
    assert np.mean(is_correct) > min_accuracy
