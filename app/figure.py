"""A figure: a simulation, what is drawn of it, which controls show, and the text."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import ModuleType
from typing import Any, get_args, get_origin

import panel as pn
import param
from bokeh.plotting import figure as BokehPlot
from PIL import ImageColor

from sims import Simulation
from sims.editing.controls import check_settings, is_adjustable
from sims.settings import get_settings

from . import plots, theme
from .controls import Button, Control, button_control, setting_control
from .exercise import Exercise
from .hints import Hint
from .media import PHOTO_CREDITS, SAMPLE_PHOTOS, PictureInput
from .plot_layout import Cell, Layout, arrange_cells, compute_narrow_aspect, describe_unsupported_component
from .plots import When
from .prose import Prose
from .scene import Scene

# The host renders a Figure, so `Figure.panel` is the one dependency on a higher layer.
lazy from .host import LiveFigure


@dataclass(frozen=True)
class Readout:
    """One of the simulation's readouts, on show. `digits` counts significant digits; whole numbers keep all theirs."""

    name: str
    label: str
    unit: str = ""
    digits: int = 3
    when: When = field(default_factory=dict)
    #: The colour of a dot by its label.
    colour: str = ""
    #: In a `key`, the lines to reserve for text that has line breaks. On a narrow screen it takes one full row.
    lines: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= 17:
            raise ValueError(
                f"digits counts significant digits, from 1 to 17; the readout {self.name} has {self.digits}"
            )

    @property
    def css_colour(self) -> str:
        """`colour` as CSS that follows the theme."""
        return theme.to_css(self.colour)


@dataclass(frozen=True)
class Card:
    """Facts beside the stage, or under it on a narrow screen. `title` and `note` name readouts.

    It shows while its title is not empty, and leaves out the facts that are.
    """

    title: str
    facts: Sequence[Readout] = ()
    note: str = ""
    #: The settings that its close button applies. Without any, it has no button.
    close: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Poster:
    """The moment that `livefig snapshot` takes a picture of."""

    steps: int = 60
    settings: dict[str, Any] = field(default_factory=dict)
    #: What the gallery's card plays, in 2.4 s, while the reader points at it: a range of steps, or the name of a
    #: slider to sweep. By default it is the first 144 steps or, if the model has no `step`, the first slider.
    preview: range | str | None = None


@dataclass(frozen=True)
class Stages:
    """Several stages in one slot: one for each option of a setting. Each loads when it is first shown."""

    setting: str
    choices: dict[Any, Scene | Prose | BokehPlot | Layout]


@dataclass
class Figure:
    """Binds a simulation's layers to a stage and charts, and its settings to widgets."""

    model: type[Simulation]
    #: The picture that takes the pointer. It may be a row, column or grid of plots from `bokeh.layouts`.
    stage: Scene | Prose | BokehPlot | Layout | Stages
    title: str
    #: One line for the gallery and the top of the page.
    summary: str = ""
    #: One line that says what to try.
    hint: str | Hint = ""
    #: What a screen reader says of the stage.
    description: str = ""
    #: The stage's width over its height. On a narrow screen it is made squarer.
    aspect: float = 16 / 10
    #: Never make it squarer. This suits a world with walls, which could not fill the extra height.
    keep_aspect: bool = False
    #: The aspect on a phone, for a picture that rearranges itself to use more height.
    narrow_aspect: float | None = None
    charts: Sequence[BokehPlot] = ()
    #: The settings and buttons in view; by default the first five settings. The other settings are folded away.
    controls: Sequence[str | Button] | None = None
    #: Buttons to fold away with them.
    more: Sequence[Button] = ()
    #: {setting or command: {another setting: the values at which its control shows}}
    when: dict[str, When] = field(default_factory=dict)
    #: {a ListSelector setting: a colour for each of its options}
    swatches: dict[str, Sequence[str]] = field(default_factory=dict)
    readouts: Sequence[Readout] = ()
    #: Readouts in a row under the stage, which say what its colours stand for. One with no label is a sentence.
    key: Sequence[Readout] = ()
    #: The names of readouts to show in the stage's corner: the first large, and any others small under it.
    headline: Sequence[str] = ()
    card: Card | None = None
    #: Markdown, with $equations$. A link such as [Try this](?gravity=2) applies those settings.
    text: str = ""
    #: The modules whose source the page shows; by default the model's own.
    source: Sequence[ModuleType] = ()
    poster: Poster = field(default_factory=Poster)
    #: pip requirements that the model imports in the browser, besides NumPy and param. No other figure loads them.
    packages: Sequence[str] = ()
    #: Text files of credits or licences for its pictures and data. They go in the site's licences/ directory.
    notices: Sequence[Path] = ()
    #: Layers that no mark draws, on purpose: the page API still has them. The build refuses any other.
    undrawn: Sequence[str] = ()
    #: Letters, digits and arrows to hold down, as {KeyboardEvent.code: action}: {"KeyW": "up", "ArrowUp": "up"}.
    #: `Simulation.keys` gets the actions.
    keys: dict[str, str] = field(default_factory=dict)
    #: A sentence that says what those keys do, for whoever reaches the stage by keyboard.
    keys_help: str = ""
    #: {a line: the settings at which it replaces `hint`}. The first that applies is shown.
    hints: dict[str | Hint, When] = field(default_factory=dict)
    #: True, or the settings at which the figure is for drawing: a finger's "stroke" then draws at once, in any
    #: direction, and a button on the stage gives swipes back to the page.
    drawing: bool | When = False
    #: {setting: the readout to show under its control}, such as how typed text was parsed.
    notes: dict[str, str] = field(default_factory=dict)
    #: Settings that advance with the run, such as a date. Focusing the control of one pauses the figure.
    pause_on: Sequence[str] = ()
    #: Changes to `source` for the reader to try. They make the page's "Change the code" section.
    exercises: Sequence[Exercise] = ()
    #: The terms under which the gallery's index lists it, such as "Fourier series".
    subjects: Sequence[str] = ()
    #: Keys that call a command with arguments while the stage has the focus: {"1": ("enter", 1), "delete": ("erase",)}.
    #: They are written as in `Button.key`, and need no button.
    shortcuts: dict[str, tuple[Any, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.model, type) and issubclass(self.model, Simulation)):
            raise TypeError("a Figure takes a subclass of sims.Simulation: the class itself, with no brackets after it")
        self.settings = get_settings(self.model)
        self._check_types()
        check_settings(self.model)
        self._check_preview()
        self._check_stages()
        self._check_keys()
        adjustable = [name for name, item in self.settings.items() if is_adjustable(item)]
        visible = [name for name in adjustable if name != "seed"][:5] if self.controls is None else self.controls
        visible = [item for item in visible if not getattr(self.settings.get(str(item)), "constant", False)]
        self.visible_controls = [self._create_control(item) for item in visible]
        remaining = [name for name in adjustable if name not in visible]
        self.folded_controls = [*map(self._create_control, remaining), *map(self._create_control, self.more)]
        self._check_conditions()
        if any(path in SAMPLE_PHOTOS.values() for path in self.files) and PHOTO_CREDITS not in self.notices:
            self.notices = [*self.notices, PHOTO_CREDITS]
        self.source = self.source or [sys.modules[self.model.__module__]]
        self._check_exercises()
        for plot in self.plots:
            plots.finalize_plot(plot, is_stage=plot not in self.charts)
        if plot_count := max((len(self.get_cells(slot)) for slot in self.stages), default=0):
            self.narrow_aspect = self.narrow_aspect or compute_narrow_aspect(plot_count)

    @property
    def model_spec(self) -> str:
        """The name by which a player finds the model."""
        return f"{self.model.__module__}:{self.model.__qualname__}"

    @property
    def stages(self) -> dict[str, Scene | Prose | BokehPlot | Layout]:
        """Every stage, by the name of its slot."""
        if isinstance(self.stage, Stages):
            return {f"stage-{index}": stage for index, stage in enumerate(self.stage.choices.values())}
        return {"stage": self.stage}

    @property
    def scenes(self) -> list[Scene]:
        """The 3-D stages."""
        return [stage for stage in self.stages.values() if isinstance(stage, Scene)]

    @property
    def plots(self) -> list[BokehPlot]:
        """Every Bokeh plot, stages first."""
        return [*self._get_stage_plots().values(), *self.charts]

    @property
    def layers(self) -> set[str]:
        """The layers that some mark draws."""
        layer_names = {
            name for stage in self.stages.values() if isinstance(stage, Scene | Prose) for name in stage.layers
        }
        return layer_names.union(*map(plots.get_layer_names, self.plots))

    @property
    def files(self) -> list[Path]:
        """The files that the page loads, such as textures and sample pictures."""
        inputs = [item for item in (*(self.controls or ()), *self.more) if isinstance(item, PictureInput)]
        sample_paths = [Path(path) for item in inputs for path in item.samples.values()]
        return [*(path for scene in self.scenes for path in scene.files), *sample_paths]

    @property
    def media_options(self) -> dict[str, dict[str, Any]]:
        """The options of each picture or sound control, by command."""
        controls = self.visible_controls + self.folded_controls
        return {item.name: item.details["media"] for item in controls if "media" in item.details}

    @property
    def has_dark_stage(self) -> bool:
        """Whether the stage's overlays need the dark theme's colours even on a light page."""
        if isinstance(self.stage, BokehPlot | Layout):
            return all(map(plots.is_night_plot, self._get_stage_plots().values()))
        return isinstance(self.stage, Scene) and max(ImageColor.getrgb(self.stage.background)) < 96

    @property
    def has_arrow_shortcut(self) -> bool:
        """Whether a button, `keys` or `shortcuts` has an arrow key, which then moves the crosshair only with Alt."""
        shortcuts = [item.details.get("key") or "" for item in self.visible_controls + self.folded_controls]
        return any("arrow" in key.lower() for key in (*shortcuts, *self.keys, *self.shortcuts))

    @property
    def has_prose_stage(self) -> bool:
        """Whether a stage is of text, which needs more height as it gets narrower."""
        return any(isinstance(stage, Prose) for stage in self.stages.values())

    @property
    def needs_undo_button(self) -> bool:
        """Whether the model saves a reader's work, but has no `undo` command for the dashboard to show."""
        return self.model.save is not Simulation.save and not self.model.has_command("undo")

    @property
    def has_timeline(self) -> bool:
        """Whether the run can be scrubbed."""
        return self.model.last_step is not Simulation.last_step

    def panel(self, settings: dict[str, Any] | None = None, **options: Any) -> LiveFigure:
        """Return a Panel component that runs the figure in this process, from these settings. Each has its own state.

        The options are `paused`, `controls` (the names of those to show), `theme`, and Panel's own, such as `width`.
        """
        return LiveFigure(self, settings, **options)

    def servable(self, title: str | None = None, **options: Any) -> LiveFigure:
        """Show the figure under `panel serve`."""
        return self.panel().servable(title or self.title, **options)

    def show(self, **options: Any) -> Any:
        """Start a server for the figure, and open it in a browser. The options go to `panel.serve`."""
        return pn.serve(lambda: self.panel(), **{"title": self.title, "address": "localhost"} | options)

    def __panel__(self) -> LiveFigure:
        return self.panel()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        return self.panel()._repr_mimebundle_(include, exclude)

    def get_cells(self, slot: str) -> dict[str, Cell]:
        """Return the cells of the stage in `slot`, by the names of their own slots. Only a layout has any."""
        stage = self.stages[slot]
        cells = arrange_cells(stage) if isinstance(stage, Layout) else []
        return {f"{slot}-plot-{index}": cell for index, cell in enumerate(cells)}

    def _get_stage_plots(self) -> dict[str, BokehPlot]:
        single_plots = {slot: stage for slot, stage in self.stages.items() if isinstance(stage, BokehPlot)}
        return single_plots | {name: cell.plot for slot in self.stages for name, cell in self.get_cells(slot).items()}

    def get_components(self) -> dict[str, Any]:
        """Return the Panel widgets and Bokeh plots by the name of the slot that each goes in."""
        charts = {f"chart-{index}": chart for index, chart in enumerate(self.charts)}
        return (
            self._get_stage_plots()
            | charts
            | {f"control-{item.name}": item.widget for item in self.visible_controls + self.folded_controls}
        )

    def to_spec(self) -> dict[str, Any]:
        """Describe the stages, controls and settings to the page, as JSON values."""
        controls = [
            {"name": item.name, "kind": item.kind, "label": item.label, "unit": item.unit, **item.details}
            for item in self.visible_controls + self.folded_controls
        ]
        stages = [
            (stage.to_spec() if isinstance(stage, Scene | Prose) else {"kind": "plot"})
            | {"slot": slot}
            | ({"cells": [*self.get_cells(slot)]} if isinstance(stage, Layout) else {})
            for slot, stage in self.stages.items()
        ]
        stage = stages[0]
        if isinstance(self.stage, Stages):
            stage = {
                "kind": "several",
                "setting": self.stage.setting,
                "values": [*self.stage.choices],
                "stages": stages,
            }
        devices = sorted({options["device"] for options in self.media_options.values()} - {None})
        return {
            **({"media": {"devices": devices}} if self.media_options else {}),
            "stage": stage,
            "controls": controls,
            "keys": self.keys,
            **({"shortcuts": self.shortcuts} if self.shortcuts else {}),
            "settings": {name: setting.default for name, setting in self.settings.items()},
        }

    def _create_control(self, item: str | Button) -> Control:
        if isinstance(item, Button):
            return button_control(self.model, item)
        if item not in self.settings:
            raise ValueError(f"controls names {item!r}, but the settings are {', '.join(self.settings)}")
        control = setting_control(self.settings[item], self.swatches.get(item, ()))
        if item in self.pause_on:
            control.details["pauses"] = True
        return control

    def _check_types(self) -> None:
        for item in (item for item in fields(self) if Sequence in map(get_origin, [item.type, *get_args(item.type)])):
            if isinstance(getattr(self, item.name), str | Path | ModuleType | BokehPlot | Button | Readout | Exercise):
                raise TypeError(f"{item.name} takes a list, even of one: {item.name}=[...]")
        if not all(isinstance(item, Readout) for item in (*self.readouts, *self.key)):
            raise TypeError('give each readout a label: Readout("name", "Label")')
        if not isinstance(self.drawing, bool | dict):
            raise TypeError(f'drawing takes True, or settings such as {{"tool": ["pen"]}}; got {self.drawing!r}')
        if not (isinstance(self.aspect, int | float) and self.aspect > 0):
            raise TypeError(f"aspect is one number, the width over the height, such as 4 / 3; got {self.aspect!r}")

    def _check_exercises(self) -> None:
        for exercise in self.exercises:
            if not isinstance(exercise, Exercise):
                raise TypeError(f"exercises takes a list of Exercise(...); got a {type(exercise).__name__}")
            if exercise.module and exercise.module not in self.source:
                name = exercise.module.__name__
                raise ValueError(f"the exercise {exercise.title!r} changes {name}, which is not in source")

    def _check_preview(self) -> None:
        preview = self.poster.preview
        sliders = [name for name, item in self.settings.items() if isinstance(item, param.Number) and not item.constant]
        is_steps = isinstance(preview, range) and 0 <= preview.start < preview.stop and preview.step > 0
        if not (preview is None or is_steps or preview in sliders):
            raise ValueError(f"Poster.preview is a rising range of steps or one of {sliders}; got {preview!r}")

    def _check_stages(self) -> None:
        for stage in self.stages.values():
            if not isinstance(stage, Scene | Prose | BokehPlot | Layout):
                raise TypeError(describe_unsupported_component(stage))
        for chart in (chart for chart in self.charts if not isinstance(chart, BokehPlot)):
            raise TypeError(
                f"charts takes a list of single plots, each made with Plot(...); got a {type(chart).__name__}"
            )
        if len(set(self.plots)) < len(self.plots):
            raise ValueError("a Plot can be used only once: make another for each chart")
        paths_by_name = {path.name: path for path in self.files}
        for path in self.files:
            if path != paths_by_name[path.name]:
                raise ValueError(f"{path} and {paths_by_name[path.name]} have the same name: rename one")
        if isinstance(self.stage, Stages):
            options = getattr(self.settings.get(self.stage.setting), "objects", ())
            if set(options) != self.stage.choices.keys():
                raise ValueError(f"Stages needs a Selector named {self.stage.setting!r}, and a stage for each option")

    def _check_keys(self) -> None:
        for code in self.keys:
            if not re.fullmatch("Key[A-Z]|Digit[1-9]|Arrow(Up|Down|Left|Right)", code):
                valid_codes = '"KeyA" to "KeyZ", "Digit1" to "Digit9", or an arrow such as "ArrowUp"'
                raise ValueError(f"keys names {code!r}; use {valid_codes}")
        for key, call in self.shortcuts.items():
            if not (isinstance(call, tuple) and call and self.model.has_command(str(call[0]))):
                raise ValueError(f"shortcuts[{key!r}] must be a tuple of a @command's name and arguments; got {call!r}")

    def _check_conditions(self) -> None:
        for name in self.when.keys() - {item.name for item in self.visible_controls + self.folded_controls}:
            raise ValueError(f"when names {name!r}, which has no control")
        for option in ("notes", "pause_on"):
            for name in set(getattr(self, option)) - self.settings.keys():
                raise ValueError(f"{option} names {name!r}, but the settings are {', '.join(self.settings)}")
        conditions: list[Any] = [*self.when.values(), *(item.when for item in (*self.readouts, *self.key))]
        conditions += self.hints.values()
        if not isinstance(self.drawing, bool):
            conditions.append(self.drawing)
        if self.card:
            conditions += [dict.fromkeys(self.card.close, ()), *(item.when for item in self.card.facts)]
        conditions += [condition for scene in self.scenes for condition in scene.conditions]
        conditions += [condition for plot in self.plots for condition in plots.get_conditions(plot)]
        for name, values in (pair for condition in conditions for pair in condition.items()):
            if name not in {*self.settings, "paused"}:
                raise ValueError(f"when depends on {name!r}, but the settings are {', '.join(self.settings)}")
            if not isinstance(values, list | tuple):
                raise ValueError(f"when takes a list of values, as in {{{name!r}: [{values!r}]}}")
            options = getattr(self.settings.get(name), "objects", values)
            for value in (value for value in values if value not in options):
                raise ValueError(f"when requires {name} to be {value!r}, but its options are {list(options)}")
