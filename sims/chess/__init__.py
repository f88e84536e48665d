"""The rules of chess on bitboards, and a game-tree search whose techniques can be switched off one by one."""

from .game import Game, perft
from .moves import Position
from .notation import STARTING_FEN, format_fen, format_san, format_uci, parse_fen
from .search import EXACT_TECHNIQUES, TECHNIQUES, Search

__all__ = [
    "EXACT_TECHNIQUES",
    "STARTING_FEN",
    "TECHNIQUES",
    "Game",
    "Position",
    "Search",
    "format_fen",
    "format_san",
    "format_uci",
    "parse_fen",
    "perft",
]
