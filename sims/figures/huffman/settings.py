"""The settings of the Huffman figure, and its sample texts."""

from typing import Any, ClassVar

import param

from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Paragraph

MAX_TEXT_LENGTH = 20_000
#: The tongue twister, the pangrams and the two poems are traditional.
SAMPLES = {
    "seashells": "she sells sea shells by the sea shore",
    "pangram": "the quick brown fox jumps over the lazy dog",
    "powers_of_two": "abacabadabacabae" * 2,
    "skewed": "0000000100000000000010000000000000001000",
    "fibonacci": "abccdddeeeee" + "f" * 8 + "g" * 13 + "h" * 21,
    "emoji": "cafe\u0301 ☕ 👩\u200d🚀 🚀🚀\tcafé\n🎉🎉🎉",
    "multilingual": "The quick brown fox jumps over the lazy dog.\n"
    "Съешь же ещё этих мягких французских булок, да выпей чаю.\n"
    "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία.\n"
    "다람쥐 헌 쳇바퀴에 타고파.\n"
    "いろはにほへと ちりぬるを わかよたれそ つねならむ うゐのおくやま けふこえて あさきゆめみし ゑひもせす\n"
    "天地玄黃 宇宙洪荒 日月盈昃 辰宿列張 寒來暑往 秋收冬藏 閏餘成歲 律呂調陽 "
    "雲騰致雨 露結為霜 金生麗水 玉出崑岡 劍號巨闕 珠稱夜光 果珍李柰 菜重芥薑",
}


class HuffmanSettings(SettingGroup):
    text = Paragraph(
        SAMPLES["seashells"],
        rows=3,
        longest=MAX_TEXT_LENGTH,
        label="Your text",
        doc=f"Up to {MAX_TEXT_LENGTH:,} characters, in any script. Each Unicode code point is one character.",
    )
    sample: param.Selector[str] = param.Selector(
        objects=list(SAMPLES), label="Sample", doc="Replaces the text. Undo brings yours back."
    )
    start: param.Selector[str] = param.Selector(
        objects=["merging", "decoding"],
        label="Start with",
        doc="Where the run starts for each new text: at the first merge, or with the tree finished.",
    )
    speed = Logarithmic(1, bounds=(0.25, 10), label="Speed", doc="At 1, three bits are decoded each second.")

    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "sample": {name: {"text": text} for name, text in SAMPLES.items()}
    }
    restart_on: ClassVar[set[str]] = {"text", "start"}
    work_settings: ClassVar[set[str]] = {"sample"}
