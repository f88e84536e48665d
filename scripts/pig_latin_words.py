"""Write the transformer figure's word list from the normaliser's dictionary: `python scripts/pig_latin_words.py`."""

import re

from sims.figures.transformer.pig_latin import MAX_WORD_LENGTH, WORDS_PATH
from sims.normalize.language_model import load_english

WORD_COUNT = 6400
#: The held-out words can be downloaded.
PROFANITY = re.compile("fuck|shit|bitch|cunt|nigg|fag|slut|whore|porn|asshole")


def main() -> None:
    pattern = re.compile(f"[a-z]{{1,{MAX_WORD_LENGTH}}}")
    words = [word for word in load_english().ids if pattern.fullmatch(word) and not PROFANITY.search(word)]
    WORDS_PATH.write_text("\n".join(sorted(words[:WORD_COUNT])) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
