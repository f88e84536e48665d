"""The chess figure's titles and readouts."""

import numpy as np

from sims.chess import Game
from sims.chess.negamax import CUTOFF_NODE, MATE, MIN_MATE, NULL_MOVE_NODE, QUIESCENCE_NODE, TABLE_NODE, TRACE_KIND
from sims.chess.notation import SIDE_NAMES, format_line
from sims.simulation import Frame, Readouts

from ..analysis import Analysis
from .layout import Layout

#: The plies of the game, and of the best line, that fit in a subtitle.
MAX_SUBTITLE_PLIES = 5


def format_value(centipawns: int) -> str:
    """Return a value in pawns, or a mate in n moves as "#n". Either is negative if Black is ahead."""
    sign = "−" if centipawns < 0 else ""
    if abs(centipawns) > MIN_MATE:
        return f"{sign}#{(MATE - abs(centipawns) + 1) // 2}"
    return f"{'+' * (centipawns > 0)}{sign}{abs(centipawns) / 100:.2f}"


def describe_game(game: Game) -> str:
    side, outcome = game.state.position.side, game.outcome
    if outcome:
        return f"Checkmate: {SIDE_NAMES[1 - side]} wins" if outcome == "checkmate" else f"Draw by {outcome}"
    return f"{SIDE_NAMES[side]} to move" + ", in check" * game.state.is_check


def describe_search(analysis: Analysis) -> str:
    search = analysis.search
    if search.is_complete:
        return f"{SIDE_NAMES[search.root.position.side]}’s search to depth {search.depth}"
    return f"Out of nodes, {len(search.iterations) or 'none'} of {search.depth} plies finished"


def format_recent_moves(game: Game) -> str:
    first = max(0, len(game.moves) - MAX_SUBTITLE_PLIES)
    return format_line(game.states[first], game.moves[first:])


def build_titles(layout: Layout, analysis: Analysis) -> Frame:
    game, search = analysis.game, analysis.search
    value = analysis.get_white_value(search)
    best_line = format_line(search.root, search.line[:MAX_SUBTITLE_PLIES]) or "No legal move"
    return {
        "titles": {
            "x": [min(layout.board.left, layout.tree.left), layout.tree.left],
            "y": [layout.board.top, layout.tree.top],
            "title": [describe_game(game), describe_search(analysis)],
            "subtitle": [
                format_recent_moves(game)
                or ("No move is left" if game.outcome else "The arrow is the engine’s choice"),
                best_line + ("" if value is None else f"  ({format_value(value)})"),
            ],
        }
    }


def build_readouts(analysis: Analysis) -> Readouts:
    game, search = analysis.game, analysis.search
    counts = np.bincount(search.trace[:, TRACE_KIND], minlength=NULL_MOVE_NODE + 1).tolist()
    return {
        "game": describe_game(game),
        "recent_moves": format_recent_moves(game),
        "current_fen": game.fen,
        "best_move": format_line(search.root, search.line[:1]),
        "nodes": search.node_count,
        "cutoffs": counts[CUTOFF_NODE],
        "table_hits": counts[TABLE_NODE],
        "null_move_cutoffs": counts[NULL_MOVE_NODE],
        "quiescence_nodes": counts[QUIESCENCE_NODE],
    }
