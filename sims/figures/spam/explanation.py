"""The log odds of one message, decomposed into the prior and each word's contribution. The page calls that a push."""

import math
from collections.abc import Set

import numpy as np

from sims.text import tokenize, tokenize_verbatim

from .filters import LogisticFilter, NGramFilter, SpamFilter
from .vocabulary import UNKNOWN, Corpus

CLASS_NAMES = ("ham", "spam")
MAX_QUOTE_LENGTH = 24


class Explanation:
    """Row 0 is the prior. A row follows for each word, and for the end of the message if the filter predicts that."""

    def __init__(self, corpus: Corpus, model: SpamFilter, message: str, excluded_words: Set[str]) -> None:
        self.corpus, self.model = corpus, model
        words = tokenize(message)
        end_tokens = ["⟨end⟩"] * (isinstance(model, NGramFilter) and bool(words))
        #: Rows 1 to this are words, which the reader can exclude.
        self.word_count = len(words)
        self.words = ["prior", *words, *end_tokens]
        self.verbatim_words = ["prior", *tokenize_verbatim(message), *end_tokens]
        self.is_included = np.array([True, *(word not in excluded_words for word in words), *map(bool, end_tokens)])
        self.batch = corpus.encode([[word for word in words if word not in excluded_words]])
        self.scores = model.score_tokens(self.batch)
        #: The index in `batch` of each included row.
        self.token_indices = np.cumsum(self.is_included) - 2
        self.contributions = np.where(self.is_included, self.scores.contributions[self.token_indices], 0)
        self.is_counted = self.is_included & self.scores.is_counted[self.token_indices]
        self.contributions[0], self.is_counted[0] = model.prior, True
        with np.errstate(invalid="ignore"):
            self.cumulative_log_odds = np.cumsum(self.contributions)
        self.log_odds = float(self.cumulative_log_odds[-1])

    def __len__(self) -> int:
        return len(self.words)

    @property
    def spam_probability(self) -> float:
        return (1 + math.tanh(self.log_odds / 2)) / 2

    def format_verdict(self) -> tuple[str, str]:
        """Return the predicted class with its probability, and the odds."""
        if math.isnan(self.log_odds):
            return "No verdict", "Both classes find this message impossible: 0 against 0"
        if abs(self.log_odds) < 1e-9:
            return "Evens", "As likely spam as ham" if self.word_count else "Type a message"
        is_spam = self.log_odds > 0
        name = "Spam" if is_spam else "Not spam"
        if math.isinf(self.log_odds):
            return (
                f"{name}, for certain",
                f"{self._quote_word(int(np.isinf(self.contributions).argmax()))} rules out {CLASS_NAMES[not is_spam]}",
            )
        confidence = 100 * max(self.spam_probability, 1 - self.spam_probability)
        percent = "over 99.9" if confidence > 99.9 else f"{confidence:.{0 if 51 < confidence < 99 else 1}f}"
        return f"{name}, {percent}% sure", f"Odds of {_format_odds(abs(self.log_odds))} to 1"

    def format_row(self, row: int) -> tuple[str, str]:
        """Return two sentences on the contribution of `row`: its counts, and the arithmetic."""
        contribution, index = float(self.contributions[row]), int(self.token_indices[row])
        if row == 0:
            ham_count, spam_count = self.corpus.class_counts
            subject = "The fitted intercept" if isinstance(self.model, LogisticFilter) else "Before any word, the prior"
            return (
                f"Training has {spam_count:,} spam and {ham_count:,} ham (wanted) messages.",
                f"{subject} is {format_contribution(contribution, 2)}.",
            )
        if not self.is_included[row]:
            return f"{self._quote_word(row)} is left out.", "Choose it again to put it back."
        if not self.is_counted[row]:
            if self.batch.token_ids[index] == UNKNOWN:
                return f"{self._quote_word(row)} is in no training message.", "The filter passes over it."
            return f"{self._quote_word(row)} has been counted already.", "Boolean counts take a word only once."
        ham_count, spam_count = self.scores.observed_counts[:, index]
        ham_total, spam_total = self.scores.total_counts[:, index]
        subject = f"{self._quote_word(row)} is" if self.model.order == 1 else self._format_history(row)
        unit = "words" if self.model.order == 1 else "times"
        counts = f"{subject} {spam_count:,} of {spam_total:,} {unit} in spam, "
        counts += f"and {ham_count:,} of {ham_total:,} in ham."
        if self.scores.probabilities is None:
            return counts, f"Its fitted weight is {format_contribution(contribution, 2)}."
        ham_percent, spam_percent = (f"{100 * probability:.3g}%" for probability in self.scores.probabilities[:, index])
        if math.isnan(contribution):
            return counts, "Unsmoothed, that rules out both classes."
        if math.isinf(contribution):
            return counts, f"A chance of 0 rules out {CLASS_NAMES[contribution < 0]}, whatever else is said."
        lead = "Smoothed, its" if self.model.k else "Its"
        return counts, f"{lead} push is ln({spam_percent} ÷ {ham_percent}) = {format_contribution(contribution, 2)}."

    def _quote_word(self, row: int) -> str:
        return f"“{truncate_text(self.words[row])}”" if row <= self.word_count else "The end"

    def _format_history(self, row: int) -> str:
        history = [
            truncate_text(self.words[earlier])
            for earlier in np.flatnonzero(self.is_included[1:row])[1 - self.model.order :] + 1
        ]
        if not history:
            return f"{self._quote_word(row)} comes first"
        opening = "an opening " if len(history) < self.model.order - 1 else ""
        return f"{self._quote_word(row)} follows {opening}“{' '.join(history)}”"


def truncate_text(text: str) -> str:
    return text if len(text) <= MAX_QUOTE_LENGTH else text[: MAX_QUOTE_LENGTH - 1] + "…"


def format_contribution(contribution: float, decimals: int = 1) -> str:
    """Format `contribution` with an explicit sign."""
    if math.isnan(contribution):
        return "0/0"
    magnitude = "∞" if math.isinf(contribution) else f"{abs(contribution):.{decimals}f}"
    return ("+" if contribution > 0 else "−") + magnitude if magnitude.strip("0.") else "0"


def _format_odds(log_odds: float) -> str:
    if log_odds > math.log(1e9):
        return "over a billion"
    odds = math.exp(log_odds)
    return f"{odds:.2f}" if odds < 2 else f"{odds:.1f}" if odds < 10 else f"{float(f'{odds:.2g}'):,.0f}"
