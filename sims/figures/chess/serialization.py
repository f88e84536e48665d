"""Encodes a game's moves for a link or for storage, and validates and replays them."""

from typing import Any

from sims.chess import Game, format_uci


def encode_game(game: Game, reader_side: int) -> dict[str, str] | None:
    """Return JSON values, or None before the first move."""
    return {"moves": " ".join(map(format_uci, game.moves)), "side": "wb"[reader_side]} if game.moves else None


def parse_game(saved: Any, fen: str) -> tuple[Game, int]:
    """Return the game from `fen` and the reader's side, or raise ValueError. The rules bound the number of moves."""
    match saved:
        case {"moves": str(moves), "side": "w" | "b" as side, **unknown} if not unknown:
            game = Game(fen)
            for move in moves.split():
                game.play_move(move)
            return game, "wb".index(side)
    raise ValueError(f"a game's state must be an object with moves and a side, w or b; got {saved!r:.40}")
