"""The rules, against published perft counts and python-chess."""

from random import Random

import chess
import numpy as np
import pytest

from sims.chess import STARTING_FEN, Game, format_san, format_uci, perft

#: From the Chess Programming Wiki's "Perft Results".
PUBLISHED_COUNTS = {
    STARTING_FEN: [20, 400, 8902, 197_281, 4_865_609],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -": [48, 2039, 97_862, 4_085_603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [14, 191, 2812, 43_238, 674_624, 11_030_083],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [6, 264, 9467, 422_333, 15_833_292],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62_379, 2_103_487],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [46, 2079, 89_890, 3_894_594],
}


def count_reference_leaves(board, depth):
    if depth == 1:
        return board.legal_moves.count()
    count = 0
    for move in list(board.legal_moves):
        board.push(move)
        count += count_reference_leaves(board, depth - 1)
        board.pop()
    return count


@pytest.mark.parametrize(("fen", "counts"), PUBLISHED_COUNTS.items())
def test_perft_matches_published_counts(fen, counts):
    assert [perft(fen, depth) for depth in range(len(counts) + 1)] == [1, *counts]


def test_perft_matches_python_chess_on_random_placements():
    rng, checked_count = Random(0), 0
    while checked_count < 150:
        board = chess.Board(None)
        letters = ["K", "k", *rng.choices("PPPNBRQpppnbrq", k=rng.randrange(25))]
        for square, letter in zip(rng.sample(range(64), len(letters)), letters, strict=True):
            if letter not in "Pp" or 8 <= square < 56:
                board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = rng.random() < 0.5
        if board.was_into_check():
            with pytest.raises(ValueError, match="side not to move"):
                perft(board.fen(), 1)
        else:
            assert perft(board.fen(), 2) == count_reference_leaves(board, 2), board.fen()
            checked_count += 1


@pytest.mark.parametrize("fen", PUBLISHED_COUNTS)
def test_random_game_matches_python_chess(fen):
    rng, game, board = Random(fen), Game(fen), chess.Board(fen)
    while not game.outcome:
        assert not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition())
        moves = {format_uci(move): format_san(game.state, move) for move in game.state.legal_moves}
        assert moves == {move.uci(): board.san(move) for move in board.legal_moves}
        move = rng.choice(sorted(moves))
        game.play_move(move)
        board.push_uci(move)
        assert game.fen == board.fen()
    assert board.is_game_over() or board.is_fifty_moves() or board.is_repetition()


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        (STARTING_FEN, "f3 e5 g4 Qh4#", "checkmate"),
        ("8/5P1k/5K2/8/8/8/8/8 w - -", "f8=Q", "stalemate"),
        ("8/5P1k/5K2/8/8/8/8/8 w - -", "f8=N+", "insufficient material"),
        ("4kb2/8/8/8/8/8/3r4/2B1K3 w - -", "Bxd2", "insufficient material"),
        ("2b1k3/8/8/8/8/8/3r4/2B1K3 w - -", "Bxd2", None),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", "the fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "checkmate"),
        (STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2, "threefold repetition"),
        # The loss of castling rights makes a different position, but an illegal en passant capture does not.
        ("4k3/8/8/8/8/8/8/4K2R w K -", "Rh2 Kd8 Rh1 Ke8 " * 2, None),
        ("8/8/8/8/k2p3R/8/4P3/4K3 w - -", "e4 " + "Ka5 Kd1 Ka4 Ke1 " * 2, "threefold repetition"),
    ],
)
def test_outcome(fen, moves, outcome):
    game = Game(fen)
    for move in moves.split():
        game.play_move(move)
    assert game.outcome == outcome
    with pytest.raises(ValueError, match=outcome or "not a legal move"):
        game.play_move("a1a1")


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        (None, "string"),
        ("", "fields"),
        (STARTING_FEN + " 1", "fields"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks"),
        ("4k3/8/8/8/8/8/7/4K3 w - -", "rank 2 must have 8 squares"),
        ("4k3/8/8/8/8/8/44/4K3 w - -", "two digits"),
        ("4k3/8/8/8/8/8/7x/4K3 w - -", "rank 2 has 'x'"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black must have exactly one king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White must have exactly one king"),
        ("4k2P/8/8/8/8/8/8/4K3 w - -", "back rank.*h8"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "not to move, Black, is in check"),
        ("8/8/8/8/8/8/4k3/4K3 b - -", "not to move, White, is in check"),
        ("4k3/8/8/8/8/8/8/4K2R w Q -", "castling right Q"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "castling field"),
        ("4k3/8/8/8/4P3/8/8/4K3 w - e3", "en passant field"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant on e6"),
        ("4k3/4p3/8/4p3/8/8/8/4K3 w - e6", "en passant on e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 x", "fullmove number"),
    ],
)
def test_invalid_fen_names_cause(fen, cause):
    with pytest.raises(ValueError, match=cause):
        perft(fen, 0)


@pytest.mark.parametrize("depth", [-1, 1.5, "2", None, True, 65])
def test_invalid_depth_is_rejected(depth):
    with pytest.raises(ValueError, match="depth must be an integer"):
        perft(STARTING_FEN, depth)


def test_whitespace_and_missing_counters_are_accepted():
    for fen in ("\ufeff " + STARTING_FEN.replace(" ", " \t ") + "\r\n", STARTING_FEN[:-2], STARTING_FEN[:-4]):
        assert Game(fen).fen == STARTING_FEN
        assert perft(fen, np.int32(2)) == 400


def test_perft_refuses_count_that_would_take_days():
    with pytest.raises(ValueError, match=r"depth 10 gives about 2e\+13 sequences"):
        perft(STARTING_FEN, 10)
    assert perft("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", 64) == 0
