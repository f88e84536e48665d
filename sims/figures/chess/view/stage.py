"""Assembles the stage's layers, and caches those that have not changed."""

from sims.simulation import Frame, Readouts
from sims.toolkit.memo import LastValueCache, LayerCache

from ..analysis import TREE_STEPS, Analysis, Progress
from .board import Selection, build_arrow, build_dragged_piece, build_empty_board, build_marks, build_pieces
from .chart import build_chart, build_chart_labels
from .layout import Layout
from .text import build_titles
from .tree import TreeLayers


class ChessView:
    """Every move creates an Analysis, so that is the cache key for the game too."""

    def __init__(self) -> None:
        self.readout_cache: LastValueCache[Readouts] = LastValueCache()
        self._tree_cache: LastValueCache[TreeLayers] = LastValueCache()
        self._layer_cache = LayerCache()

    def build_board(self, layout: Layout, analysis: Analysis, bottom_side: int, selection: Selection) -> Frame:
        game, get_layers, key = analysis.game, self._layer_cache.get, (layout, analysis, bottom_side)
        is_lifted = selection.drag_point is not None or selection.promotion_target is not None
        hidden_square = selection.origin if is_lifted else None
        arrow_moves = game.moves[analysis.ply :] or ([] if game.outcome else analysis.search.line[:1])
        return (
            get_layers("board", (layout, bottom_side), build_empty_board, layout, bottom_side)
            | get_layers("pieces", (key, hidden_square), build_pieces, layout, game, bottom_side, hidden_square)
            | get_layers("marks", (key, selection[:2]), build_marks, layout, game, bottom_side, *selection[:2])
            | get_layers("arrow", key, build_arrow, layout, bottom_side, arrow_moves)
            | get_layers("drag", (key, selection), build_dragged_piece, layout, game, selection)
        )

    def build_search(self, layout: Layout, analysis: Analysis, progress: dict[str, Progress], step: int) -> Frame:
        get_layers, key, fraction = self._layer_cache.get, (layout, analysis), min(1.0, step / TREE_STEPS)
        tree = self._tree_cache.get(key, TreeLayers, analysis.search, layout.tree)
        return (
            get_layers("titles", key, build_titles, layout, analysis)
            | get_layers("tree_background", key, lambda: tree.background)
            | get_layers("tree", (key, fraction), tree.build_frame, fraction)
            | get_layers("chart_labels", key, build_chart_labels, layout, analysis.techniques)
            | get_layers("chart", (layout, progress), build_chart, layout, progress)
        )
