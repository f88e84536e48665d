"""Converts the model's output and attention to layers and readouts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sims import Frame, Layer, Readouts, View
from sims.toolkit.layers import transpose_rows
from sims.toolkit.memo import LayerCache
from sims.toolkit.viewport import Viewport
from sims.transformer import Architecture, apply_temperature

from .corpus import MIN_CHARACTERS, TextTask
from .inference import SAMPLE_LENGTH, Inspection, Output
from .pig_latin import MAX_WORD_LENGTH, parse_word
from .settings import TransformerSettings
from .training_run import SAMPLE_INTERVAL, TrainingRun

#: The roles of a tile.
PROMPT, SAMPLED, CORRECT, WRONG = range(4)
#: In an image, level 0 is a masked cell, and weights from 0 to 1 take the levels from here to 255.
MIN_LEVEL = 8
#: Weaker attention has no link.
MIN_LINK_WEIGHT = 0.04
CHART_INTERVAL = 20
VISIBLE_WHITESPACE = str.maketrans(" \n", "·¶")
BOX = ("left", "right", "bottom", "top")


class Layout(NamedTuple):
    """Sizes in nominal pixels. A pane is its left, top, width and height."""

    size: tuple[int, int]
    sample_columns: int
    panes: dict[str, tuple[int, int, int, int]]


WIDE = Layout(
    (800, 590),
    40,
    {
        "output": (24, 40, 752, 160),
        "heads": (44, 256, 376, 186),
        "next": (44, 490, 376, 70),
        "matrix": (476, 260, 300, 300),
    },
)
NARROW = Layout(
    (320, 712),
    20,
    {
        "output": (8, 30, 304, 119),
        "heads": (26, 192, 284, 140),
        "next": (34, 646, 276, 46),
        "matrix": (48, 380, 236, 236),
    },
)


def get_head_names(architecture: Architecture) -> list[str]:
    """Return the options of the setting `head`."""
    layers, heads = range(1, architecture.layer_count + 1), range(1, architecture.head_count + 1)
    return ["Last layer, all heads", *(f"Layer {layer}, head {head}" for layer in layers for head in heads)]


def _build_box_layer(boxes: list[View]) -> Layer:
    return transpose_rows(BOX, boxes)


def _build_label_layer(rows: list[tuple[float, float, str]]) -> Layer:
    return transpose_rows(("x", "y", "text"), rows)


def _build_letter_layer(rows: list[tuple[float, float, str]]) -> Layer:
    """Pad each letter, since Bokeh takes a bare "e" or "." for a number, and gives it another baseline."""
    return _build_label_layer([(x, y, f" {letter} ") for x, y, letter in rows])


def _get_center(box: View) -> tuple[float, float]:
    return (box.left + box.right) / 2, (box.bottom + box.top) / 2


class Board:
    """The panes, stretched to fill `view`. Hit tests use the geometry of the last frame."""

    def __init__(self, view: View | None) -> None:
        if view is None or not (1e-3 < view.width < 1e3 and 1e-3 < view.height < 1e3):
            view = View(-0.18, 1.18, 0, 1)
        self.layout = NARROW if view.width < view.height else WIDE
        width, height = self.layout.size
        self._page, self._cache = Viewport(view, View(0, width, height, 0)), LayerCache()
        self.panes = {name: self._create_box(*pane) for name, pane in self.layout.panes.items()}
        self._tile_boxes: list[View] = []
        self._head_boxes: list[View] = []
        #: The index in the output of the matrix's first token, and the number of rows.
        self._start, self._size = 0, 1

    def _create_box(self, x: float, y: float, width: float, height: float) -> View:
        (left, top), (right, bottom) = self._page.to_stage(x, y), self._page.to_stage(x + width, y + height)
        return View(left, right, bottom, top)

    def find_head(self, x: float, y: float) -> int | None:
        return next((index for index, box in enumerate(self._head_boxes) if box.contains(x, y)), None)

    def find_token(self, x: float, y: float) -> int | None:
        """Return the index of the token at (x, y), or of the one that the matrix's row there predicts."""
        matrix = self.panes["matrix"]
        if matrix.contains(x, y):
            return self._start + 1 + min(int((matrix.top - y) / matrix.height * self._size), self._size - 1)
        return next((index for index, box in enumerate(self._tile_boxes) if box.contains(x, y)), None)

    def build_frame(
        self, run: TrainingRun, settings: TransformerSettings, output: Output, inspection: Inspection
    ) -> Frame:
        architecture, alphabet, cache = run.model.architecture, run.task.alphabet, self._cache
        self._start = inspection.start
        self._size = output.prompt_length + len(output.expected) - 1 if output.expected else architecture.context
        heads = inspection.attention.reshape(-1, *inspection.attention.shape[2:])
        # The mean of the last layer's heads stands in for a head that this architecture lacks.
        head = settings.head - 2 if settings.head - 2 < len(heads) else -1
        weights = heads[head] if head >= 0 else heads[-architecture.head_count :].sum(axis=0) / architecture.head_count
        static_key = architecture, alphabet, head, output.prompt_length, len(output.expected)
        text_key = static_key, output, inspection.start
        return {
            **cache.get("static", static_key, self._build_static_layers, architecture, alphabet, head, output),
            **cache.get("text", text_key, self._build_text_layers, alphabet, output),
            **cache.get("cursor", (text_key, inspection.query), self._build_cursor_layers, inspection.query),
            **cache.get("chart", (run, run.update_count // CHART_INTERVAL), _build_chart_layers, run),
            **self._build_image_layers(heads, weights, architecture.is_causal),
            **self._build_link_layers(output, weights, inspection.query),
            "bars": self._build_bar_layer(apply_temperature(inspection.logits, settings.temperature)[0]),
        }

    def _arrange_tiles(self, output: Output) -> list[View]:
        """Return a box for each token: a word above its translation, or the lines of a sample."""
        x, y, width, height = self.layout.panes["output"]
        if not output.expected:
            columns = self.layout.sample_columns
            pitch, line_height = width / columns, height * columns / SAMPLE_LENGTH
            return [
                self._create_box(x + i % columns * pitch, y + i // columns * line_height, pitch, 0.9 * line_height)
                for i in range(SAMPLE_LENGTH)
            ]
        pitch, tile_height = min(width / len(output.expected), 0.34 * height), 0.25 * height
        return [
            self._create_box(x + width / 2 + (i - count / 2 + 0.06) * pitch, top, 0.88 * pitch, tile_height)
            for count, top in ((output.prompt_length, y), (len(output.expected), y + height - tile_height))
            for i in range(count)
        ]

    def _arrange_heads(self, layer_count: int, head_count: int) -> list[View]:
        x, y, width, height = self.layout.panes["heads"]
        pitch = min((width + 4) / head_count, (height + 4) / layer_count)
        return [
            self._create_box(x + head * pitch, y + layer * pitch, pitch - 5, pitch - 5)
            for layer in range(layer_count)
            for head in range(head_count)
        ]

    def _build_static_layers(self, architecture: Architecture, alphabet: str, head: int, output: Output) -> Frame:
        panes, head_count = self.panes, architecture.head_count
        self._tile_boxes = self._arrange_tiles(output)
        self._head_boxes = boxes = self._arrange_heads(architecture.layer_count, head_count)
        matrix, bars, gap = panes["matrix"], panes["next"], -14 * self._page.y_scale
        output_title = "Your word, and what the model writes" if output.expected else "What the model writes"
        titles = [
            (panes["output"].left, panes["output"].top, output_title),
            (panes["heads"].left, panes["heads"].top, "Every attention head"),
            (matrix.left, matrix.top + gap, get_head_names(architecture)[head + 1]),
            (bars.left, bars.top, "Chances for the outlined letter"),
        ]
        pitch = bars.width / len(alphabet)
        letters = enumerate(alphabet.translate(VISIBLE_WHITESPACE))
        mask_label = (
            matrix.left + 0.7 * matrix.width,
            matrix.top - 0.2 * matrix.height,
            "Causal mask:\nno looking ahead",
        )
        return {
            "titles": _build_label_layer(titles),
            "layer_names": _build_label_layer(
                [(box.left, _get_center(box)[1], f"Layer {i + 1}") for i, box in enumerate(boxes[::head_count])]
            ),
            "alphabet": _build_letter_layer(
                [(bars.left + (i + 0.5) * pitch, bars.bottom, text) for i, text in letters]
            ),
            "bar_ticks": _build_label_layer([(bars.left, bars.bottom, "0"), (bars.left, bars.top, "1")]),
            "panes": _build_box_layer([bars]),
            "selected_heads": _build_box_layer([boxes[head]] if head >= 0 else boxes[-head_count:]),
            "mask_label": _build_label_layer([mask_label] * architecture.is_causal),
        }

    def _build_text_layers(self, alphabet: str, output: Output) -> Frame:
        text, boxes, matrix = (
            "".join(alphabet[token] for token in output.tokens),
            self._tile_boxes,
            self.panes["matrix"],
        )
        answer = text[output.prompt_length :]
        roles = [PROMPT] * output.prompt_length
        if output.expected:
            roles += [CORRECT if a == b else WRONG for a, b in zip(answer, output.expected, strict=False)]
        else:
            roles += [SAMPLED] * len(answer)
        centers = list(map(_get_center, boxes))
        letters = [(*centers[i], letter, roles[i]) for i, letter in enumerate(text.replace("\n", "¶"))]
        corrections = [
            (centers[i][0], boxes[i].bottom, letter)
            for i, letter in enumerate(output.expected, output.prompt_length)
            if text[i : i + 1] != letter
        ]
        window = list(enumerate(text[:-1][self._start : self._start + self._size].translate(VISIBLE_WHITESPACE)))
        dx, dy = matrix.width / self._size, matrix.height / self._size
        tile_count, columns = len(text) * bool(output.expected), ("x", "y", "text", "label")
        return {
            "tiles": _build_box_layer(boxes[:tile_count]) | {"label": roles[:tile_count]},
            "letters": transpose_rows(columns, letters[:tile_count]),
            "sample": transpose_rows(columns, letters[tile_count:]),
            "corrections": _build_letter_layer(corrections),
            "keys": _build_letter_layer([(matrix.left + (i + 0.5) * dx, matrix.top, letter) for i, letter in window]),
            "queries": _build_letter_layer(
                [(matrix.left, matrix.top - (i + 0.5) * dy, letter) for i, letter in window]
            ),
        }

    def _build_cursor_layers(self, query: int) -> Frame:
        """Outline the selected token, and the row of the matrix that predicts it."""
        matrix = self.panes["matrix"]
        top, height = matrix.top - query * matrix.height / self._size, matrix.height / self._size
        row = View(matrix.left, matrix.right, top - height, top)
        return {"cursor": _build_box_layer([self._tile_boxes[self._start + query + 1], row])}

    def _build_image_layers(self, heads: np.ndarray, weights: np.ndarray, is_causal: bool) -> Frame:
        """The square root makes weak attention visible. Rows after an early full stop are empty."""
        length, size = len(weights), self._size
        levels = np.full((len(heads) + 1, size, size), MIN_LEVEL, np.uint8)
        levels[:, :length, :length] = MIN_LEVEL + (255 - MIN_LEVEL) * np.sqrt(np.concatenate([heads, weights[None]]))
        if is_causal:
            levels *= np.tri(size, dtype=np.uint8)
        boxes = _build_box_layer([*self._head_boxes, self.panes["matrix"]])
        return {"attention": boxes | {"image": list(levels[:, ::-1].copy())}}

    def _build_link_layers(self, output: Output, weights: np.ndarray, query: int) -> Frame:
        """Link each letter of a translation to the word's letters, or tint the context of a sample's letter."""
        boxes, first = self._tile_boxes, output.prompt_length
        links, tints = [], []
        if output.expected:
            top, bottom = boxes[0].bottom, boxes[-1].top
            x = [box.left + box.right for box in boxes]
            links = [
                (x[key] / 2, top, x[row] / 2, bottom, (top + bottom) / 2, min(1, 1.2 * weight), 0.5 + 7 * weight)
                for row, row_weights in enumerate(weights[first - 1 :, :first].tolist(), first)
                for key, weight in enumerate(row_weights)
                if weight > MIN_LINK_WEIGHT
            ]
        else:
            row_weights = weights[query, : query + 1].tolist()
            tints = [(*boxes[key][:4], 0.7 * weight**0.5) for key, weight in enumerate(row_weights, self._start)]
        return {
            "links": _build_numeric_layer(("x0", "y0", "x1", "y1", "y_control", "alpha", "width"), links),
            "tints": _build_numeric_layer((*BOX, "alpha"), tints),
        }

    def _build_bar_layer(self, probabilities: np.ndarray) -> Layer:
        pane, count = self.panes["next"], len(probabilities)
        left = pane.left + (np.arange(count) + 0.12) * (pane.width / count)
        return {
            "left": left,
            "right": left + 0.76 * pane.width / count,
            "bottom": [pane.bottom] * count,
            "top": pane.bottom + pane.height * probabilities,
        }


def _build_numeric_layer(names: tuple[str, ...], rows: Sequence[tuple[float, ...]]) -> Layer:
    columns = np.array(rows, np.float32).reshape(-1, len(names)).T.copy()
    return {name: columns[index] for index, name in enumerate(names)}


def _build_chart_layers(run: TrainingRun) -> Frame:
    return {"scores": run.get_history(CHART_INTERVAL)}


def _describe_word(run: TrainingRun, raw_word: str, letters: str) -> str:
    word = parse_word(raw_word)
    if not word:
        return f"Type some letters from a to z. Until then it reads “{letters}”."
    if len(word) > MAX_WORD_LENGTH:
        return f"It reads only the first {MAX_WORD_LENGTH} letters."
    is_trained = not isinstance(run.task, TextTask) and word in run.task.training_vocabulary
    return f"“{word}” is one of its training words." if is_trained else f"It is never trained on “{word}”."


def _describe_text(task: TextTask, has_text: bool) -> str:
    if task.is_built_in:
        advice = f"Yours needs {MIN_CHARACTERS} characters." if has_text else "Paste your own here."
        return f"It trains on sentences from a model-written grammar. {advice}"
    return f"It trains on {task.training_length:,} characters, and is tested on the rest."


def build_readouts(run: TrainingRun, settings: TransformerSettings, output: Output, letters: str) -> Readouts:
    task, scores = run.task, run.get_scores()
    readouts = {
        "output": "".join([task.alphabet[token] for token in output.tokens[output.prompt_length :]]),
        "expected": output.expected,
        "accuracy": round(100 * scores[2], 2) if scores and output.expected else None,
        "loss": scores[0] if scores else None,
        "held_out_loss": scores[1] if scores else None,
        "updates": run.update_count,
        "weights": run.model.parameter_count,
        "head_options": get_head_names(run.model.architecture),
    }
    if isinstance(task, TextTask):
        caption = f"Written after {run.update_count // SAMPLE_INTERVAL * SAMPLE_INTERVAL:,} updates."
        return readouts | {
            "word_note": "",
            "text_note": _describe_text(task, bool(settings.text)),
            "caption": f"{caption} Blue is attention: each row of a grid shows where one letter looks.",
        }
    return readouts | {
        "word_note": _describe_word(run, settings.word, letters),
        "text_note": "",
        "caption": "Blue is attention: each row of a grid shows where one letter looks. Green letters are right, and "
        "a wrong one has its correction beneath.",
    }
