"""The board's layers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sims.chess import Game
from sims.chess.moves import BISHOP, KNIGHT, QUEEN, ROOK, get_piece_type, split_move
from sims.chess.notation import get_pieces
from sims.simulation import Frame, Layer
from sims.toolkit.layers import transpose_rows

from .layout import Layout
from .pieces import PIECE_POLYGONS

#: The colours of a square.
DARK, LIGHT, LAST_MOVE, SELECTED, CHECK, PROMOTION_CHOICE = range(6)


class Selection(NamedTuple):
    """A move in progress."""

    origin: int | None = None
    #: Where the pawn goes once the reader has chosen a piece.
    promotion_target: int | None = None
    drag_point: complex | None = None


def get_promotion_squares(target: int) -> dict[int, int]:
    """Return {square: piece type} for the menu of promotions, which runs along the file from `target`."""
    return {
        target + index * (8 if target < 8 else -8): kind for index, kind in enumerate((QUEEN, KNIGHT, ROOK, BISHOP))
    }


def build_piece_layer(pieces: Iterable[tuple[complex, int, int]], size: float) -> Layer:
    """Return the polygons of `pieces`, each a center, a side and a piece type."""
    rows = []
    for center, side, piece_type in pieces:
        for polygon in PIECE_POLYGONS[piece_type]:
            points = center + size * polygon
            rows.append((points.real.astype(np.float32), points.imag.astype(np.float32), side))
    return transpose_rows(("xs", "ys", "side"), rows)


def build_square_layer(layout: Layout, bottom_side: int, colours: dict[int, int]) -> Layer:
    centers = [layout.get_square_center(square, bottom_side) for square in colours]
    rows = [(z.real, z.imag, layout.square_size, colour) for z, colour in zip(centers, colours.values(), strict=True)]
    return transpose_rows(("x", "y", "size", "colour"), rows)


def build_empty_board(layout: Layout, bottom_side: int) -> Frame:
    colours = {square: (square + square // 8) % 2 for square in range(64)}
    labels = []
    for index in range(8):
        for square, text, corner in ((index, "abcdefgh", 0.39 - 0.37j), (8 * index, "12345678", -0.39 + 0.35j)):
            point = layout.get_square_center(square, 0) + corner * layout.square_size
            labels.append((point.real, point.imag, text[index ^ 7 * bottom_side]))
    return {
        "squares": build_square_layer(layout, bottom_side, colours),
        "coordinates": transpose_rows(("x", "y", "text"), labels),
    }


def build_pieces(layout: Layout, game: Game, bottom_side: int, hidden_square: int | None) -> Frame:
    pieces = [
        (layout.get_square_center(square, bottom_side), *piece)
        for square, piece in get_pieces(game.state.position).items()
        if square != hidden_square
    ]
    return {"pieces": build_piece_layer(pieces, layout.square_size)}


def build_marks(
    layout: Layout, game: Game, bottom_side: int, origin: int | None, promotion_target: int | None
) -> Frame:
    """Mark the last move, a king in check, the selected piece and its targets, and show any menu of promotions."""
    position, size = game.state.position, layout.square_size
    colours = dict.fromkeys(split_move(game.moves[-1])[:2] if game.moves else (), LAST_MOVE)
    if game.state.is_check:
        colours[(position.kings & position.own).bit_length() - 1] = CHECK
    if origin is not None:
        colours[origin] = SELECTED
    choices = {} if promotion_target is None else get_promotion_squares(promotion_target)
    squares = sorted({split_move(move)[1] for move in game.state.legal_moves if move & 63 == origin and not choices})
    centers = {square: layout.get_square_center(square, bottom_side) for square in (*squares, *choices)}
    radii = {square: size * (0.48 if position.enemy >> square & 1 else 0.15) for square in squares}
    targets = [(centers[square].real, centers[square].imag, radius) for square, radius in radii.items()]
    menu_pieces = [(centers[square], position.side, piece_type) for square, piece_type in choices.items()]
    return {
        "highlights": build_square_layer(layout, bottom_side, colours),
        "targets": transpose_rows(("x", "y", "radius"), targets),
        "promotion_squares": build_square_layer(layout, bottom_side, dict.fromkeys(choices, PROMOTION_CHOICE)),
        "promotion_pieces": build_piece_layer(menu_pieces, size),
    }


def build_arrow(layout: Layout, bottom_side: int, moves: list[int]) -> Frame:
    """Return an arrow for each of `moves`."""
    rows = []
    for move in moves:
        tail, tip = (layout.get_square_center(square, bottom_side) for square in split_move(move)[:2])
        unit = layout.square_size * (tip - tail) / abs(tip - tail)
        half = np.array([0.3 + 0.07j, -0.58 + 0.07j, -0.58 + 0.2j, -0.24])
        points = np.array([tail, tip, tip, tip, tip, tip, tail]) + unit * np.append(half, half[2::-1].conjugate())
        rows.append((points.real.copy(), points.imag.copy()))
    return {"arrow": transpose_rows(("xs", "ys"), rows)}


def build_dragged_piece(layout: Layout, game: Game, selection: Selection) -> Frame:
    origin, point, position = selection.origin, selection.drag_point, game.state.position
    pieces = [] if origin is None or point is None else [(point, position.side, get_piece_type(position, origin))]
    return {"dragged_piece": build_piece_layer(pieces, 1.15 * layout.square_size)}
