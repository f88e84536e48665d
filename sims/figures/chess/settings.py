"""The settings of the chess figure."""

from typing import Any, ClassVar

import param

from sims.chess import STARTING_FEN, TECHNIQUES
from sims.setting_group import SettingGroup
from sims.settings import Notation

TECHNIQUE_LABELS = {
    "alpha_beta": "Alpha-beta",
    "ordering": "Move ordering",
    "table": "Transposition table",
    "deepening": "Iterative deepening",
    "aspiration": "Aspiration windows",
    "null_moves": "Null moves",
    "quiescence": "Quiescence",
}
#: {option: (label, FEN)}
POSITIONS = {
    "start": ("Starting position", STARTING_FEN),
    "italian": ("Italian Game", "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQ1RK1 w - - 0 7"),
    "mate": ("Mate in two", "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16"),
    "horizon": ("A defended pawn", "6k1/5ppp/2p5/3p4/8/8/5PPP/3Q2K1 w - - 0 1"),
    "pawns": ("Locked pawns", "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"),
    "promotion": ("Promote with care", "8/5P1k/5K2/8/8/8/8/8 w - - 0 1"),
}


class ChessSettings(SettingGroup):
    techniques: param.ListSelector = param.ListSelector(
        default=list(TECHNIQUES),
        objects={label: name for name, label in TECHNIQUE_LABELS.items()},
        doc="What the engine adds to minimax. Aspiration windows need alpha-beta and iterative deepening, and null "
        "moves need alpha-beta.",
    )
    depth = param.Integer(4, bounds=(1, 8), label="Depth (plies)", doc="How many moves, by either side, to look ahead.")
    position: param.Selector[str] = param.Selector(
        objects={label: name for name, (label, _) in POSITIONS.items()} | {"Your FEN": "custom"},
        doc="Fills in the FEN.",
    )
    fen = Notation(STARTING_FEN, label="FEN", doc="The position that the game starts from. You play the side to move.")
    engine_replies = param.Boolean(True, doc="Switch this off to move both sides yourself.")
    node_budget = param.Integer(
        400_000,
        bounds=(100, 400_000),
        doc="The engine stops after this many positions, and plays its best move so far.",
    )

    restart_on: ClassVar[set[str]] = {"techniques", "depth", "engine_replies", "node_budget"}
    work_settings: ClassVar[set[str]] = {"position", "fen"}
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {
        "position": {name: {"fen": fen} for name, (_, fen) in POSITIONS.items()}
    }
