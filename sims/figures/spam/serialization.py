"""Encodes the undo stack for stored work, and validates the excluded words of a link."""

from typing import Any, NamedTuple

from sims.toolkit.stored_work import Part, encode_text

from .table_io import MessageSource


class UndoState(NamedTuple):
    """The values of TEXT_SETTINGS, and the table that the training messages came from."""

    texts: dict[str, str]
    source: MessageSource | None


def encode_undo_state(state: UndoState) -> dict[str, Part | dict[str, Part] | None]:
    texts = {name: encode_text(text) for name, text in state.texts.items()}
    return {"texts": texts, "table": state.source.part if state.source else None}


def decode_undo_state(value: dict[str, Any], current_source: MessageSource | None) -> UndoState:
    texts = {name: part.decode() for name, part in value["texts"].items()}
    return UndoState(texts, value["table"] and MessageSource.decode(value["table"], current_source))


def decode_excluded_words(saved: Any) -> set[str]:
    words = saved["left_out"]
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise ValueError(f"left_out must be a list of words; got {words!r:.40}")
    return set(words)
