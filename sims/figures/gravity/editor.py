"""The scene that the settings select, the reader's edits to it, and their undo stack."""

from typing import Any

from sims.toolkit.undo import UndoStack

from . import presets
from .bodies import Bodies
from .serialization import Checkpoint
from .settings import RUN_SETTINGS, SCENE_SETTINGS, GravitySettings
from .trails import Trails


class SceneEditor:
    scene: presets.Scene

    def __init__(self, settings: GravitySettings) -> None:
        self.settings = settings
        #: The bodies just after the last edit. They replace `scene.start` for a reset and in the link.
        self.edited_start: Bodies | None = None
        self.undo_stack: UndoStack[Checkpoint] = UndoStack(encode=Checkpoint.encode, decode=Checkpoint.decode)
        self._scene_key: tuple[Any, ...] = ()
        self._recorded_settings: dict[str, Any] = {}

    @property
    def is_scene_stale(self) -> bool:
        """Whether the settings select a scene other than `scene`."""
        return self._get_scene_key() != self._scene_key

    def load_scene(self) -> None:
        """Build the scene that the settings select, with no edits."""
        self._scene_key = build_scene, *arguments = self._get_scene_key()
        self.scene, self.edited_start = build_scene(*arguments), None

    def record_settings(self) -> None:
        """Record the run's settings for its checkpoint, which may be pushed only after they have changed."""
        self._recorded_settings = {name: getattr(self.settings, name) for name in RUN_SETTINGS}

    def push_checkpoint(self, bodies: Bodies, trails: Trails, series: object = None) -> None:
        self.undo_stack.push(Checkpoint(self._recorded_settings, self.edited_start, bodies, trails), series)

    def pop_checkpoint(self) -> Checkpoint:
        """Restore the settings, the scene and `edited_start` from the last checkpoint, and return it."""
        checkpoint = self.undo_stack.pop()
        names = SCENE_SETTINGS if checkpoint.settings["preset"] == self.settings.preset else RUN_SETTINGS
        self.settings.update(**{name: checkpoint.settings[name] for name in names})
        if self.is_scene_stale:
            self.load_scene()
        self.edited_start = checkpoint.edited_start
        return checkpoint

    def _get_scene_key(self) -> tuple[Any, ...]:
        """Return the function that builds the selected scene, followed by its arguments."""
        settings = self.settings
        if settings.is_cluster:
            return presets.build_cluster, settings.bodies, settings.seed
        if settings.preset == "one_planet":
            return presets.build_one_planet, settings.start_speed
        return (presets.PARAMETERLESS_BUILDERS[settings.preset],)
