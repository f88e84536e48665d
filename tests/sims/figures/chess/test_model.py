"""The chess figure, played as a reader would."""

import pytest
from players import create_player

from sims.figures.chess import Chess
from sims.figures.chess.view.text import format_value

CASTLING_FEN = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"


def send_pointer(player, kind, point):
    return player.handle_request({"calls": [["pointer", {"kind": kind, "x": point.real, "y": point.imag}]]})


def get_point(player, name):
    return player.sim.layout.get_square_center("abcdefgh".index(name[0]) + 8 * int(name[1]) - 8, player.sim.reader_side)


def drag_piece(player, origin, target, ending="up"):
    for kind, name in (("down", origin), ("move", target), (ending, target)):
        send_pointer(player, kind, get_point(player, name))


def click_squares(player, *names):
    for point in [get_point(player, name) for name in names]:
        for kind in ("down", "up", "click"):
            send_pointer(player, kind, point)


def get_moves(player):
    return (player.sim.save() or {"moves": ""})["moves"].split()


def finish_run(link):
    player = create_player(Chess, link)
    player.step(1000)
    assert player.sim.halted == "finished"
    return player.sim


def test_engine_replies_and_undo_takes_back_both_moves():
    player = create_player(Chess)
    drag_piece(player, "e2", "e4")
    first_turn = get_moves(player)
    assert first_turn[0] == "e2e4" and len(first_turn) == 2
    click_squares(player, "b1", "g1", "f3")
    assert get_moves(player)[2] == "g1f3"
    player.run_command(["undo"])
    assert get_moves(player) == first_turn


@pytest.mark.parametrize(
    ("origin", "target", "ending"), [("e2", "e5", "up"), ("e7", "e5", "up"), ("e2", "e4", "cancel")]
)
def test_illegal_or_cancelled_drag_plays_no_move(origin, target, ending):
    player = create_player(Chess)
    drag_piece(player, origin, target, ending)
    assert get_moves(player) == [] and not player.sim.frame()["dragged_piece"]["xs"]


@pytest.mark.parametrize(
    ("squares", "placement"),
    [
        ("e1 g1", "r3k2r/1P6/8/3pP3/8/8/8/R4RK1"),
        ("e5 d6", "r3k2r/1P6/3P4/8/8/8/8/R3K2R"),
        ("b7 a8 a7", "N3k2r/8/8/3pP3/8/8/8/R3K2R"),
        ("b7 a8 h4", CASTLING_FEN.split()[0]),
    ],
)
def test_special_moves(squares, placement):
    player = create_player(Chess, fen=CASTLING_FEN, engine_replies="0")
    click_squares(player, *squares.split())
    assert player.sim.game.fen.split()[0] == placement


def test_finished_game_accepts_no_move():
    player = create_player(Chess, position="mate")
    drag_piece(player, "b3", "b8")
    drag_piece(player, "d1", "d8")
    drag_piece(player, "e8", "d8")
    assert player.get_readouts()["game"] == "Checkmate: White wins"
    with pytest.raises(ValueError, match="ended by checkmate"):
        player.run_command(["swap_sides"])


def test_swapped_game_reopens_from_its_link():
    player = create_player(Chess)
    query = player.handle_request({"calls": [["command", ["swap_sides"]]]})["query"]
    reopened = create_player(Chess, **query)
    assert reopened.sim.reader_side == 1 and reopened.get_readouts() == player.get_readouts()


def test_invalid_fen_keeps_game_and_undo_restores_replaced_game():
    player = create_player(Chess)
    drag_piece(player, "d2", "d4")
    moves = get_moves(player)
    with pytest.raises(ValueError, match="king"):
        player.set_settings({"fen": "8/8/8/8/8/8/8/8 w - -"})
    assert get_moves(player) == moves
    player.handle_request({"calls": [["set", {"fen": CASTLING_FEN}]]})
    assert (get_moves(player), player.get_settings()["position"]) == ([], "custom")
    player.run_command(["undo"])
    assert get_moves(player) == moves


def test_click_on_chart_row_switches_technique():
    player = create_player(Chess)
    layout = player.sim.layout
    send_pointer(player, "click", complex(layout.chart.left + 0.1, layout.get_row_y(8)))
    assert "quiescence" not in player.get_settings()["techniques"]
    assert player.get_readouts()["quiescence_nodes"] == 0


def test_last_comparison_equals_engine_search():
    sim = finish_run("")
    rows = list(sim.progress.values())
    assert rows[0].node_count == 206_604 and round(rows[0].node_count / rows[1].node_count) == 20
    assert len({row.value for row in rows[:6]}) == 1
    assert rows[-1].node_count == sim.readouts()["nodes"]


@pytest.mark.parametrize(
    ("link", "move", "is_best"),
    [
        ("position=horizon&depth=1&techniques=alpha_beta,ordering", "1. Qxd5", True),
        ("position=horizon&depth=1&techniques=alpha_beta,ordering,quiescence", "1. Qxd5", False),
        ("position=promotion", "1. f8=R", True),
    ],
)
def test_experiment_finds_stated_move(link, move, is_best):
    assert (finish_run(link).readouts()["best_move"] == move) == is_best


def test_value_format():
    assert [*map(format_value, (0, 35, -120, 999_997, -999_998))] == ["0.00", "+0.35", "−1.20", "#2", "−#1"]
