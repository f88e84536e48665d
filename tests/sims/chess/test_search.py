"""The search, against a plain minimax over python-chess's moves."""

from itertools import combinations
from random import Random

import chess
import numpy as np
import pytest

from sims.chess import EXACT_TECHNIQUES, STARTING_FEN, TECHNIQUES, Game, Search, format_uci, parse_fen, perft
from sims.chess.evaluation import evaluate_position
from sims.chess.negamax import MATE

MATE_IN_TWO = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16"
ITALIAN = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQ1RK1 w - - 0 7"
ENDINGS = ["7k/8/5K2/8/8/8/8/R7 w - -", "7k/8/8/5K2/8/8/p7/R7 b - - 96 80", "8/5P1k/5K2/8/8/8/8/8 w - -"]


def compute_minimax(board, depth, ply=0):
    if board.is_checkmate():
        return ply - MATE
    if board.is_game_over() or board.is_fifty_moves():
        return 0
    if depth == 0:
        # As plain Python, NumPy reports the multiplications that wrap by design.
        with np.errstate(over="ignore"):
            return evaluate_position(parse_fen(board.fen()))
    values = []
    for move in list(board.legal_moves):
        board.push(move)
        values.append(-compute_minimax(board, depth - 1, ply + 1))
        board.pop()
    return max(values)


def play_random_moves(seed):
    rng, game = Random(seed), Game()
    for _ in range(rng.randrange(10, 150)):
        if not game.outcome:
            game.play_move(rng.choice(game.state.legal_moves))
    return game


@pytest.mark.parametrize(("fen", "depth"), [(MATE_IN_TWO, 2), *((fen, 3) for fen in ENDINGS)])
def test_value_matches_reference_minimax(fen, depth):
    assert Search(Game(fen), depth, EXACT_TECHNIQUES).run().value == compute_minimax(chess.Board(fen), depth)


@pytest.mark.parametrize("fen", ENDINGS)
def test_every_subset_of_exact_techniques_gives_minimax_value(fen):
    subsets = [subset for size in range(6) for subset in combinations(EXACT_TECHNIQUES, size)]
    values = {Search(Game(fen), 5, subset).run().value for subset in subsets}
    assert len(values) == 1 and None not in values


@pytest.mark.parametrize("seed", range(15))
def test_exact_techniques_keep_value_in_random_position(seed):
    game = play_random_moves(seed)
    for depth, baseline in ((3, []), (4, ["alpha_beta"]), (3, ["alpha_beta", "ordering", "quiescence"])):
        expected = Search(game, depth, baseline, 10**7).run()
        assert expected.is_complete
        assert Search(game, depth, [*baseline, *EXACT_TECHNIQUES], 10**7).run().value == expected.value


def test_minimax_visits_every_node():
    assert Search(Game(), 3, []).run().node_count == sum(perft(STARTING_FEN, depth) for depth in range(4))


def test_search_finds_mate_in_two():
    search = Search(Game(MATE_IN_TWO), 4).run()
    assert (search.value, [*map(format_uci, search.line)]) == (MATE - 3, ["b3b8", "d7b8", "d1d8"])


def test_losing_side_repeats_position():
    game = Game("7k/8/8/8/8/8/Q7/K7 w - -")
    for move in ["Qa3", "Kh7", "Qa2", "Kh8", "Qa3", "Kh7", "Qa2"]:
        game.play_move(move)
    search = Search(game, 3).run()
    assert (search.value, format_uci(search.line[0])) == (0, "h7h8")


def test_resumed_search_equals_uninterrupted_search():
    expected, resumed = (Search(Game(ITALIAN), 4, trace_size=50_000) for _ in range(2))
    while not resumed.is_complete:
        resumed.run(resumed.node_count + 97)
    assert resumed.iterations == expected.run().iterations
    assert np.array_equal(resumed.trace, expected.trace)


def test_aspiration_terminates_when_null_moves_contradict_a_bound():
    assert Search(Game(ITALIAN), 4, TECHNIQUES[:6], 20_000).run().is_complete


@pytest.mark.parametrize("budget", [1, 2, 50, 5000])
@pytest.mark.parametrize("techniques", [[], ["quiescence"], TECHNIQUES])
def test_exhausted_budget_gives_legal_move(budget, techniques):
    game = Game(ITALIAN)
    search = Search(game, 8, techniques, budget).run()
    assert (search.node_count, search.is_complete) == (budget, False)
    assert search.line[0] in game.state.legal_moves


@pytest.mark.parametrize("arguments", [{"depth": 0}, {"techniques": ["magic"]}, {"node_budget": 0}, {"ply": 1}])
def test_invalid_argument_is_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        Search(Game(), **{"depth": 1} | arguments)
