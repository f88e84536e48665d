"""The gesture dispatcher and the edit transaction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims import DragHandler, EditTransaction, Interaction, Pointer, UndoStack


class Slider(Interaction):
    """A value that a drag sets to the pointer's x. A press at negative x is not claimed."""

    def __init__(self):
        self.value, self.undo_stack, self.calls = 0, UndoStack(), []

    def begin_edit(self):
        return EditTransaction(lambda: self.value, lambda value: setattr(self, "value", value), self.undo_stack)

    def begin_drag(self, event):
        return SliderDrag(self) if event.x >= 0 else None

    def send_events(self, *events):
        return [self.handle_event(Pointer(kind, x)) for kind, x in events]


class SliderDrag(DragHandler):
    grip = "stroke"

    def __init__(self, slider):
        self.slider, self.transaction = slider, slider.begin_edit()
        slider.calls.append("begin")

    def move(self, event):
        self.slider.value = event.x

    def commit(self, event):
        self.slider.calls.append("commit")
        if event.x > 100:
            raise ValueError("x is over 100")

    def cancel(self):
        self.slider.calls.append("cancel")


def test_committed_drag_is_one_undo_step():
    slider = Slider()
    assert slider.send_events(("down", 0), ("move", 1), ("move", 2), ("up", 2)) == ["stroke"] * 3 + [None]
    assert (slider.value, len(slider.undo_stack), slider.undo_stack.pop()) == (2, 1, 0)


def test_drag_without_change_is_no_undo_step():
    slider = Slider()
    slider.send_events(("down", 0), ("move", 1), ("move", 0), ("up", 0))
    assert slider.calls == ["begin", "commit"] and not slider.undo_stack


def test_cancelled_drag_rolls_back():
    slider = Slider()
    slider.send_events(("down", 0), ("move", 1), ("cancel", 1), ("move", 5))
    assert (slider.value, slider.calls, len(slider.undo_stack)) == (0, ["begin", "cancel"], 0)


def test_rejected_commit_rolls_back():
    slider = Slider()
    with pytest.raises(ValueError, match="over 100"):
        slider.send_events(("down", 0), ("move", 101), ("up", 101))
    assert (slider.value, slider.drag, len(slider.undo_stack)) == (0, None, 0)


def test_press_commits_drag_whose_release_was_lost():
    slider = Slider()
    assert slider.send_events(("down", 0), ("move", 3), ("down", -1))[-1] is None
    assert (slider.value, slider.calls, slider.undo_stack.pop()) == (3, ["begin", "commit"], 0)


KINDS = ["down", "move", "up", "cancel", "click", "hover", "leave"]


@given(st.lists(st.tuples(st.sampled_from(KINDS), st.integers(-1, 3))))
def test_every_drag_ends_once_and_undo_reaches_initial_value(events):
    slider = Slider()
    slider.send_events(*events, ("cancel", 0))
    assert [call == "begin" for call in slider.calls] == [True, False] * (len(slider.calls) // 2)
    while slider.undo_stack:
        slider.value = slider.undo_stack.pop()
    assert slider.value == 0


def test_transaction_block_commits_unless_it_raises():
    slider = Slider()
    with slider.begin_edit():
        slider.value = 1
    with pytest.raises(KeyError), slider.begin_edit():
        slider.value = 2
        raise KeyError
    assert (slider.value, len(slider.undo_stack)) == (1, 1)
