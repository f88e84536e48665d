"""Splits a message into words and pass-through tokens, and writes replacements back with their spacing and case."""

import functools
import re

from .language_model import BOUNDARY, UNKNOWN

TOKEN = re.compile(
    r"""
      (?:[a-z][a-z0-9+.-]{0,15}://|www\.)\S+                                  # a link
    | [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+                                       # an email address
    | (?:[\w-]{1,63}\.){1,8}(?:[a-z]{2,6}/\S*|(?:com|org|net|edu|gov|io|ly|uk)\b)  # a link with no scheme
    | \w{1,64}\.(?:txt|pdf|jpe?g|png|gif|mp[34]|docx?|csv|html|js|py)\b          # a file
    | [@\#]\w+ | &\#?\w{1,8};                                                 # a mention, a hashtag, an entity
    | (?:[:;=][-']?(?:d+|p+|o|s|x|3)|</?3+|x-?d+|[ot]_+[ot])(?!\w)            # a face drawn with letters
    | [$£€]?\d+(?:[.,:/-]\d+)+\w* | [$£€]\d\w* | \d+(?:%|[\ufe0f\u20e3]+)     # a price, a date, a time, a keycap
    | (?:[a-z]\.){2,}                                                         # initials
    | (?<!\w)(?:w/o?|b/c)(?!\w)                                               # an abbreviation with a slash
    | \w[\w\u0300-\u036f]*(?:['’-]\w+)*                                       # a word, or a compound
    | (?:(?![@\#$£€]\w|[:;=<&])[^\w\s])+ | \S                                 # punctuation and emoji
    """,
    re.IGNORECASE | re.VERBOSE,
)
WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)*'?|'[a-z]+|w/o?|b/c")
#: Numbers, with or without a unit, and codes. A lone 2 or 4 is often a word, so it is left to the model.
NUMBER = re.compile(r"(?![24]$)\d+(?:st|nd|rd|th|[ap]m|'?s|[kmg]b?|km|kg|[cm]m|ft|lbs?|hrs?|mins?|[xpdh])?|.*\d\d.*")
LENGTHENING = re.compile(r"([a-z])\1{2,}")
EMOTICON = re.compile(r"xd+")
#: A longer token is not treated as a respelling. A lengthened letter counts at most three times.
MAX_LETTERS = 24


def tokenise(text: str) -> list[str]:
    """Split text into words, mentions, hashtags, links, numbers, punctuation and emoji."""
    return TOKEN.findall(text)


def rewrite(text: str, words: list[str]) -> str:
    """Replace each token of the text with a word, and keep the spaces."""
    if len(words) != (count := len(tokenise(text))):
        raise ValueError(f"The text has {count} tokens; got {len(words)} words.")
    remaining = iter(words)
    return TOKEN.sub(lambda _: next(remaining), text)


def fold_case(token: str) -> str:
    return token.lower().replace("’", "'")


@functools.lru_cache(maxsize=4096)
def get_spelling(token: str) -> str | None:
    """Return the source spelling of `token`, or None if it is not a word and must not change."""
    word = LENGTHENING.sub(r"\1\1\1", fold_case(token))
    is_word = len(word) <= MAX_LETTERS and WORD.fullmatch(word) and not NUMBER.fullmatch(word)
    return word if is_word and not EMOTICON.fullmatch(word) else None


def remove_lengthening(spelling: str) -> str:
    return LENGTHENING.sub(r"\1", spelling)


def get_placeholder(token: str) -> str:
    """Return the word that represents an out-of-vocabulary `token` in the language model."""
    if token[:1].isdigit() and (len(token) == 1 or not get_spelling(token)):
        return {"1": "one", "2": "two", "3": "three", "4": "four"}.get(token, "ten")
    return UNKNOWN if re.match(r"""[\w#$£€&'’"“”/-]""", token) else BOUNDARY


def is_all_caps(tokens: list[str]) -> bool:
    words = [token for token in tokens if get_spelling(token) and not token.isdigit()]
    return len(words) > 1 and all(map(str.isupper, words))


def match_case(token: str, word: str, all_caps: bool) -> str:
    """Give `word` the case of `token`. A single capital makes it upper case only if the message is `all_caps`."""
    if word == fold_case(token):
        return token
    letter_count = sum(map(str.isalpha, token))
    if (token.isupper() and letter_count > 1) or (all_caps and not token.islower()):
        return word.upper()
    return word[0].upper() + word[1:] if token[0].isupper() else word
