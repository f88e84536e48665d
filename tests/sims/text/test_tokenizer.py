import pytest

from sims.text import split_words, split_words_and_punctuation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffIt’s 3.5 km, isn't it?!\r\n", ["it's", "3.5", "km", "isn't", "it"]),
        ("Cafe\u0301 → STRAßE 100% 🙂", ["café", "strasse", "100"]),
        ("月は red-hot", ["月", "は", "red", "hot"]),
        (" … ", []),
    ],
)
def test_split_words(text, expected):
    assert split_words(text) == expected


def test_split_words_and_punctuation():
    tokens = split_words_and_punctuation("“Don’t,” I said: $3.50!")
    assert tokens == ["“", "Don't", ",", "”", "I", "said", ":", "$", "3.50", "!"]
