"""The settings of the embeddings figure."""

import param

from sims.setting_group import SettingGroup
from sims.settings import Paragraph


class EmbeddingsSettings(SettingGroup):
    word = Paragraph("", rows=1, longest=60, label="Find the neighbours of", doc="Type a word, or click one.")
    corpus: param.Selector[str] = param.Selector(
        default="sample",
        objects={"Sample": "sample", "Typed": "typed", "File": "file"},
        label="Text",
        doc="What to learn from. The sample is model-written.",
    )
    text = Paragraph("", rows=5, longest=100_000, label="Your text", doc="Type or paste a few pages. Open a book.")
    pace: param.Selector[str] = param.Selector(
        default="fast",
        objects={"Full speed": "fast", "Pair by pair": "slow"},
        label="Training",
        doc="Pair by pair, each step learns from one pair of words. You can switch during a run.",
    )
    window = param.Integer(5, bounds=(1, 10), label="Window (words each side)", doc="How far a word's context reaches.")
    negatives = param.Integer(5, bounds=(0, 8), label="Negatives, k", doc="Random words drawn for each real pair.")
    dimensions: param.Selector[int] = param.Selector(
        default=32, objects=[4, 16, 32, 64], label="Dimensions", doc="The numbers in each word's vector."
    )
    subsample = param.Boolean(True, label="Thin out frequent words", doc="Skip most uses of words such as “the”.")
    perplexity = param.Integer(
        15, bounds=(2, 50), label="Perplexity", doc="About how many neighbours of each word the map tries to keep."
    )
    map_size = param.Integer(150, bounds=(20, 300), label="Words on the map", doc="The most frequent are chosen.")
    function_words = param.Boolean(
        False, label="Map the little words too", doc="Include English words such as “the”, “of” and “she”."
    )

    work_settings = {"corpus"}

    @property
    def is_slow(self) -> bool:
        return self.pace == "slow"
