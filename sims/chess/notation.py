"""Reads and writes positions as FEN, and writes moves in UCI and standard algebraic notation (SAN)."""

import re

from .bitboards import BACK_RANKS, create_bitboard
from .moves import BLACK, KING, NO_PIECE, NULL_MOVE, PAWN, Position, State, compute_state, get_piece_type, split_move

STARTING_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
#: By piece type. White's are in upper case.
PIECE_LETTERS = "pnbrqk"
SIDE_NAMES = ("White", "Black")
SQUARE_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
#: {right: (the king's square, the rook's square)}
CASTLING_SQUARES = {"K": (4, 7), "Q": (4, 0), "k": (60, 63), "q": (60, 56)}


def parse_fen(fen: str) -> Position:
    """Return the position, or raise a ValueError that names the cause. The two move counters are optional."""
    if not isinstance(fen, str):
        raise ValueError(f"fen must be a string; got {type(fen).__name__}")
    fields = fen.replace("\ufeff", " ").split()
    if not 4 <= len(fields) <= 6:
        raise ValueError(
            "a FEN must have 4 to 6 fields (pieces, side to move, castling, en passant and two optional move counters);"
            f" got {len(fields)}"
        )
    placement, side_letter, castling, en_passant, clock, number = fields + ["0", "1"][len(fields) - 4 :]
    pieces = _parse_placement(placement)
    if side_letter not in {"w", "b"}:
        raise ValueError(f"the side to move must be w or b; got {side_letter[:20]!r}")
    side = "wb".index(side_letter)

    def select_pieces(letters: str) -> int:
        return create_bitboard(square for square, letter in pieces.items() if letter in letters)

    colours = select_pieces(PIECE_LETTERS.upper()), select_pieces(PIECE_LETTERS)
    pawns, knights, bishops, rooks, queens, kings = (select_pieces(letter + letter.upper()) for letter in PIECE_LETTERS)
    if pawns & BACK_RANKS:
        square = min(square for square, letter in pieces.items() if letter in "pP" and not 8 <= square < 56)
        raise ValueError(f"a pawn cannot be on the back rank; got one on {SQUARE_NAMES[square]}")
    position = Position(
        *(pawns, knights, bishops, rooks, queens, kings, colours[side], colours[1 - side], side),
        _parse_castling(castling, pieces),
        _parse_en_passant(en_passant, pieces, side),
        _parse_counter(clock, "halfmove clock"),
        max(1, _parse_counter(number, "fullmove number")),
    )
    if compute_state(position, NULL_MOVE).is_check:
        raise ValueError(f"the side not to move, {SIDE_NAMES[1 - side]}, is in check")
    return position


def _parse_placement(placement: str) -> dict[int, str]:
    rows = placement.split("/")
    if len(rows) != 8:
        raise ValueError(f"a FEN must have 8 ranks, separated by /; got {len(rows)}")
    pieces: dict[int, str] = {}
    for rank, row in zip(range(7, -1, -1), rows, strict=True):
        if invalid := re.search("[^1-8pnbrqkPNBRQK]", row):
            raise ValueError(f"rank {rank + 1} has {invalid[0]!r}, which is neither a piece nor a digit from 1 to 8")
        squares = re.sub("[1-8]", lambda digit: " " * int(digit[0]), row)
        if len(squares) != 8:
            raise ValueError(f"rank {rank + 1} must have 8 squares; got {len(squares)}")
        if re.search("[1-8]{2}", row):
            raise ValueError(f"rank {rank + 1} has two digits in a row: {row!r}")
        pieces |= {8 * rank + file: letter for file, letter in enumerate(squares) if letter != " "}
    for name, letter in zip(SIDE_NAMES, "Kk", strict=True):
        if (king_count := placement.count(letter)) != 1:
            raise ValueError(f"{name} must have exactly one king; got {king_count}")
    return pieces


def _parse_castling(field: str, pieces: dict[int, str]) -> int:
    rights = "" if field == "-" else field
    if not CASTLING_SQUARES.keys() >= set(rights) or len(set(rights)) < len(rights):
        raise ValueError(f"the castling field must be - or distinct letters of KQkq; got {field[:20]!r}")
    for right in rights:
        king, rook = CASTLING_SQUARES[right]
        if (pieces.get(king), pieces.get(rook)) != (("K", "R") if right.isupper() else ("k", "r")):
            raise ValueError(
                f"the castling right {right} needs {SIDE_NAMES[right.islower()]}'s king on {SQUARE_NAMES[king]} "
                f"and rook on {SQUARE_NAMES[rook]}"
            )
    return create_bitboard(CASTLING_SQUARES[right][1] for right in rights)


def _parse_en_passant(field: str, pieces: dict[int, str], side: int) -> int:
    if field == "-":
        return 0
    rank, forward, pawn = ("3", -8, "P") if side == BLACK else ("6", 8, "p")
    if field not in SQUARE_NAMES or field[1] != rank:
        raise ValueError(
            f"the en passant field must be - or a square on rank {rank} with {SIDE_NAMES[side]} to move; "
            f"got {field[:20]!r}"
        )
    square = SQUARE_NAMES.index(field)
    if pieces.get(square - forward) != pawn or square in pieces or square + forward in pieces:
        raise ValueError(
            f"en passant on {field} needs {SIDE_NAMES[1 - side]}'s pawn on {SQUARE_NAMES[square - forward]}, "
            f"with {field} and {SQUARE_NAMES[square + forward]} empty"
        )
    return 1 << square


def _parse_counter(field: str, name: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", field):
        raise ValueError(f"the {name} must be a non-negative integer of at most 9 digits; got {field[:20]!r}")
    return int(field)


def get_pieces(position: Position) -> dict[int, tuple[int, int]]:
    """Return {square: (side, piece type)}."""
    occupied = position.own | position.enemy
    return {
        square: (position.side ^ (position.enemy >> square & 1), get_piece_type(position, square))
        for square in range(64)
        if occupied >> square & 1
    }


def format_fen(position: Position) -> str:
    letters = ["1"] * 64
    for square, (side, piece_type) in get_pieces(position).items():
        letters[square] = PIECE_LETTERS[piece_type] if side == BLACK else PIECE_LETTERS[piece_type].upper()
    rows = "/".join("".join(letters[start : start + 8]) for start in range(56, -1, -8))
    placement = re.sub("1+", lambda run: str(len(run[0])), rows)
    castling = "".join(right for right, (_, rook) in CASTLING_SQUARES.items() if position.castling >> rook & 1) or "-"
    en_passant = SQUARE_NAMES[position.en_passant.bit_length() - 1] if position.en_passant else "-"
    counters = f"{position.halfmove_clock} {position.fullmove_number}"
    return f"{placement} {'wb'[position.side]} {castling} {en_passant} {counters}"


def format_uci(move: int) -> str:
    """Return a move as in "e2e4" or "a7a8q"."""
    origin, target, promotion = split_move(move)
    return SQUARE_NAMES[origin] + SQUARE_NAMES[target] + (PIECE_LETTERS[promotion] if promotion else "")


def format_san(state: State, move: int) -> str:
    """Return one of `state.legal_moves` as in "Nbd2", "exd8=Q+" or "O-O"."""
    position, (origin, target, promotion) = state.position, split_move(move)
    piece_type, (file, rank) = get_piece_type(position, origin), tuple(SQUARE_NAMES[origin])
    if piece_type == KING and abs(target - origin) == 2:
        text = "O-O" if target > origin else "O-O-O"
    elif piece_type == PAWN:
        text = (f"{file}x" if (target - origin) % 8 else "") + SQUARE_NAMES[target]
        text += f"={PIECE_LETTERS[promotion].upper()}" if promotion else ""
    else:
        other_origins = [other & 63 for other in state.legal_moves if other != move and other >> 6 == target]
        ambiguous = "".join(SQUARE_NAMES[square] for square in other_origins if position[piece_type] >> square & 1)
        prefix = "" if not ambiguous else file if file not in ambiguous else file * (rank in ambiguous) + rank
        capture = "" if get_piece_type(position, target) == NO_PIECE else "x"
        text = PIECE_LETTERS[piece_type].upper() + prefix + capture + SQUARE_NAMES[target]
    result = compute_state(position, move)
    return text + ("" if not result.is_check else "+" if result.legal_moves else "#")


def format_line(state: State, moves: list[int]) -> str:
    """Return successive moves with their numbers, as in "1… e5 2. Nf3 Nc6"."""
    words: list[str] = []
    for move in moves:
        if state.position.side != BLACK or not words:
            words.append(f"{state.position.fullmove_number}{'.…'[state.position.side]}")
        words.append(format_san(state, move))
        state = compute_state(state.position, move)
    return " ".join(words)
