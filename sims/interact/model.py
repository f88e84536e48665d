"""The `Simulation` behind a function."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation
from sims.toolkit.memo import LastValueCache

from .inputs import InputInteraction, StageInput
from .results import Result, convert_result


def get_input_layer_name(argument_name: str) -> str:
    return f"input_{argument_name}"


class FunctionModel(Simulation):
    """Calls a function whenever one of its arguments changes.

    A setting may have any public name, so the members of this class are private.
    """

    _function: ClassVar[Callable[..., Any]]
    #: {argument: (its setting, the value for each option of a menu)}
    _controls: ClassVar[dict[str, tuple[str, dict[Any, Any] | None]]]
    _fixed_arguments: ClassVar[dict[str, Any]]
    _inputs: ClassVar[dict[str, StageInput]]
    _has_custom_plot: ClassVar[bool]

    def setup(self) -> None:
        self._interaction = InputInteraction(self._inputs)
        self._result_cache: LastValueCache[Result] = LastValueCache()

    def changed(self, names: set[str]) -> None:
        # The player reverts the settings if the function raises ValueError.
        compute_result(self)

    def frame(self) -> Frame:
        return compute_result(self).frame | self._build_input_layers()

    def readouts(self) -> Readouts:
        return compute_result(self).readouts

    def export_tables(self) -> Frame:
        return compute_result(self).export_tables() | self._build_input_layers()

    def _get_scalar_arguments(self) -> dict[str, Any]:
        """Return the arguments that come from settings or the clock, with a menu's by its label."""
        return {name: getattr(self, setting_name) for name, (setting_name, _) in self._controls.items()}

    def _call_function(self, scalar_arguments: dict[str, Any]) -> Result:
        arguments = self._fixed_arguments | scalar_arguments
        arguments |= {name: menu[arguments[name]] for name, (_, menu) in self._controls.items() if menu}
        arguments |= {name: value.copy() for name, value in self._interaction.values.items()}
        return convert_result(type(self)._function(**arguments), self._has_custom_plot)

    def _build_input_layers(self) -> Frame:
        return {
            get_input_layer_name(name): {"x": np.atleast_1d(x), "y": np.atleast_1d(y)}
            for name, (x, y) in self._interaction.values.items()
        }


def compute_result(model: FunctionModel) -> Result:
    """Return the function's result for the model's present state."""
    arguments = model._get_scalar_arguments()
    return model._result_cache.get((arguments, model._interaction.revision), model._call_function, arguments)


def get_stage_inputs(model: type[FunctionModel]) -> dict[str, StageInput]:
    return model._inputs


class InputMixin(FunctionModel):
    """For a function that takes a Point or a Curve."""

    def pointer(self, event: Pointer) -> Grip:
        grip = self._interaction.handle_event(event)
        try:
            compute_result(self)
        except ValueError:
            self._interaction.cancel_drag()
            raise
        return grip

    def save(self) -> Any:
        values = self._interaction.values
        edited = {name: item for name, item in self._inputs.items() if not np.array_equal(values[name], item.initial)}
        return {name: item.format_value(values[name]) for name, item in edited.items()} or None

    def restore(self, saved: Any) -> None:
        for name, value in saved.items():
            self._interaction.set_value(name, self._inputs[name].parse_value(name, value))
        compute_result(self)


class AnimationMixin(FunctionModel):
    """For a function that takes the time `t`. It plays in a loop."""

    _start_time: ClassVar[float]
    _end_time: ClassVar[float]
    _step_count: ClassVar[int]

    def step(self) -> None:
        if self.steps >= self._step_count:
            # The player adds one.
            self.steps = -1

    def last_step(self) -> int:
        return self._step_count

    def seek(self, step: int) -> None:
        """The function has no state apart from the time."""

    def readouts(self) -> Readouts:
        return {"t": self._get_time()} | super().readouts()

    def _get_time(self) -> float:
        return self._start_time + (self._end_time - self._start_time) * self.steps / self._step_count

    def _get_scalar_arguments(self) -> dict[str, Any]:
        return super()._get_scalar_arguments() | {"t": self._get_time()}
