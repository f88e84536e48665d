"""Positions the nodes of a forest for drawing, with no overlapping subtrees and no crossing edges."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple


class NodePosition(NamedTuple):
    #: From 0 to the layout's `width`.
    x: float
    #: The number of edges up to the root.
    depth: int
    #: The number of edges down to the deepest leaf.
    height: int


class TreeLayout[Node](NamedTuple):
    #: In post-order, so children precede their parent.
    positions: dict[Node, NodePosition]
    #: The sum of the leaves' widths.
    width: float


def compute_tree_layout[Node: Hashable](
    roots: Sequence[Node],
    get_children: Callable[[Node], Sequence[Node]],
    get_leaf_width: Callable[[Node], float] = lambda _: 1.0,
) -> TreeLayout[Node]:
    """Give each leaf a column, in order, and centre each parent between its first and last child.

    It takes linear time and does not recurse. A node that is reached twice raises ValueError.
    """
    positions: dict[Node, NodePosition] = {}
    visited: set[Node] = set()
    width = 0.0
    # An entry has its node's children once they have been pushed.
    stack: list[tuple[Node, int, Sequence[Node]]] = [(root, 0, ()) for root in reversed(roots)]
    while stack:
        node, depth, children = stack.pop()
        if children:
            x = (positions[children[0]].x + positions[children[-1]].x) / 2
            positions[node] = NodePosition(x, depth, 1 + max(positions[child].height for child in children))
            continue
        if node in visited:
            raise ValueError(f"roots and get_children must describe a forest; node {node!r} is reached twice")
        visited.add(node)
        if children := get_children(node):
            stack.append((node, depth, children))
            stack.extend((child, depth + 1, ()) for child in reversed(children))
        else:
            leaf_width = get_leaf_width(node)
            positions[node] = NodePosition(width + leaf_width / 2, depth, 0)
            width += leaf_width
    return TreeLayout(positions, width)
