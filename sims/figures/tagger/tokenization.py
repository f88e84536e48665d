"""Splits a typed sentence into words as a treebank does, so that "can't" is "ca" and "n't"."""

import re

from sims.text import split_words_and_punctuation

from .settings import MAX_SENTENCE_CHARACTERS, MAX_WORDS
from .treebank import Treebank, fold_word, load_sample

#: Tokens that contain punctuation.
COMPOUND = re.compile(
    r"""(
        https?://\S*[\w/] | \b[\w.+-]+@\w+(?:[.-]\w+)+  # a URL or an e-mail address
        | \b\d+(?:[:/]\d+)+\b                           # a time or a date
        | \b\w+(?:-\w+)+                                # a hyphenated word
        | \b(?:Mrs?|Ms|Dr|Prof)\. | \b(?:[A-Za-z]\.){2,}  # an abbreviation
        | \.{3}
    )""",
    re.VERBOSE,
)
ENGLISH_CLITIC = re.compile(r"(.+?)(n['’]t|['’](?:s|m|d|ll|re|ve)|(?<=^can)not)", re.IGNORECASE)
#: An elided word and the next, as in the French "l'eau".
ELISION = re.compile(r"(.+?['’])(.+)")


def split_sentence(sentence: str, treebank: Treebank) -> list[str]:
    """Return the words of `sentence`. A token that `treebank` has as one word stays whole, unless it is like `no.`."""
    tokens: list[str] = []
    for chunk in sentence.split():
        if fold_word(chunk) in treebank.folded_words and not (chunk[:-1].isalpha() and chunk[-1] == "."):
            tokens.append(chunk)
            continue
        for index, part in enumerate(COMPOUND.split(chunk)):
            tokens += [part] if index % 2 else split_words_and_punctuation(part)
    return [word for token in tokens for word in _split_contraction(token, treebank)]


def _split_contraction(token: str, treebank: Treebank) -> list[str]:
    folded = fold_word(token)
    if folded in treebank.folded_words:
        return [token]
    if match := ENGLISH_CLITIC.fullmatch(token):
        return [*match.groups()]
    if (match := ELISION.fullmatch(token)) and fold_word(match[1]) in treebank.folded_words:
        return [*match.groups()]
    return treebank.contractions.get(folded) or [token]


def validate_sentence(sentence: str) -> None:
    """Raise ValueError if `sentence` is too long. Words are counted as in the sample, whichever treebank is in use."""
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise ValueError(f"the sentence has {len(sentence):,} characters; the limit is {MAX_SENTENCE_CHARACTERS}")
    if (word_count := len(split_sentence(sentence, load_sample()))) > MAX_WORDS:
        raise ValueError(f"the sentence has {word_count} words and punctuation marks; the limit is {MAX_WORDS}")


def is_within_limits(sentence: str) -> bool:
    try:
        validate_sentence(sentence)
    except ValueError:
        return False
    return True
