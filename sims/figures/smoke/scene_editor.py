"""The obstacles and emitters of each scene, with an undo stack for each."""

from functools import partial
from typing import Any

from sims.toolkit.undo import EditTransaction, UndoStack

from .scene_objects import SceneObjects, check_capacity
from .scenes import SCENES
from .serialization import decode_objects, encode_objects
from .settings import SmokeSettings


class SceneEditor:
    """Edits the scene that `settings` selects."""

    def __init__(self, settings: SmokeSettings) -> None:
        self.settings = settings
        #: The objects of each scene that the reader has edited.
        self.edited_scenes: dict[str, SceneObjects] = {}
        self.undo_stacks: dict[str, UndoStack[SceneObjects]] = {
            name: UndoStack(encode=encode_objects, decode=partial(decode_objects, length_m=scene.length_m))
            for name, scene in SCENES.items()
        }

    @property
    def objects(self) -> SceneObjects:
        name = self.settings.scene
        return self.edited_scenes.get(name, SCENES[name].objects)

    def set_objects(self, objects: SceneObjects) -> None:
        check_capacity(objects)
        self.edited_scenes[self.settings.scene] = objects

    def begin_edit(self) -> EditTransaction[SceneObjects]:
        return EditTransaction(lambda: self.objects, self.set_objects, self.undo_stacks[self.settings.scene])

    def undo(self) -> None:
        self.set_objects(self.undo_stacks[self.settings.scene].pop())

    def save_work(self) -> Any:
        return {
            "scenes": {name: encode_objects(objects) for name, objects in self.edited_scenes.items()},
            "undo": {name: stack.save() for name, stack in self.undo_stacks.items() if stack},
        }

    def restore_work(self, work: Any) -> None:
        self.edited_scenes = {
            name: decode_objects(saved, SCENES[name].length_m) for name, saved in work["scenes"].items()
        }
        for name, parts in work["undo"].items():
            self.undo_stacks[name].restore(parts)
