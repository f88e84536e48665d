"""Splits text in any script into tokens."""

import re
import unicodedata

#: Informative symbols, emoji, and the characters of scripts that have no space between words.
SINGLE_CHARACTER_TOKENS = "!?$%£¥\u20a0-\u20bf\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f000-\U0001faff"
#: Defining a word by what ends it, rather than by what it contains, keeps combining accents on their letters.
PUNCTUATION = r"\x00-\x08\"#&-/:-@\[-`{-\x7f¡«»¿،।\u200b\u200e-\u206f\u3001-\u303f"
LETTERS = rf"[^\s{SINGLE_CHARACTER_TOKENS}{PUNCTUATION}]+"
#: An apostrophe between letters, and a point or comma between digits, is part of the word.
WORD = rf"{LETTERS}(?:(?:['’]|(?<=\d)[.,](?=\d)){LETTERS})*"
TOKEN = re.compile(rf"([{SINGLE_CHARACTER_TOKENS}]|{WORD})[{PUNCTUATION}]{{0,3}}")
#: Zero-width characters, which would otherwise split or disguise a word.
INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufe0f\ufeff]")
TOKEN_OR_PUNCTUATION = re.compile(rf"{WORD}|[^\s\x00-\x08\u200e\u200f\u202a-\u202e\u2061-\u206f]")


def _normalize_text(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", INVISIBLE.sub("", text))


def tokenize(text: str) -> list[str]:
    """Return the tokens of `text`, case-folded and without most punctuation."""
    return TOKEN.findall(_normalize_text(text).casefold().replace("’", "'"))


def tokenize_verbatim(text: str) -> list[str]:
    """Return the same tokens with their original case and trailing punctuation."""
    return [match[0] for match in TOKEN.finditer(_normalize_text(text))]


def split_words(text: str) -> list[str]:
    """Return the case-folded tokens of `text` that contain a letter or a digit."""
    return [token for token in tokenize(text) if token.isalnum() or any(map(str.isalnum, token))]


def split_words_and_punctuation(text: str) -> list[str]:
    """Return the words of `text` in their original case, with each punctuation mark or symbol as a separate token."""
    return TOKEN_OR_PUNCTUATION.findall(_normalize_text(text).replace("’", "'"))
