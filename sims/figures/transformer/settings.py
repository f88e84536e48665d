"""The settings of the transformer figure."""

from typing import Any, ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Listed, Logarithmic, Paragraph

from .corpus import MAX_CHARACTERS

MAX_LAYERS, MAX_HEADS = 3, 4


class TransformerSettings(SettingGroup):
    task: param.Selector[str] = param.Selector(
        objects={"Pig Latin": "pig-latin", "Write text": "text"}, label="Task", doc="What the model learns."
    )
    word = Paragraph("scramble", rows=1, longest=100, label="Your word", doc="Up to 12 letters, from a to z.")
    prompt = Paragraph(
        "", rows=1, longest=200, label="Start with", doc="The model continues from its last 24 characters."
    )
    temperature = param.Number(
        0.3, bounds=(0, 4), step=0.05, doc="0 always takes the likeliest letter. Higher values even out the chances."
    )
    head = Listed(
        1, bounds=(1, 1 + MAX_LAYERS * MAX_HEADS), label="Attention shown", doc="The head that is drawn large."
    )
    text = Paragraph(
        "",
        rows=4,
        longest=MAX_CHARACTERS,
        label="Your text",
        doc="300 to 200,000 characters to train on. It stays in this browser.",
    )
    causal = param.Boolean(True, label="Causal mask", doc="Hide later letters from each letter.")
    layers = param.Integer(2, bounds=(1, MAX_LAYERS), doc="Each has attention and then a perceptron.")
    heads: param.Selector[int] = param.Selector(
        default=4, objects=[1, 2, MAX_HEADS], label="Heads in a layer", doc="They divide the width between them."
    )
    width: param.Selector[int] = param.Selector(
        default=32, objects=[16, 32, 48], doc="How many numbers stand for each letter."
    )
    rate = Logarithmic(
        0.006, bounds=(0.0001, 0.1), label="Learning rate", doc="Its peak. It falls to 0 by the end of the run."
    )

    presets: ClassVar[dict[str, Any]] = {"task": {"text": {"temperature": 0.7}}}
    restart_on: ClassVar[set[str]] = {"task", "causal", "layers", "heads", "width", "rate"}
