"""Draws a search as a radial tree. A node's radius is its ply, and its angle is the middle of its subtree's visits."""

import math

import numpy as np
from numba import njit

from sims.arrays import F32Matrix, F64Vector, I32Vector
from sims.chess import Search, format_san
from sims.chess.bitboards import I16Matrix
from sims.chess.negamax import CUTOFF_NODE, QUIESCENCE_NODE, TRACE_KIND, TRACE_MOVE, TRACE_PLY
from sims.chess.search import MAX_PLIES
from sims.pointer import View
from sims.simulation import Frame, Layer
from sims.toolkit.layers import LINE_BREAK, sample_unit_circle, transpose_rows

#: Of the nodes at one ply within one such sector, only the first is drawn.
SECTOR_COUNT = 420
MAX_EDGE_SEGMENTS = 8
#: The rows of `vertices`. TIME is the fraction of the search that precedes the node. KIND is -1 except at a node.
X, Y, TIME, KIND, IS_QUIESCENT, IS_BEST = range(6)
#: A move at the root is labelled if its subtree has this fraction of the nodes.
MIN_LABELLED_FRACTION = 0.035


@njit
def find_subtree_ends(trace: I16Matrix, ends: I32Vector) -> None:
    """Set each of `ends` to the index after the node's last descendant."""
    for index in range(len(trace) - 1, -1, -1):
        end = index + 1
        while end < len(trace) and trace[end, TRACE_PLY] > trace[index, TRACE_PLY]:
            end = ends[end]
        ends[index] = end


@njit
def trace_edges(trace: I16Matrix, ends: I32Vector, radii: F64Vector, best_nodes: I32Vector, vertices: F32Matrix) -> int:
    """Write each edge as a curve that ends in NaN, and return the vertex count. `best_nodes` is indexed by ply."""
    times, last_sectors = np.zeros(MAX_PLIES), np.zeros(MAX_PLIES)
    count = index = 0
    while index < len(trace):
        ply, time = trace[index, TRACE_PLY], (index + ends[index]) / (2 * len(trace))
        sector, is_best = math.floor(time * SECTOR_COUNT) + 1, index == best_nodes[ply]
        if ply and sector <= last_sectors[ply] and not is_best:
            index = index + 1 if index < best_nodes[ply] < ends[index] else ends[index]
            continue
        times[ply], last_sectors[ply] = time, sector
        turn = time - times[ply - 1] if ply > 1 else 0.0
        segment_count = min(MAX_EDGE_SEGMENTS, 1 + int(abs(turn) * 120))
        for segment in range(segment_count + 2 if ply else 0):
            t = segment / segment_count
            radius = radii[ply - 1] + t * (radii[ply] - radii[ply - 1]) if t <= 1 else math.nan
            angle = 2 * math.pi * (time - turn * (1 - t) ** 2)
            vertices[X, count], vertices[Y, count] = radius * math.sin(angle), radius * math.cos(angle)
            vertices[TIME, count], vertices[IS_BEST, count] = index / len(trace), is_best
            vertices[KIND, count] = trace[index, TRACE_KIND] if segment == segment_count else -1
            vertices[IS_QUIESCENT, count] = trace[index, TRACE_KIND] == QUIESCENCE_NODE
            count += 1
        index += 1
    return count


def list_children(ends: I32Vector, parent: int) -> list[int]:
    """Return the indices of the children of `parent`, or of the roots if it is -1."""
    children, index, end = [], parent + 1, len(ends) if parent < 0 else ends[parent]
    while index < end:
        children.append(index)
        index = int(ends[index])
    return children


def find_best_nodes(search: Search, ends: I32Vector) -> I32Vector:
    """Return the index of the best line's node at each ply, and -1 beyond its end."""
    nodes = np.full(MAX_PLIES, -1, np.int32)
    nodes[0] = search.iterations[-1].root_index if search.iterations else 0
    for ply, move in enumerate(search.line):
        children = list_children(ends, int(nodes[ply]))
        nodes[ply + 1] = next((child for child in children if search.trace[child, TRACE_MOVE] == move), -1)
    return nodes


def build_move_labels(search: Search, ends: I32Vector, center: complex, radius: float) -> Layer:
    """Name the root's moves with the largest subtrees, around the rim. Omit a label that would overlap another."""
    children = [child for root in list_children(ends, -1) for child in list_children(ends, root)]
    labels: list[tuple[float, float, str]] = []
    for child in sorted(children, key=lambda child: child - int(ends[child])):
        if ends[child] - child < MIN_LABELLED_FRACTION * len(ends):
            break
        angle = math.pi * (child + int(ends[child])) / len(ends)
        x, y = center.real + 1.16 * radius * math.sin(angle), center.imag + 1.07 * radius * math.cos(angle)
        if all(abs(x - label[0]) > 0.4 * radius or abs(y - label[1]) > 0.17 * radius for label in labels):
            labels.append((x, y, format_san(search.root, int(search.trace[child, TRACE_MOVE]))))
    return transpose_rows(("x", "y", "text"), labels)


class TreeLayers:
    """The tree of a finished `search`, fitted to `region`."""

    def __init__(self, search: Search, region: View) -> None:
        center = complex(region.left + region.right, region.bottom + region.top) / 2
        radius = 0.43 * min(0.9 * region.width, region.height)
        trace, ends = search.trace, np.empty(search.node_count, np.int32)
        find_subtree_ends(trace, ends)
        # Plies beyond the depth, which only quiescence reaches, share the outer fifth.
        plies, depth = np.arange(MAX_PLIES), search.depth
        radii = np.where(plies <= depth, plies / depth, 1.25 - 0.25 * 0.6 ** np.maximum(plies - depth, 0))
        radii *= radius / (1.25 if trace[:, TRACE_PLY].max() > depth else 1)
        vertices = np.empty((IS_BEST + 1, (SECTOR_COUNT + 1) * MAX_PLIES * (MAX_EDGE_SEGMENTS + 2)), np.float32)
        vertices = vertices[:, : trace_edges(trace, ends, radii, find_best_nodes(search, ends), vertices)]
        vertices[X] += center.real
        vertices[Y] += center.imag
        masks = {
            "edges": vertices[IS_QUIESCENT] == 0,
            "quiescence_edges": vertices[IS_QUIESCENT] == 1,
            "best_line": vertices[IS_BEST] == 1,
            "nodes": vertices[KIND] >= CUTOFF_NODE,
        }
        self._layers = {name: np.ascontiguousarray(vertices[: KIND + 1, mask]) for name, mask in masks.items()}
        self._node_radii = np.full(masks["nodes"].sum(), 0.012 * radius, np.float32)

        rings = center + np.outer(radii[1 : depth + 1], np.append(sample_unit_circle(72), LINE_BREAK)).ravel()
        self.background: Frame = {
            "rings": {"x": rings.real.astype(np.float32), "y": rings.imag.astype(np.float32)},
            "all_edges": {"x": vertices[X].copy(), "y": vertices[Y].copy()},
            "move_labels": build_move_labels(search, ends, center, radius),
        }

    def build_frame(self, fraction: float) -> Frame:
        """Return the edges and marks of the first `fraction` of the nodes."""
        frame: Frame = {}
        for name, rows in self._layers.items():
            count = rows[TIME].searchsorted(np.float32(fraction))
            frame[name] = {"x": rows[X, :count], "y": rows[Y, :count]}
            if name == "nodes":
                frame[name] |= {"kind": rows[KIND, :count], "radius": self._node_radii[:count]}
        return frame
