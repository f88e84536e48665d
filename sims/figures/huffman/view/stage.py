"""Assembles a frame from cached parts, and maps the row under the pointer back to a node."""

from typing import NamedTuple

from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_frame, transpose_rows
from sims.toolkit.memo import LastValueCache, LayerCache

from ..encoding import Encoding, Progress
from . import charts, text
from .diagram import NO_STROKES, Transition
from .forest import OVERFLOW, Forest, NodeLayout

STROKE_LAYERS = ("bars", "highlight", "edges", "path", "cursor", "nodes")
#: A transition needs two layouts, and the next one reuses the second.
LAYOUT_CACHE_SIZE = 3


class Target(NamedTuple):
    """What is under the pointer: a node to highlight, and the number of decoded bits to seek to on a press."""

    node: int | None = None
    bit_count: int | None = None


def build_empty_frame() -> Frame:
    return freeze_frame(
        {
            "caption": text.build_line("Type some text"),
            "detail": text.build_line(""),
            "labels": transpose_rows(("text", "colour", "side", "heading", "x", "y", "strength", "span", "marked"), []),
            "lengths": transpose_rows(charts.LENGTH_COLUMNS, []),
            "code": transpose_rows(charts.CODE_COLUMNS, []),
        }
        | dict.fromkeys(("characters", "bits"), transpose_rows(text.WORD_COLUMNS, []))
        | dict.fromkeys(STROKE_LAYERS, NO_STROKES)
    )


class StageView:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.forest = encoding, Forest(encoding)
        self.layouts: dict[tuple[int, tuple[int, ...]], dict[int, NodeLayout]] = {}
        self.transition_cache, self.layer_cache = LastValueCache[Transition](), LayerCache()
        #: What the last frame showed, which the pointer's rows refer to.
        self.label_nodes: list[int] = []
        self.bit_count = 0

    def _get_layout_key(self, progress: Progress) -> tuple[int, tuple[int, ...]]:
        """Return the arguments of `Forest.compute_layout`. A collapsed tree expands along the decoder's path."""
        is_required = self.forest.is_collapsed and progress.bit_count
        return progress.merge_count, tuple(
            self.encoding.get_decoder_path(progress.bit_count)[:-1] if is_required else ()
        )

    def _get_layout(self, key: tuple[int, tuple[int, ...]]) -> dict[int, NodeLayout]:
        self.layouts[key] = self.layouts.pop(key) if key in self.layouts else self.forest.compute_layout(*key)
        if len(self.layouts) > LAYOUT_CACHE_SIZE:
            del self.layouts[next(iter(self.layouts))]
        return self.layouts[key]

    def build_frame(self, current: Progress, target: Progress, fraction: float, hovered_node: int | None) -> Frame:
        """Return the frame at `fraction` of the step from `current` to `target`. The text is that of `target`."""
        encoding, get_layers = self.encoding, self.layer_cache.get
        keys = self._get_layout_key(current), self._get_layout_key(target)
        transition = self.transition_cache.get(keys, lambda: Transition(encoding, *map(self._get_layout, keys)))
        self.label_nodes, self.bit_count = transition.label_nodes, target.bit_count

        # The diagram scrolls to the marked character: the one being decoded, or else the first in the queue.
        path, marked_node = [], transition.nodes[0]
        if target.bit_count:
            path = encoding.get_decoder_path(target.bit_count)
            leaf = encoding.leaves[encoding.find_character_index(target.bit_count - 1)]
            marked_node = [node for node in encoding.tree.get_path(leaf) if node in transition.rows][-1]
        tree_key = 0.0 if transition.is_static else fraction, marked_node
        frame = get_layers("tree", (keys, tree_key), transition.build_layers, *tree_key)
        edges, path_fraction = frame["edges"], 1.0 if current == target else fraction
        decoder_key = (current, target, fraction) if path else None
        hover_key = None if hovered_node is None else (hovered_node, keys, tree_key)
        return (
            frame
            | get_layers("decoder", decoder_key, transition.build_decoder_layers, edges, path, path_fraction)
            | get_layers("hover", hover_key, self._build_hover_layers, transition, edges, hovered_node)
            | get_layers("text", (target, hovered_node), text.build_text_layers, encoding, target, hovered_node)
            | get_layers("caption", target, lambda: {"caption": text.build_caption(encoding, target)})
            | get_layers("lengths", target.merge_count, charts.build_length_chart, encoding, target.merge_count)
            | get_layers("code", None, charts.build_code_chart, encoding)
        )

    def _build_hover_layers(self, transition: Transition, edges: Layer, node: int | None) -> Frame:
        if node is None:
            return {"highlight": NO_STROKES, "detail": text.build_line("")}
        return {
            "highlight": transition.build_highlight(edges, self.encoding.tree.get_path(node)),
            "detail": text.build_detail(self.encoding, node, self.forest.leaf_counts[node]),
        }

    def find_target(self, layer: str, row: int) -> Target:
        encoding = self.encoding
        character_indices, bit_indices = text.get_pages(encoding, self.bit_count)
        if layer == "labels" and 0 <= row < len(self.label_nodes) and self.label_nodes[row] != OVERFLOW:
            return Target(self.label_nodes[row])
        if layer == "characters" and 0 <= row < len(character_indices):
            index = character_indices[row]
            return Target(encoding.leaves[index], encoding.bit_offsets[index + 1])
        if layer == "bits" and 0 <= row < len(bit_indices):
            return Target(encoding.leaves[encoding.find_character_index(bit_indices[row])], bit_indices[row] + 1)
        return Target()
