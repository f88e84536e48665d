"""The quadtree. A node that holds too many discs is split in four, so cells are small only where discs are dense.

Each node owns a range of the points. Its SKIP link is the next node after its subtree, so a traversal needs no stack.
Node 0 is the root, and as a link it means "none".
"""

import numpy as np

from sims.arrays import F32Matrix, I32Matrix, I32Vector
from sims.kernels import inline

from .discs import HEIGHT_M, WIDTH_M, Index, Real
from .pairs import append_pairs_in_range

MAX_LEAF_DISCS = 6
#: Coincident discs can never be separated, so splitting stops at this width.
MIN_NODE_WIDTH_M = 0.002
#: The columns of `nodes`, and of `boxes`.
FIRST, END, CHILD, SKIP = range(4)
LEFT, BOTTOM, RIGHT, TOP = range(4)


@inline
def partition_points(points: F32Matrix, order: I32Vector, first: int, end: int, axis: int, pivot: float) -> Index:
    """Move the points of [first, end) that are below `pivot` to the front, and return where the rest begin."""
    low = np.uint32(first)
    for k in range(np.uint32(first), np.uint32(end)):
        is_below = points[axis, k] < pivot
        points[0, k], points[0, low] = points[0, low], points[0, k]
        points[1, k], points[1, low] = points[1, low], points[1, k]
        order[k], order[low] = order[low], order[k]
        low = np.uint32(low + is_below)
    return np.int64(low)


@inline
def build_tree(points: F32Matrix, order: I32Vector, count: int, nodes: I32Matrix, boxes: F32Matrix) -> int:
    """Build the tree breadth first, and return the number of nodes."""
    nodes[0, FIRST], nodes[0, END], nodes[0, CHILD], nodes[0, SKIP] = 0, count, 0, 0
    boxes[0, LEFT], boxes[0, BOTTOM], boxes[0, RIGHT], boxes[0, TOP] = 0, 0, WIDTH_M, HEIGHT_M
    node, node_count = 0, 1
    while node < node_count and node_count + 4 <= len(nodes):
        first, end = nodes[node, FIRST], nodes[node, END]
        left, bottom, right, top = boxes[node, LEFT], boxes[node, BOTTOM], boxes[node, RIGHT], boxes[node, TOP]
        if end - first > MAX_LEAF_DISCS and right - left > MIN_NODE_WIDTH_M:
            x, y = (left + right) * np.float32(0.5), (bottom + top) * np.float32(0.5)
            upper = partition_points(points, order, first, end, 1, y)
            nodes[node, CHILD] = node_count
            for half in range(2):
                low, high = upper if half else first, end if half else upper
                split = partition_points(points, order, low, high, 0, x)
                for side in range(2):
                    nodes[node_count, FIRST], nodes[node_count, END] = split if side else low, high if side else split
                    nodes[node_count, CHILD] = 0
                    nodes[node_count, SKIP] = nodes[node, SKIP] if half and side else node_count + 1
                    boxes[node_count, LEFT], boxes[node_count, RIGHT] = x if side else left, right if side else x
                    boxes[node_count, BOTTOM], boxes[node_count, TOP] = y if half else bottom, top if half else y
                    node_count += 1
        node += 1
    return node_count


@inline
def get_box_distance_sq(boxes: F32Matrix, node: Index, left: float, bottom: float, right: float, top: float) -> Real:
    """Return the squared distance from a node's box to another box, which may be a point."""
    box, zero = boxes[np.uint32(node)], np.float32(0)
    dx, dy = max(box[LEFT] - right, left - box[RIGHT], zero), max(box[BOTTOM] - top, bottom - box[TOP], zero)
    return dx * dx + dy * dy


@inline
def find_tree_pairs(
    points: F32Matrix, order: I32Vector, nodes: I32Matrix, boxes: F32Matrix, limit_sq: float, pairs: I32Vector
) -> tuple[int, int]:
    """Test each leaf against itself and the later leaves in reach. Return the numbers of pairs and of tests."""
    pair_count = test_count = 0
    for leaf in range(len(nodes)):
        first, end = nodes[leaf, FIRST], nodes[leaf, END]
        if nodes[leaf, CHILD] or first == end:
            continue
        left, bottom, right, top = boxes[leaf, LEFT], boxes[leaf, BOTTOM], boxes[leaf, RIGHT], boxes[leaf, TOP]
        node = np.uint32(leaf)
        while True:
            is_near = get_box_distance_sq(boxes, node, left, bottom, right, top) < limit_sq
            if is_near and not nodes[node, CHILD]:
                for k in range(np.uint32(first), np.uint32(end)):
                    x, y = points[0, k], points[1, k]
                    if get_box_distance_sq(boxes, node, x, y, x, y) < limit_sq:
                        start = max(nodes[node, FIRST], np.int32(k + 1))
                        pair_count = append_pairs_in_range(
                            points, order, k, start, nodes[node, END], limit_sq, pairs, pair_count
                        )
                        test_count += nodes[node, END] - start
            node = np.uint32(nodes[node, CHILD] if is_near and nodes[node, CHILD] else nodes[node, SKIP])
            if not node:
                break
    return pair_count, test_count


@inline
def find_tree_ranges(
    nodes: I32Matrix, boxes: F32Matrix, x: float, y: float, limit_sq: float, ranges: I32Matrix, visited_boxes: F32Matrix
) -> int:
    """List the range of points, and its box, in each leaf that a circle intersects. Return their count."""
    count = node = 0
    while True:
        is_near = get_box_distance_sq(boxes, node, x, y, x, y) < limit_sq
        if is_near and not nodes[node, CHILD]:
            ranges[count, 0], ranges[count, 1] = nodes[node, FIRST], nodes[node, END]
            for edge in range(4):
                visited_boxes[count, edge] = boxes[node, edge]
            count += 1
        node = nodes[node, CHILD] if is_near and nodes[node, CHILD] else nodes[node, SKIP]
        if not node:
            return count
