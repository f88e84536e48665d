"""Captures what a model prints."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

MAX_OUTPUT_CHARACTERS = 10_000


class OutputBuffer(io.TextIOBase):
    """A stream that retains only its last MAX_OUTPUT_CHARACTERS, so that printing in a loop uses bounded memory."""

    def __init__(self) -> None:
        self._text, self._written_count = "", 0

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._text += text[-MAX_OUTPUT_CHARACTERS:]
        self._written_count += len(text)
        if len(self._text) > 2 * MAX_OUTPUT_CHARACTERS:
            self._text = self._text[-MAX_OUTPUT_CHARACTERS:]
        return len(text)

    @contextmanager
    def discard_on_success(self) -> Iterator[None]:
        """Drop what the block writes, unless it raises an exception."""
        state = self._text, self._written_count
        yield
        self._text, self._written_count = state

    def pop_output(self) -> dict[str, Any] | None:
        """Return the "text" since the last call and the count of "dropped" characters, or None if there is none."""
        text = self._text[-MAX_OUTPUT_CHARACTERS:]
        output = {"text": text, "dropped": self._written_count - len(text)}
        self._text, self._written_count = "", 0
        return output if text else None
