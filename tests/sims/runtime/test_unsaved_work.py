"""Work that a step creates is stored, and can be undone, once the model sets `has_unsaved_work`."""

from sims import Simulation
from sims.runtime.player import Player


class Recorder(Simulation):
    def setup(self):
        self.recording = None

    def step(self):
        if self.steps == 2:
            self.recording, self.has_unsaved_work = [1, 2], True

    def frame(self):
        return {}

    def save_work(self):
        return self.recording

    def restore_work(self, work):
        self.recording = work


def test_work_from_step_is_stored_once_and_is_undoable():
    player = Player(Recorder)
    player.handle_request({"calls": [["open", {"store": 1}]]})
    replies = [player.handle_request({"calls": [["step", 1]]}) for _ in range(4)]
    assert ["work" in reply for reply in replies] == [False, False, True, False]
    restored = Player(Recorder)
    assert restored.open({"work": replies[2]["work"]}) == []
    assert restored.sim.recording == [1, 2]
    player.run_command(["undo"])
    assert player.sim.recording is None
