"""Lays out the forest at one step. A large forest is collapsed, so a frame's cost does not grow with the alphabet."""

import heapq
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sims.toolkit.tree_layout import compute_tree_layout

from ..encoding import Encoding
from .characters import format_character

#: An alphabet of up to this size is drawn in full. A larger one is collapsed to `COLLAPSED_COLUMN_COUNT` columns.
MAX_COLUMN_COUNT, COLLAPSED_COLUMN_COUNT = 32, 20
#: The number of trees that are drawn from the front of a longer queue. The node `OVERFLOW` represents the others.
MAX_ROOT_COUNT, OVERFLOW = 8, -1
#: x runs right and y runs down, from 0 to 1.
TOP_Y, LEAF_Y = 0.06, 0.84
MIN_LEVEL_COUNT = 3
#: The width of a label's character, in columns.
CHARACTER_WIDTH = 0.5


class NodeLayout(NamedTuple):
    x: float
    y: float
    weight: int
    #: None for a root.
    parent: int | None
    #: The text under a node that has no visible children, and otherwise empty.
    label: str


def get_label_width(label: str) -> float:
    """Return the number of columns that `label` needs."""
    widths = (1.3 if unicodedata.east_asian_width(character) in "WF" else 1 for character in label)
    return CHARACTER_WIDTH * (1 + sum(widths))


class Forest:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.tree = encoding, encoding.tree
        self.is_collapsed = self.tree.leaf_count > MAX_COLUMN_COUNT
        #: The number of leaves under each node.
        self.leaf_counts = [1] * self.tree.leaf_count
        #: The most frequent leaf under each node, which labels it when it is collapsed.
        self.heaviest_leaves = list(range(self.tree.leaf_count))
        for children in self.tree.children[self.tree.leaf_count :]:
            self.leaf_counts.append(sum(map(self.leaf_counts.__getitem__, children)))
            self.heaviest_leaves.append(max(map(self.heaviest_leaves.__getitem__, children)))
        #: The height of the finished tree as it is drawn.
        self.level_count = max(
            len(self.tree.codewords[node]) + 1 for node in self._select_expanded([self.tree.root], ())
        )

    def _select_expanded(self, roots: list[int], required: Sequence[int]) -> set[int]:
        """Return the nodes whose children are drawn: the heaviest that fit, and those in `required`."""
        tree, expanded = self.tree, set[int]()
        max_column_count = COLLAPSED_COLUMN_COUNT if self.is_collapsed else MAX_COLUMN_COUNT
        # A later merge is at least as heavy, so the heaviest has the largest index.
        heap = [node for node in roots if node >= tree.leaf_count]
        heapq.heapify_max(heap)
        while heap and len(roots) + len(expanded) < max_column_count:
            expanded.add(node := heapq.heappop_max(heap))
            for child in tree.children[node]:
                if child >= tree.leaf_count:
                    heapq.heappush_max(heap, child)
        return expanded.union(required)

    def compute_layout(self, merge_count: int, required: Sequence[int] = ()) -> dict[int, NodeLayout]:
        """Return the visible nodes after `merge_count` merges, in post-order. Those in `required` are expanded."""
        tree, roots = self.tree, self.encoding.get_roots(merge_count)
        labels, overflow_weight = {}, 0
        if self.is_collapsed and len(roots) > MAX_ROOT_COUNT + 1:
            # The result of the last merge stays visible, wherever it is in the queue.
            newest = [tree.leaf_count + merge_count - 1] if merge_count else []
            roots = (
                roots[:MAX_ROOT_COUNT] + [OVERFLOW] + [node for node in newest if node not in roots[:MAX_ROOT_COUNT]]
            )
            visible_roots = [node for node in roots if node != OVERFLOW]
            labels[OVERFLOW] = f"+{tree.leaf_count - sum(self.leaf_counts[node] for node in visible_roots)}"
            overflow_weight = len(self.encoding.text) - sum(tree.weights[node] for node in visible_roots)
        expanded = self._select_expanded(roots, required)
        parents = {child: node for node in expanded for child in tree.children[node]}
        for node in {*roots, *parents} - expanded - {OVERFLOW}:
            suffix = "" if node < tree.leaf_count else "…"
            labels[node] = format_character(tree.characters[self.heaviest_leaves[node]]) + suffix
        positions, width = compute_tree_layout(
            roots,
            lambda node: tree.children[node] if node in expanded else (),
            lambda node: get_label_width(labels[node]),
        )
        level_count = max(MIN_LEVEL_COUNT, self.level_count, *(positions[root].height for root in roots))
        return {
            node: NodeLayout(
                # A few columns stay near the centre.
                0.5 + (x - width / 2) / max(width + 0.3, 7),
                LEAF_Y - (LEAF_Y - TOP_Y) * height / level_count,
                overflow_weight if node == OVERFLOW else tree.weights[node],
                parents.get(node),
                labels.get(node, ""),
            )
            for node, (x, _, height) in positions.items()
        }
