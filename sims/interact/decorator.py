"""Builds a model from a function and a declaration of each of its arguments."""

import functools
import inspect
import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import param

from sims.setting_group import SettingGroupMetaclass
from sims.settings import RESERVED_NAMES
from sims.simulation import Simulation

from .inputs import StageInput
from .model import AnimationMixin, FunctionModel, InputMixin
from .settings import NO_DEFAULT, create_control, fixed

DEFAULT_TIME_RANGE = (0, 10)


class InteractiveFunction:
    """A function, which can still be called, and its `model`. Keywords that name no argument are kept in `options`."""

    def __init__(self, function: Callable[..., Any], keywords: dict[str, Any]) -> None:
        #: The Python function, if `function` is compiled.
        self.definition = getattr(function, "py_func", function)
        functools.update_wrapper(self, self.definition, updated=())
        self.function = function
        parameters = inspect.signature(self.definition).parameters
        self.options = {name: value for name, value in keywords.items() if name not in parameters}
        self.model = self._create_model(list(parameters.values()), keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def _create_model(self, parameters: list[inspect.Parameter], keywords: dict[str, Any]) -> type[FunctionModel]:
        controls: dict[str, Any] = {}
        fixed_arguments, inputs = {}, {}
        members: dict[str, Any] = {"seed": param.Integer(precedence=-1)}
        for parameter in parameters:
            name, default = parameter.name, parameter.default
            declaration = keywords.get(name, default)
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            if parameter.kind is parameter.POSITIONAL_ONLY:
                raise TypeError(f"{name} is positional-only, and interact passes arguments by name")
            if isinstance(declaration, fixed):
                fixed_arguments[name] = declaration.value
            elif isinstance(declaration, StageInput):
                inputs[name] = declaration
            elif name == "t" and not isinstance(declaration, param.Parameter):
                members |= _declare_animation(keywords.get(name, DEFAULT_TIME_RANGE))
            elif name == "seed" and name not in keywords:
                members[name], controls[name] = param.Integer(default if type(default) is int else 0), (name, None)
            elif declaration is NO_DEFAULT:
                raise TypeError(f"{name} needs a default or a range, as in @interact({name}=(0.0, 1.0))")
            elif name in keywords or isinstance(default, str | Real):
                is_reserved = name != "seed" and (name in RESERVED_NAMES or name[0] == "_" or hasattr(Simulation, name))
                setting_name = f"{name.lstrip('_')}_" if is_reserved else name
                members[setting_name], menu = create_control(name, declaration, default)
                controls[name] = setting_name, menu
        members |= {"_function": self.function, "_controls": controls, "_fixed_arguments": fixed_arguments}
        members |= {"_inputs": inputs, "_has_custom_plot": self.options.get("plot") is not None}
        members |= {"__module__": self.definition.__module__, "__qualname__": f"{self.definition.__name__}.model"}
        mixins = [InputMixin] * bool(inputs) + [AnimationMixin] * ("_step_count" in members)
        return SettingGroupMetaclass(self.definition.__name__, (*mixins, FunctionModel), members)


def _declare_animation(time_range: Any) -> dict[str, Any]:
    """`time_range` is (start, end) in seconds, or (start, end, step) with that much time in each step."""
    is_numeric = (
        isinstance(time_range, tuple)
        and len(time_range) in (2, 3)
        and all(isinstance(item, Real) for item in time_range)
    )
    start, end, step = (*time_range, 1 / Simulation.steps_per_second)[:3] if is_numeric else (0, 0, 0)
    if not (0 < step <= end - start < math.inf):
        raise ValueError(f"t takes (start, end) or (start, end, step), with start < end; got {time_range!r:.60}")
    return {"_start_time": start, "_end_time": end, "_step_count": round((end - start) / step)}


def interact(function: Callable[..., Any] | None = None, /, **keywords: Any) -> Any:
    """As `livefig.interact`, but with no dashboard."""
    return InteractiveFunction(function, keywords) if function else functools.partial(interact, **keywords)
