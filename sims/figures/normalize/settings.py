"""The settings of the normalisation figure."""

from typing import ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Paragraph

MAX_SENTENCE_LENGTH, MAX_TEXT_LENGTH = 400, 200_000
#: Each style is drawn in a different hue.
MAX_STYLES = 7


class NormalizeSettings(SettingGroup):
    view: param.Selector[str] = param.Selector(
        default="sentence",
        objects=["sentence", "training", "styles"],
        label="Show",
        doc="One sentence being normalised, the model learning from a text, or the styles of that text's authors.",
    )
    sentence = Paragraph(
        "gimme suttin 2 beleive innn",
        rows=3,
        longest=MAX_SENTENCE_LENGTH,
        label="Your sentence",
        doc=f"Up to {MAX_SENTENCE_LENGTH} characters. Mentions, hashtags, links and emoji pass through untouched.",
    )
    text = Paragraph(
        "",
        rows=6,
        longest=MAX_TEXT_LENGTH,
        label="Paste messages, or use the sample",
        doc="One to a line, after “author: ” if you like. Empty means the sample. "
        f"Up to {MAX_TEXT_LENGTH:,} characters.",
    )
    particles = param.Integer(
        10, bounds=(1, 50), label="Particles, K", doc="How many readings of a sentence are drawn."
    )
    penalty = Logarithmic(
        0.1,
        bounds=(0, 3),
        softbounds=(0.01, 3),
        label="L1 penalty",
        doc="Pulls each pair's weight to 0. Far left is none.",
    )
    styles = param.Integer(5, bounds=(1, MAX_STYLES), label="Styles", doc="How many styles to look for.")
    change_known = param.Boolean(False, label="Dictionary words may change", doc="Otherwise only unknown words do.")
    slang = param.Boolean(True, label="Use the slang list", doc="A short, model-written list of common slang.")

    work_settings: ClassVar[set[str]] = {"view", "particles", "penalty", "slang", "change_known", "seed"}
