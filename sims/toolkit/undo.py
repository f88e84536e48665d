"""An undo stack that can be stored with the reader's work, and the transaction that adds an edit to it."""

import operator
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Self

from .stored_work import Part

#: While this is true, every stack saves as empty, so that exported work has nothing that the reader has deleted.
omits_history = ContextVar("omits_history", default=False)


class UndoStack[State]:
    """The states that came before the last `depth` edits, each held as a Part.

    `encode` turns a state into what a Part can hold, and `decode` reverses it.
    """

    def __init__(
        self,
        depth: int = 50,
        encode: Callable[[State], Any] = lambda state: state,
        decode: Callable[[Any], State] = lambda value: value,
    ) -> None:
        self._parts: deque[Part] = deque(maxlen=depth)
        self._encode, self._decode = encode, decode
        self._series: object = None

    def __len__(self) -> int:
        return len(self._parts)

    def push(self, before: State, series: object = None) -> None:
        """Push the state before an edit. Successive edits of one `series`, such as a slider's, are undone together."""
        if series is None or series != self._series:
            self._parts.append(Part.encode(self._encode(before)))
        self._series = series

    def pop(self) -> State:
        """Pop the state before the latest edit."""
        if not self._parts:
            raise ValueError("there is nothing to undo")
        self._series = None
        return self._decode(self._parts.pop().decode())

    def save(self) -> list[Part]:
        """Return the stack, oldest state first."""
        return [] if omits_history.get() else list(self._parts)

    def restore(self, parts: list[Part]) -> None:
        """Replace the stack with one that `save` returned."""
        self._parts, self._series = deque(parts, self._parts.maxlen), None


class EditTransaction[State]:
    """An edit that is either committed, which pushes the state before it onto `undo_stack`, or rolled back.

    `get_state` is called at once, and must return a value that the edit does not mutate. `is_equal` decides whether the
    edit has changed it. In a `with` block, the transaction commits unless the block raises.
    """

    def __init__(
        self,
        get_state: Callable[[], State],
        set_state: Callable[[State], object],
        undo_stack: UndoStack[State] | None = None,
        is_equal: Callable[[State, State], bool] = operator.eq,
    ) -> None:
        self._get_state, self._set_state = get_state, set_state
        self._undo_stack, self._is_equal = undo_stack, is_equal
        self.initial_state = get_state()

    @property
    def has_changes(self) -> bool:
        return not self._is_equal(self._get_state(), self.initial_state)

    def commit(self) -> None:
        """Make any change undoable."""
        if self._undo_stack is not None and self.has_changes:
            self._undo_stack.push(self.initial_state)

    def rollback(self) -> None:
        """Restore the initial state, if it has changed."""
        if self.has_changes:
            self._set_state(self.initial_state)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self.rollback()
        else:
            self.commit()
