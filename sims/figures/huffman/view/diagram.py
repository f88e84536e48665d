"""Draws the forest, interpolated between two layouts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.layers import smoothstep

from ..encoding import Encoding
from .forest import LEAF_Y, OVERFLOW, TOP_Y, NodeLayout, get_label_width

#: Colour roles. The first two are also the values of a bit.
ZERO, ONE, INK, MUTED, SURFACE, HIGHLIGHT, BAR = range(7)
NODE_DIAMETER_PX, BAR_WIDTH_PX, LABEL_Y = 24, 24, 0.935
#: Edges are labelled with their bits in a tree of up to this many leaves.
MAX_LEAVES_FOR_BIT_LABELS = 16

# An edge is a quarter of an ellipse from the parent, and then a vertical line down to the child.
CURVE_SEGMENT_COUNT, LINE_SEGMENT_COUNT = 12, 4
EDGE_INDICES = np.arange(CURVE_SEGMENT_COUNT + LINE_SEGMENT_COUNT + 1, dtype=np.float32)
EDGE_ANGLES = np.minimum(EDGE_INDICES / CURVE_SEGMENT_COUNT, 1) * np.pi / 2
EDGE_X, EDGE_CURVE_Y = np.sin(EDGE_ANGLES), 1 - np.cos(EDGE_ANGLES)
EDGE_LINE_Y = np.maximum(EDGE_INDICES - CURVE_SEGMENT_COUNT, 0) / LINE_SEGMENT_COUNT
MAX_CURVE_HEIGHT = 0.15
#: A bit's label is this far above this point of its edge, on the outer side.
BIT_LABEL_OFFSET_Y, BIT_LABEL_INDEX = 0.018, 9


def build_strokes(xs: Any, ys: Any, width: Any, colour: Any, strength: Any) -> Layer:
    """Return a layer with a line for each row of the matrices `xs` and `ys`."""
    return {"xs": xs, "ys": ys, "width": width, "colour": colour, "strength": strength}


NO_STROKES = build_strokes(np.zeros((0, 1), np.float32), np.zeros((0, 1), np.float32), (), (), ())


def format_count(count: int) -> str:
    """Return `count` in at most three characters."""
    return str(count) if count < 1000 else f"{count / 1000:.0f}k"


class Transition:
    """The nodes of the layouts `before` and `after`, one to a row. A node that is in only one fades in or out."""

    def __init__(self, encoding: Encoding, before: dict[int, NodeLayout], after: dict[int, NodeLayout]) -> None:
        tree, layouts = encoding.tree, before | after
        self.nodes = list(layouts)
        self.rows = rows = {node: row for row, node in enumerate(self.nodes)}
        parents = {
            node: item.parent for end in (before, after) for node, item in end.items() if item.parent is not None
        }
        start, end = (self._build_state(layout, layouts, parents) for layout in (before, after))
        self.start, self.change = start, end - start
        self.is_static = before is after

        self.edge_rows = {node: row for row, node in enumerate(parents)}
        self.child_rows = np.array([rows[node] for node in parents], np.int32)
        self.parent_rows = np.array([rows[node] for node in parents.values()], np.int32)
        self.bits = [int(tree.codewords[node][-1]) for node in parents]
        self.edge_widths = [1.2 + 10 * (tree.weights[node] / len(encoding.text)) ** 0.7 for node in parents]
        self.has_bit_labels = tree.leaf_count <= MAX_LEAVES_FOR_BIT_LABELS

        labels = {node: item.label for layout in (before, after) for node, item in layout.items() if item.label}
        self.label_rows = np.array([rows[node] for node in labels], np.int32)
        self.label_widths = np.array([get_label_width(label) for label in labels.values()], np.float32)
        is_leaf = [0 <= node < tree.leaf_count for node in labels]
        bit_nodes = list(parents) if self.has_bit_labels else []
        # A side beyond 1 leaves a gap, which clears the edge's width.
        bit_sides = [(2 * bit - 1) * (1.6 + width / 6) for bit, width in zip(self.bits, self.edge_widths, strict=True)]
        #: The node of each row of the layer of labels: counts, then characters, then bits.
        self.label_nodes = [*self.nodes, *labels, *bit_nodes]
        self.constant_label_columns = {
            "text": (
                *(format_count(item.weight) for item in layouts.values()),
                *labels.values(),
                *(tree.codewords[node][-1] for node in bit_nodes),
            ),
            "colour": (*[INK] * len(rows), *(INK if flag else MUTED for flag in is_leaf), *self.bits[: len(bit_nodes)]),
            "side": (*[0] * (len(rows) + len(labels)), *bit_sides[: len(bit_nodes)]),
            "heading": (*[False] * len(rows), *[True] * len(labels), *[False] * len(bit_nodes)),
        }
        diameters = [NODE_DIAMETER_PX + 5 * (item.weight >= 100) for item in layouts.values()]
        self.disc_diameters = [diameter + border for diameter in diameters for border in (2.5, 0)]
        max_count = tree.weights[tree.leaf_count - 1]
        self.bar_nodes = [node for node in self.nodes if 0 <= node < tree.leaf_count and self.start[5, rows[node]]]
        self.bar_rows = np.array([rows[node] for node in self.bar_nodes], np.int32)
        heights = [(LEAF_Y - TOP_Y - 0.1) * tree.weights[node] / max_count for node in self.bar_nodes]
        self.bar_offsets = np.outer(heights, [0, 1]).astype(np.float32)

    def _build_state(
        self, layout: dict[int, NodeLayout], layouts: dict[int, NodeLayout], parents: dict[int, int]
    ) -> np.ndarray:
        """Return x, y, and the opacity of the node, its edge, its label and its bar, with a column for each node."""
        state: list[tuple[float, ...]] = []
        for node in self.nodes:
            if item := layout.get(node):
                is_root = item.parent is None
                state.append((item.x, item.y, 1, not is_root, bool(item.label), is_root))
                continue
            ancestor = node
            while ancestor not in layout and ancestor in parents:
                ancestor = parents[ancestor]
            # A hidden node is at its collapsed ancestor, or else between its children, or else in the overflow.
            children = [layout[child] for child, parent in parents.items() if parent == node and child in layout]
            anchors = [layout[ancestor]] if ancestor in layout else children or [layout.get(OVERFLOW, layouts[node])]
            state.append(((anchors[0].x + anchors[-1].x) / 2, min(anchor.y for anchor in anchors), 0, 0, 0, 0))
        return np.array(state, np.float32).T.copy()

    def build_layers(self, fraction: float, marked_node: int) -> Frame:
        """Return the layers at `fraction` of the transition. A merge first rises, and then slides along the queue."""
        state = self.start + self.change * smoothstep(min(fraction / 0.45, 1.0))
        state[0] = self.start[0] + self.change[0] * smoothstep(min(max(fraction - 0.4, 0.0) / 0.55, 1.0))
        x, y, opacity, edge_opacity, label_opacity, bar_scale = (state[index] for index in range(6))

        parent_x, parent_y = x[self.parent_rows, None], y[self.parent_rows, None]
        height = y[self.child_rows, None] - parent_y
        curve_height = np.minimum(height, MAX_CURVE_HEIGHT)
        xs = parent_x + (x[self.child_rows, None] - parent_x) * EDGE_X
        ys = parent_y + curve_height * EDGE_CURVE_Y + (height - curve_height) * EDGE_LINE_Y
        edge_opacity, label_opacity = edge_opacity[self.child_rows], label_opacity[self.label_rows]

        node_count, bar_count = len(self.nodes), len(self.bar_nodes)
        bit_count = len(self.bits) if self.has_bit_labels else 0
        bar_scale, bit_label_y = bar_scale[self.bar_rows], ys[:bit_count, BIT_LABEL_INDEX] - BIT_LABEL_OFFSET_Y
        labels = self.constant_label_columns | {
            "x": np.concatenate([x, x[self.label_rows], xs[:bit_count, BIT_LABEL_INDEX]]),
            "y": [*y.tolist(), *[LABEL_Y] * len(self.label_rows), *bit_label_y.tolist()],
            "strength": np.concatenate([opacity, label_opacity, edge_opacity[:bit_count]]),
            "span": [1] * node_count + (self.label_widths * label_opacity).tolist() + [1] * bit_count,
            "marked": [node == marked_node for node in self.label_nodes],
        }
        return {
            "labels": labels,
            "bars": build_strokes(
                x[self.bar_rows, None].repeat(2, axis=1),
                LEAF_Y - self.bar_offsets * bar_scale[:, None],
                (BAR_WIDTH_PX,) * bar_count,
                (BAR,) * bar_count,
                bar_scale,
            ),
            "edges": build_strokes(xs, ys, self.edge_widths, self.bits, 0.55 * edge_opacity),
            # A node is a disc with a smaller disc over it.
            "nodes": build_strokes(
                x.repeat(2)[:, None],
                y.repeat(2)[:, None],
                self.disc_diameters,
                (MUTED, SURFACE) * node_count,
                opacity.repeat(2),
            ),
        }

    def build_highlight(self, edges: Layer, path: Sequence[int]) -> Layer:
        """Return a band under the visible edges into the nodes of `path`."""
        rows = [self.edge_rows[node] for node in path if node in self.edge_rows]
        widths = [self.edge_widths[row] + 12 for row in rows]
        return build_strokes(edges["xs"][rows], edges["ys"][rows], widths, [HIGHLIGHT] * len(rows), [1] * len(rows))

    def build_decoder_layers(self, edges: Layer, path: Sequence[int], fraction: float) -> Frame:
        """Return the edges along `path`, the last of them up to `fraction`, and a cursor at their end."""
        rows = [self.edge_rows[node] for node in path[1:]]
        if not rows:
            return {"path": NO_STROKES, "cursor": NO_STROKES}
        xs, ys = edges["xs"][rows], edges["ys"][rows]
        indices = np.minimum(EDGE_INDICES, EDGE_INDICES[-1] * smoothstep(min(fraction / 0.8, 1.0)))
        xs[-1], ys[-1] = np.interp(indices, EDGE_INDICES, xs[-1]), np.interp(indices, EDGE_INDICES, ys[-1])
        widths, bits = [self.edge_widths[row] + 2.5 for row in rows], [self.bits[row] for row in rows]
        cursor_diameter = self.disc_diameters[2 * self.rows[path[-1]]] + 9
        return {
            "path": build_strokes(xs, ys, widths, bits, [1] * len(rows)),
            "cursor": build_strokes(xs[-1:, -1:], ys[-1:, -1:], [cursor_diameter], bits[-1:], [1]),
        }
