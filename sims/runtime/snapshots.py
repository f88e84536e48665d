"""Snapshots of a figure's settings and work, and the history that undoes edits for a model with no `undo` command."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sims.toolkit.stored_work import Part, encode_text
from sims.toolkit.undo import UndoStack

#: The version of the stored format.
WORK_VERSION = 1
#: A longer setting becomes a part of its own, so that it is stored once for all the snapshots that have it.
MAX_INLINE_CHARACTERS = 500


class Snapshot(NamedTuple):
    """The settings that differ from their defaults, as link text, and the result of `Simulation.save_work`."""

    settings: dict[str, str]
    work: Part

    def encode(self) -> dict[str, Any]:
        settings = {
            name: encode_text(text) if len(text) > MAX_INLINE_CHARACTERS else text
            for name, text in self.settings.items()
        }
        return {"settings": settings, "work": self.work}

    @classmethod
    def decode(cls, value: dict[str, Any]) -> Snapshot:
        settings = {name: text.decode() if isinstance(text, Part) else text for name, text in value["settings"].items()}
        return cls(settings, value["work"])

    def get_changed_settings(self, other: Snapshot) -> set[str]:
        """Return the names of the settings that differ between the two snapshots."""
        return {name for name, _ in self.settings.items() ^ other.settings.items()}


class SnapshotHistory:
    """The current snapshot, and an undo stack of earlier ones."""

    def __init__(self, current: Snapshot, has_private_input: bool = False) -> None:
        self.current = current
        #: Whether the reader has supplied a file or free text, from which the model's state may derive.
        self.has_private_input = has_private_input
        self.stack: UndoStack[dict[str, Any]] = UndoStack()

    def push(self, before: Snapshot, setting_names: Collection[str], series: object = None) -> None:
        """Make `before` undoable. Undoing it restores its work, and of its settings only `setting_names`."""
        self.stack.push(before.encode() | {"restores": sorted(setting_names)}, series)

    def pop(self) -> tuple[Snapshot, Snapshot]:
        """Return the snapshot that undoes the last edit, and the complete one from before that edit."""
        entry = self.stack.pop()
        before, names = Snapshot.decode(entry), entry["restores"]
        settings = {name: text for name, text in self.current.settings.items() if name not in names}
        settings |= {name: text for name, text in before.settings.items() if name in names}
        return Snapshot(settings, before.work), before

    def encode(self) -> Part:
        """Return the root of what the page stores."""
        extras = {"version": WORK_VERSION, "private": self.has_private_input, "undo": self.stack.save()}
        return Part.encode(self.current.encode() | extras)

    @classmethod
    def decode(cls, root: Part) -> SnapshotHistory:
        """Reverse `encode`, or raise ValueError."""
        value = root.decode()
        if value["version"] != WORK_VERSION:
            raise ValueError(f"it is stored in format {value['version']}, and this page reads format {WORK_VERSION}")
        history = cls(Snapshot.decode(value), value["private"])
        history.stack.restore(value["undo"])
        return history
