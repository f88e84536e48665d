"""The settings of the tagger figure."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Paragraph

DEFAULT_SENTENCE = "Her plants need more light."
MAX_SENTENCE_CHARACTERS, MAX_WORDS = 600, 60


class TaggerSettings(SettingGroup):
    sentence = Paragraph(
        DEFAULT_SENTENCE,
        rows=3,
        longest=MAX_SENTENCE_CHARACTERS,
        label="Your sentence",
        doc=f"The sentence to tag: up to {MAX_WORDS} words and punctuation marks.",
    )
    training_percent = param.Integer(
        100, bounds=(1, 100), label="Training sentences (%)", doc="How much of the training set the tagger learns from."
    )
    unknown_words: param.Selector[str] = param.Selector(
        default="suffixes",
        objects={"Endings, capitals and digits": "suffixes", "Capitals and digits": "shape", "Nothing": "none"},
        label="Guess new words from",
        doc="The clues to the tag of a word that training did not have.",
    )
    smoothing = Logarithmic(
        5.0,
        bounds=(0.01, 1_000_000),
        label="Smoothing, k",
        doc="Imagined counts after each tag. The more there are, the less a tag depends on the one before.",
    )
    word_list = param.Boolean(
        True, label="Use the word list", doc="Add a list of common English words to the sample. Your own file has none."
    )
