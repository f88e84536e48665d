"""The work that a downloaded figure contains."""

from players import create_player

from sims.figures.draw_a_curve import DrawACurve
from sims.runtime.player import Player


def run_command(player, *command):
    assert "value" in player.handle_request({"calls": [["command", list(command)]]})["results"][0]


def test_exported_work_has_current_data_and_no_undo_history():
    player = create_player(DrawACurve)
    assert not player.export_work()["is_private"]
    run_command(player, "load", "deleted_x,deleted_y\n1,2\n2,3\n3,5")
    run_command(player, "load", "current_x,current_y\n1,7\n2,8\n3,4")
    work = player.export_work()
    assert work["is_private"]
    assert "deleted_x" not in str(work)

    copy = Player(DrawACurve)
    assert copy.open({"work": work}) == []
    assert copy.sim.download() == player.sim.download()
    assert "current_x" in copy.sim.download()

    assert "deleted_x" in "".join(part.text for part in player.history.encode().walk())
