"""Draws the crawl: a column of pages for each degree of separation from the start."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sims.retrieval import Ranking
from sims.simulation import Frame, Layer
from sims.toolkit.layers import freeze_layer, smoothstep, transpose_rows

from ..engine import Engine
from .text import build_headline, format_count, format_list, truncate_text

#: The diagram's colours.
INK, FAINT, FETCHED, QUEUED, MATCH, PATH, MUTED = range(7)
#: In a column with more pages, only those on the path have a label.
MAX_LABELS_PER_COLUMN = 10
#: The background shows an even sample of the links beyond this many.
MAX_DRAWN_LINKS = 400
#: The vertical extent of the pages, and the offset of a label from its dot, as fractions of the diagram's height.
TOP, BOTTOM, LABEL_OFFSET = 0.06, 0.98, 0.042
CURVE_PARAMETERS = np.linspace(0, 1, 17, dtype=np.float32)
CURVE_RISE = smoothstep(CURVE_PARAMETERS)
CURVE_BULGE = 4 * CURVE_PARAMETERS * (1 - CURVE_PARAMETERS)
NO_STROKES = freeze_layer({})


def _style_strokes(xs: np.ndarray, ys: np.ndarray, width: float, colour: int, strength: float) -> Layer:
    count = len(xs)
    return {"xs": xs, "ys": ys, "width": [width] * count, "colour": [colour] * count, "strength": [strength] * count}


class GraphLayout:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        pages, depths = engine.collection.pages, engine.depths
        columns: dict[int, list[int]] = {}
        # The order of the crawl keeps the edges of its tree from crossing.
        for page in dict.fromkeys([*engine.crawl.order, *range(len(pages))]):
            columns.setdefault(depths[page], []).append(page)
        self.column_xs = {depth: (index + 0.5) / len(columns) for index, depth in enumerate(columns)}
        self.column_sizes = [len(columns[depth]) for depth in depths]
        self.x, self.y = np.empty((2, len(pages)), np.float32)
        for depth, column in columns.items():
            self.x[column] = self.column_xs[depth]
            self.y[column] = TOP + (BOTTOM - TOP) * (np.arange(len(column)) + 0.5) / len(column)
        self.dot_scale = max(0.3, min(1, MAX_LABELS_PER_COLUMN / max(self.column_sizes)))
        tree_edges = [(parent, page) for page, parent in engine.crawl.parents.items()]
        self.tree_xs, self.tree_ys = self._compute_curves(tree_edges)
        #: After n fetches, the crawl has followed this many edges of its tree.
        steps_by_page = {page: step for step, page in enumerate(engine.crawl.order)}
        parent_steps = [steps_by_page[parent] for parent, _ in tree_edges]
        self.edge_counts = np.searchsorted(parent_steps, np.arange(len(steps_by_page) + 2)).tolist()

    def _compute_curves(self, edges: Sequence[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
        """Return an S-curve for each edge between columns, and an arc for each within one."""
        sources, targets = np.array(edges, np.int32).reshape(-1, 2).T[..., None]
        dx, dy = self.x[targets] - self.x[sources], self.y[targets] - self.y[sources]
        bulge = (dx == 0) * np.minimum(0.1 + np.abs(dy) / 2, 0.4) / len(self.column_xs)
        return self.x[sources] + dx * CURVE_PARAMETERS + bulge * CURVE_BULGE, self.y[sources] + dy * CURVE_RISE

    def build_link_layer(self) -> Frame:
        edges = [(index, target) for index, page in enumerate(self.engine.collection.pages) for target in page.links]
        curves = self._compute_curves(edges[:: 1 + len(edges) // MAX_DRAWN_LINKS])
        return {"links": _style_strokes(*curves, 1, FAINT, 0.2)}

    def build_path_layers(self, target: int) -> Frame:
        """Return the shortest path to `target`, and the headline that gives its length in both directions."""
        engine, titles = self.engine, self.engine.collection.titles
        path, return_distance = engine.get_path(target), int(engine.collection.graph.distances[target, engine.start])
        ends = f"{truncate_text(titles[engine.start])} to {truncate_text(titles[target])}"
        forward = format_count(len(path) - 1, "link") if path else "no path"
        backward = f"The way back takes {return_distance}." if return_distance > 0 else "There is no way back."
        headline = build_headline(f"{ends}: {forward}", backward * (target != engine.start))
        return headline | {"path": _style_strokes(*self._compute_curves(list(pairwise(path))), 7, PATH, 0.4)}

    def build_crawl_layers(self, ranking: Ranking, fetch_count: int, target: int) -> Frame:
        """Return the tree, the pages and the queue after `fetch_count` fetches. A match's halo grows with its score."""
        crawl = self.engine.crawl
        colours = [FAINT] * len(self.x)
        for step, page in enumerate(crawl.order[: crawl.discovered_counts[fetch_count]]):
            colours[page] = FETCHED if step < fetch_count else QUEUED
        matches = [crawl.order[result.document] for result in ranking.results]
        best_score = (ranking.results[0].score if matches else 0) or 1
        halo_widths = [self.dot_scale * (15 + 19 * result.score / best_score) for result in ranking.results]
        dot_widths = [self.dot_scale * (6 if colour == FAINT else 10) for colour in colours]
        edge_count = self.edge_counts[fetch_count]
        return {
            "tree": _style_strokes(self.tree_xs[:edge_count], self.tree_ys[:edge_count], 1.6, FETCHED, 0.8),
            "halos": _style_strokes(self.x[matches, None], self.y[matches, None], 0, MATCH, 0.4)
            | {"width": halo_widths},
            "dots": _style_strokes(self.x[:, None], self.y[:, None], 0, INK, 1)
            | {"width": dot_widths, "colour": colours},
            "labels": self._build_label_layer(colours, fetch_count, target),
            "caption": {"text": [self._describe_step(fetch_count)]},
        }

    def build_fetch_layers(self, fetch_count: int, fraction: float) -> Frame:
        """Return the next fetch when `fraction` complete: a pulse on its page, and its edges growing."""
        if not fraction or fetch_count == len(self.engine.crawl.order):
            return {"growth": NO_STROKES, "pulse": NO_STROKES}
        page, (first, end) = self.engine.crawl.order[fetch_count], self.edge_counts[fetch_count : fetch_count + 2]
        point_count = 1 + round(fraction * (len(CURVE_PARAMETERS) - 1))
        xs, ys = self.tree_xs[first:end, :point_count], self.tree_ys[first:end, :point_count]
        x, y = self.x[page : page + 1, None], self.y[page : page + 1, None]
        return {
            "growth": _style_strokes(xs, ys, 2.2, QUEUED, 1),
            "pulse": _style_strokes(x, y, 12 + 22 * fraction, QUEUED, 0.6 * (1 - fraction)),
        }

    def _build_label_layer(self, colours: list[int], fetch_count: int, target: int) -> Layer:
        engine, path = self.engine, {target, *self.engine.get_path(target)}
        rows = []
        for page, (x, y) in enumerate(zip(self.x.tolist(), self.y.tolist(), strict=True)):
            has_space = self.column_sizes[page] <= MAX_LABELS_PER_COLUMN
            text = truncate_text(engine.collection.titles[page]) * (has_space or page in path)
            colour = MUTED if colours[page] == FAINT else INK
            rows.append((text, x, y + LABEL_OFFSET * has_space, colour, page in path, False, page, ""))
        current_depth = engine.depths[engine.crawl.order[max(fetch_count - 1, 0)]]
        for depth, x in self.column_xs.items():
            text = {-1: "None", 0: "Start", 1: "1 link"}.get(depth, str(depth))
            is_current = depth == current_depth and fetch_count < len(engine.crawl.order)
            rows.append((text, x, 0.03, MUTED, is_current, True, -1, ""))
        return transpose_rows(("text", "x", "y", "colour", "marked", "heading", "page", "term"), rows)

    def _describe_step(self, fetch_count: int) -> str:
        engine, titles = self.engine, self.engine.collection.titles
        if fetch_count == len(engine.crawl.order):
            missed_count = len(titles) - fetch_count
            missed = f" No link led to {format_count(missed_count, 'other page')}." * (missed_count > 0)
            return f"The crawl is complete, with {format_count(fetch_count, 'page')} in the index.{missed}"
        queue = format_list([titles[page] for page in engine.crawl.get_queue(fetch_count)], 3)
        if not fetch_count:
            return f"The queue starts with {queue}."
        page = engine.crawl.order[fetch_count - 1]
        links = format_count(len(engine.collection.pages[page].links), "link")
        new_count = self.edge_counts[fetch_count] - self.edge_counts[fetch_count - 1]
        return f"Fetched {truncate_text(titles[page])}: {links}, {new_count} new. Queue: {queue}."
