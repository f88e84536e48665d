"""The base of every model."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import param

from .defaults import Defaults
from .pointer import Grip, Pointer, View
from .setting_group import SettingGroup, SettingGroupMetaclass
from .settings import assign_declared_values

#: {column: values}. Values are an array, or a list of strings, numbers or arrays.
Layer = dict[str, Any]
#: {name: layer}
Frame = dict[str, Layer]
Readouts = dict[str, Any]
#: The status of a model that has no `step`.
IDLE = "idle"


def command[Method: Callable[..., Any]](method: Method) -> Method:
    """Let a button, or `livefig.call(name, ...)`, call this method. Its docstring is the button's help text."""
    method.is_command = True  # type: ignore[attr-defined]
    return method


class Simulation(param.Parameterized, metaclass=SettingGroupMetaclass):
    """Settings, state and one fixed step.

    Declare settings as `param` parameters with a `doc`, and `bounds` on every number. A unit goes in brackets at the
    end of the label: "Gravity (m/s²)". Raise ValueError, with a message for the reader, to refuse any input.
    """

    seed = param.Integer(0, bounds=(0, 2**31 - 1), doc="The same seed and inputs give the same run.")

    #: Steps per second of wall-clock time. May be a property.
    steps_per_second: float = 60.0
    #: Whether to draw frames between slow steps while playing. `frame` then reads `partway`.
    glides: ClassVar[bool] = False
    #: How far a model that glides is towards its next step, from 0 to 1. The player sets it.
    partway: float = 0.0
    #: Set this to glide to the next step even while the figure is paused, as after a reader's move.
    finishing: bool = False
    #: The settings that restart the run when they change. `seed` always does.
    restart_on: ClassVar[set[str]] = set()
    #: Defaults that follow from a choice: {"scene": {"flag": {"wind": 6.0}}}.
    presets: ClassVar[dict[str, dict[Any, dict[str, Any]]]] = {}
    #: The settings that select what the reader draws on, such as a scene. They stay with the reader's work on an undo
    #: and in an experiment. An experiment that sets one opens without that work, and undo brings it back.
    work_settings: ClassVar[set[str]] = set()
    #: Identifies the current edit, such as one drag of a slider. The player increments it.
    edit_id: int = 0
    #: Set this when a step or a live frame changes the reader's work, so that it is stored. The player clears it.
    has_unsaved_work: bool = False

    def __init__(self, **settings: Any) -> None:
        super().__init__(**Defaults(type(self), settings).overrides)
        assign_declared_values(self)
        if isinstance(group := getattr(type(self), "settings", None), SettingGroup):
            vars(self)["settings"] = type(group)(self)
        #: Steps since the run began. The player counts them.
        self.steps = 0
        #: Why there is nothing to step, such as "converged" or "diverged". The clock stops until it is None again.
        self.halted: str | None = None
        self.setup()
        self.restart()

    def setup(self) -> None:
        """Create the state that persists across resets, such as a drawing. Called once, before the first `reset`."""

    def reset(self) -> None:
        """Build the starting state from the settings and the seed."""

    def step(self) -> None:
        """Advance one fixed step. A model without this has no play buttons, and draws only when something changes."""
        self.halted = IDLE

    def last_step(self) -> int | None:
        """Return the last step of the timeline: the end of the run if known, else the furthest step taken.

        Override this and `seek`, and the figure has a scrubber. None means that there is nothing to scrub.
        """
        return None

    def seek(self, step: int) -> None:
        """Restore the state after `step` steps. `steps` is already set, and `halted` cleared."""
        raise NotImplementedError

    def frame(self) -> Frame:
        """Return every layer. Columns that have not changed are not sent; a read-only array is not even compared."""
        raise NotImplementedError

    def export_tables(self) -> Frame:
        """Return {table: {heading: values}} for Save, Download the numbers. By default these are the layers.

        Override it if a layer is decoration, or is not in the units of its axes.
        """
        return self.frame()

    def readouts(self) -> Readouts:
        """Return named numbers and text. The figure shows "message", if there is one, over the stage."""
        return {}

    def pointer(self, event: Pointer) -> Grip:
        """Handle an event. The result for "down" claims the rest of the gesture, and for "hover" sets the cursor."""
        return None

    def keys(self, held: frozenset[str]) -> None:
        """Receive the actions of `Figure.keys` whose keys are `held` down, whenever they change."""

    def look(self, view: View) -> None:
        """Receive the visible region of a 2-D stage, in order to fill it. The run itself must not depend on this."""

    def settle(self) -> None:
        """Called on pause. Compute in full whatever is drawn approximately during playback."""

    def stream_ended(self, command: str) -> None:
        """Called when the camera or microphone stops, with the name of the `command` that it was calling."""

    def changed(self, names: set[str]) -> None:
        """Handle new values of the settings in `names`. If this raises ValueError, they are reverted."""
        if names & {"seed", *self.restart_on}:
            self.restart()

    def save(self) -> Any:
        """Return what the reader has drawn or dragged, as plain JSON values for the link, or None if nothing."""
        return None

    def restore(self, saved: Any) -> None:
        """Restore what `save` returned. It comes from a link, so validate all of it."""
        raise ValueError("this figure keeps no drawn state")

    def get_link_note(self) -> str:
        """Return a sentence for Copy link and Embed, if `save` omits or simplifies some of the reader's work."""
        return ""

    def save_work(self) -> Any:
        """Return all of the reader's work, for the browser's storage. Override it if `save` returns only some.

        It may hold JSON values and numeric arrays, and be of any size. It never reaches a URL.
        """
        return self.save()

    def restore_work(self, work: Any) -> None:
        """Restore what `save_work` returned, on a new simulation."""
        self.restore(work)

    def shows_work(self) -> bool:
        """Return whether the reader's own work is on the stage, so that an experiment should run on it."""
        return self.save() is not None

    def inherit_work(self, previous: Self) -> None:
        """Copy from the simulation that an experiment has replaced any work that a setting can select again."""

    def restart(self) -> None:
        """Restart the run."""
        self.steps, self.partway, self.finishing = 0, 0.0, False
        self.halted = None if self.has_step() else IDLE
        self.reset()

    @classmethod
    def has_step(cls) -> bool:
        """Return whether the model changes with time."""
        return cls.step is not Simulation.step

    @classmethod
    def has_command(cls, name: str) -> bool:
        """Return whether the model has a method `name` that is marked `@command`."""
        return bool(getattr(getattr(cls, name, None), "is_command", False))

    @classmethod
    def get_dependent_defaults(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Return defaults that are computed from `settings`. Each follows them until the reader changes it."""
        return {}
