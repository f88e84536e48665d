"""The chess figure's tables."""

import math

from sims.chess import format_fen, format_san, format_uci
from sims.simulation import Frame
from sims.toolkit.layers import transpose_rows

from .analysis import Analysis, Progress


def build_tables(analysis: Analysis, progress: dict[str, Progress]) -> Frame:
    """Return the comparisons, and the game. A search that has not reached its depth has no value."""
    game = analysis.game
    searches = [(name, row.node_count, math.nan if row.value is None else row.value) for name, row in progress.items()]
    moves = [
        (before.position.fullmove_number, format_san(before, move), format_uci(move), format_fen(after.position))
        for move, before, after in zip(game.moves, game.states, game.states[1:], strict=False)
    ]
    return {
        "searches": transpose_rows(("added_technique", "nodes", "white_value_centipawns"), searches),
        "moves": transpose_rows(("move_number", "san", "uci", "fen_after"), moves),
    }
