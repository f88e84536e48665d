"""Runs a model on the host as a reader might, so that its compiled functions see the types of their arguments."""

import contextlib
import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import param

from sims.runtime.player import Player

from . import diagnostics, synthetic_media
from .deadline import ActionTimeout, RunningTime
from .functions import find_failed_dispatcher

#: No further action begins once the model has run for this long, apart from compiling.
TRACE_BUDGET_S = 20.0
STEP_COUNT = 2
MAX_GESTURE_POSITIONS = 4


def trace_model(model: str, running_time: RunningTime) -> None:
    """Raise a BuildError for a function that Numba cannot compile. The dry run in the browser reports other errors."""
    player = Player.load(model)
    for index, actions in enumerate(_generate_scenarios(player)):
        try:
            for action in (*actions, partial(player.step, STEP_COUNT), player.build_report):
                running_time.start_action(is_optional=index > 0)
                action()
        except ActionTimeout:
            pass
        except Exception as error:
            if function := getattr(find_failed_dispatcher(error), "py_func", None):
                raise diagnostics.explain_compile_error(function, error) from None
        running_time.start_action(is_optional=False)
        if running_time.total_s > TRACE_BUDGET_S or not hasattr(player, "history"):
            break


def _generate_scenarios(player: Player) -> Iterator[list[Any]]:
    """Yield lists of actions: the defaults, a gesture, each command that needs no argument or takes a picture or a
    sound, and each option.
    """
    reopen = partial(player.open, {})
    yield [reopen]
    for x, y in _find_positions(player):
        kinds = "hover", "down", "move", "up", "click"
        events = [{"kind": kind, "x": x + 0.01 * (index > 1), "y": y} for index, kind in enumerate(kinds)]
        yield [action for item in events for action in (partial(player.handle_pointer, item), partial(player.step, 1))]
    if player.sim.last_step() is not None:
        yield [partial(player.seek, 1), player.settle]
    for name, method in inspect.getmembers(player.model, inspect.isfunction):
        parameters = list(inspect.signature(method).parameters.values())[1:]
        if player.model.has_command(name) and all(item.default is not item.empty for item in parameters):
            yield [partial(player.run_command, [name])]
    for name, method in inspect.getmembers(player.model, inspect.isfunction):
        if player.model.has_command(name):
            for requests in synthetic_media.generate_requests(name, method):
                yield [reopen, *(partial(player.handle_request, request) for request in requests)]
    changes = [{name: value} for name, setting in player.declarations.items() for value in _get_options(setting)]
    for change in changes:
        yield [reopen, partial(player.set_settings, change)]


def _get_options(setting: Any) -> list[Any]:
    if isinstance(setting, param.Boolean):
        return [not setting.default]
    if isinstance(setting, param.ListSelector):
        return [list(setting.objects)]
    return (
        [option for option in setting.objects if option != setting.default]
        if isinstance(setting, param.Selector)
        else []
    )


def _find_positions(player: Player) -> list[tuple[float, float]]:
    """Return points that the frame draws, where a gesture is likely to take hold of something, and one other."""
    positions = []
    with contextlib.suppress(Exception):
        for layer in player.sim.frame().values():
            if {"x", "y"} <= layer.keys() and np.size(layer["x"]):
                positions.append((float(np.ravel(layer["x"])[0]), float(np.ravel(layer["y"])[0])))
    return [*positions[:MAX_GESTURE_POSITIONS], (0.5, 0.5)]
