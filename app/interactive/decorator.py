"""The `interact` decorator: the model from `sims.interact`, with a dashboard that suits what the function returns."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from sims.interact import Curve, InteractiveFunction, Point
from sims.interact.model import compute_result, get_input_layer_name, get_stage_inputs

from .stages import STAGE_OPTIONS, create_stage
lazy from ..figure import Figure, Readout
lazy from ..host import LiveFigure
lazy from ..support.strings import create_string_table


class FunctionFigure(InteractiveFunction):
    """A function that can still be called, and that shows as a figure under Panel and in a notebook."""

    def __init__(self, function: Callable[..., Any], keywords: dict[str, Any]) -> None:
        super().__init__(function, keywords)
        valid_names = {*STAGE_OPTIONS, *(item.name for item in fields(Figure))} - {"model", "stage"}
        for name in sorted(self.options.keys() - valid_names):
            arguments = ", ".join(inspect.signature(self.definition).parameters) or "none"
            raise TypeError(
                f"{name} is neither an argument of {self.definition.__name__} ({arguments}) nor an option of a figure"
            )
        if self.options.get("plot") is not None:
            for name in sorted(self.options.keys() & STAGE_OPTIONS - {"plot"}):
                raise TypeError(f"{name} applies only to the default plot. With plot=, set it on that plot")

    @functools.cached_property
    def figure(self) -> Figure:
        """The dashboard. Creating it calls the function once, with its defaults."""
        result, inputs = compute_result(self.model()), get_stage_inputs(self.model)
        stage_options = {name: value for name, value in self.options.items() if name in STAGE_OPTIONS}
        summary, _, text = (inspect.getdoc(self.definition) or "").partition("\n\n")
        title = self.definition.__name__.strip("_").replace("_", " ")
        readout_names = ["t"] * self.model.has_step() + [name for name in result.readouts if name != "message"]
        options: dict[str, Any] = {
            "title": title[:1].upper() + title[1:],
            "summary": " ".join(summary.split()),
            "text": text,
            "hint": _create_hint(inputs),
            "readouts": [Readout(name, name.replace("_", " ")) for name in dict.fromkeys(readout_names)],
            "drawing": any(isinstance(item, Curve) for item in inputs.values()),
        }
        options |= {name: value for name, value in self.options.items() if name not in STAGE_OPTIONS}
        layers = {get_input_layer_name(name): item for name, item in inputs.items()}
        return Figure(self.model, create_stage(self.model, result, layers, **stage_options), **options)

    def panel(self, settings: dict[str, Any] | None = None, **options: Any) -> LiveFigure:
        """As `Figure.panel`."""
        return self.figure.panel(settings, **options)

    def servable(self, title: str | None = None, **options: Any) -> LiveFigure:
        """As `Figure.servable`."""
        return self.figure.servable(title, **options)

    def show(self, **options: Any) -> Any:
        """As `Figure.show`."""
        return self.figure.show(**options)

    def __panel__(self) -> LiveFigure:
        return self.panel()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        return self.figure._repr_mimebundle_(include, exclude)


def _create_hint(inputs: dict[str, Any]) -> str:
    point_count = sum(isinstance(item, Point) for item in inputs.values())
    keys = ["hint_draw"] * (point_count < len(inputs))
    keys += ["hint_drag_point" if point_count == 1 else "hint_drag_points"] * bool(point_count)
    # A site translates these sentences when it renders the figure.
    return " ".join(map(create_string_table().translate, keys))


def interact(function: Callable[..., Any] | None = None, /, **keywords: Any) -> Any:
    """Make a figure of a function that returns columns or a 2-D array.

    A keyword that names an argument declares its control. Any other is an option of the stage or of `Figure`.
    """
    return FunctionFigure(function, keywords) if function else functools.partial(interact, **keywords)
