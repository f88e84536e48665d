"""The settings of the spam figure."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Paragraph

from . import samples

METHODS = {
    "Naive Bayes, counts": "counts",
    "Naive Bayes, Boolean": "boolean",
    "Language models": "ngrams",
    "Logistic regression": "logistic",
}
DEFAULT_MESSAGE = "Hi Mum, I have won a free holiday! Call me tonight, or click the link to claim your ticket"
#: The limit on the training messages of each class.
MAX_CHARACTERS = 10_000_000
#: Indexed by label.
TRAINING_SETTINGS = ("ham_messages", "spam_messages")
TEXT_SETTINGS = ("message", *TRAINING_SETTINGS)


class SpamSettings(SettingGroup):
    message = Paragraph(DEFAULT_MESSAGE, rows=4, label="Your message", doc="The message to judge.")
    method: param.Selector[str] = param.Selector(
        default="counts", objects=METHODS, label="Filter", doc="How words become a verdict."
    )
    order: param.Selector[int] = param.Selector(
        default=2,
        objects={"1-gram": 1, "2-gram": 2, "3-gram": 3},
        label="Words at a time",
        doc="An n-gram model predicts each word from the n − 1 before it.",
    )
    smoothing = Logarithmic(
        1.0, bounds=(0, 10), softbounds=(0.001, 10), label="Smoothing, k", doc="Added to every count. Far left is 0."
    )
    freedom = Logarithmic(1.0, bounds=(0.01, 100), label="Freedom, C", doc="Higher lets the weights grow larger.")
    spam_messages = Paragraph(
        samples.SPAM, rows=8, longest=MAX_CHARACTERS, label="Training spam (one to a line)", doc="Unwanted messages."
    )
    ham_messages = Paragraph(
        samples.HAM, rows=8, longest=MAX_CHARACTERS, label="Training ham (one to a line)", doc="Wanted messages."
    )
    smooth_writing = param.Boolean(
        False, label="Write with smoothing", doc="Draw words from the smoothed chances instead of the plain counts."
    )

    @property
    def hyperparameter(self) -> float:
        """C for logistic regression, and otherwise k."""
        return self.freedom if self.method == "logistic" else self.smoothing

    def get_texts(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in TEXT_SETTINGS}
