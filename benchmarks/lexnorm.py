"""Score the normaliser on LexNorm 1.2: `python -m benchmarks.lexnorm CORPUS`.

With no corpus, it scores the model-written messages on which the priors were chosen. It prints totals only, so that
nothing can be tuned to the answers.
"""

import argparse
import random
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from sims.normalize import Normaliser, normalize

from .harness import ROOT, print_table

DEVELOPMENT_PATH = ROOT / "tests" / "reference" / "tweets.txt"
EPOCH_COUNT = 3
#: Each token, with its answer.
Tweet = list[tuple[str, str]]
Method = Callable[[list[str], list[bool] | None], list[str]]


def read_lexnorm(path: Path) -> list[Tweet]:
    """A tweet is a count, then that many lines of token, flag and answer."""
    lines = filter(None, path.read_text("latin-1").split("\n"))
    return [[(row[0], row[-1]) for row in (line.split("\t") for line in islice(lines, int(count)))] for count in lines]


def read_development() -> list[Tweet]:
    lines = [line for line in DEVELOPMENT_PATH.read_text("utf-8").splitlines() if not line.startswith("#")]
    pairs = ([item.partition("|") for item in line.split()] for line in lines)
    return [[(token, answer.replace("_", " ") or token) for token, _, answer in tweet] for tweet in pairs]


def score_method(tweets: list[Tweet], method: Method, use_marks: bool) -> tuple[float, float, float]:
    """Return precision, recall and F in per cent: correct changes over changes made, and over changes needed."""
    correct_count = change_count = noisy_count = 0
    for tweet in tweets:
        noisy = [token.lower() != answer.lower() for token, answer in tweet]
        words = method([token for token, _ in tweet], noisy if use_marks else None)
        for (token, answer), word in zip(tweet, words, strict=True):
            change_count += word.lower() != token.lower()
            correct_count += token.lower() != word.lower() == answer.lower()
        noisy_count += sum(noisy)
    return (
        100 * correct_count / max(change_count, 1),
        100 * correct_count / max(noisy_count, 1),
        200 * correct_count / max(change_count + noisy_count, 1),
    )


def create_untrained_method(slang: bool) -> Method:
    return lambda tokens, noisy: normalize(tokens, noisy, slang=slang)


def create_trained_method(tweets: list[Tweet], slang: bool) -> Method:
    """Train on the tokens alone, with no answers and no marks."""
    normaliser = Normaliser([[token for token, _ in tweet] for tweet in tweets], slang=slang)
    weights, rng = normaliser.initial_weights, random.Random(0)
    for _ in range(EPOCH_COUNT):
        for index in rng.sample(range(len(tweets)), len(tweets)):
            weights = normaliser.train(index, weights, rng.getrandbits(32))
    return lambda tokens, noisy: normaliser.decode(tokens, weights, noisy).words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="the file corpus.v1.2.tweet, or its directory")
    corpus = parser.parse_args().corpus
    if corpus and corpus.is_dir():
        corpus /= "corpus.v1.2.tweet"
    tweets = read_lexnorm(corpus) if corpus else read_development()
    rows = []
    for slang in (True, False):
        for training, method in (
            ("none", create_untrained_method(slang)),
            ("the raw tweets", create_trained_method(tweets, slang)),
        ):
            for use_marks in (True, False):
                labels = ("given" if use_marks else "not given", "with" if slang else "without", training)
                rows.append((*labels, *score_method(tweets, method, use_marks)))
    columns = ("words to change", "slang list", "training", "precision", "recall", "F")
    print_table(f"{len(tweets)} tweets", columns, sorted(rows, key=lambda row: row[0]))


if __name__ == "__main__":
    main()
