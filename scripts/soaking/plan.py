"""Generates seeded random input for a figure, as lists of actions in JSON."""

import datetime
import itertools
import math
from collections.abc import Iterator
from random import Random
from typing import Any

import param

from livefig import Figure
from sims.defaults import Defaults

#: [name, argument]. `SimulatedSession` and session.js each handle every name.
Action = list[Any]

LAP_COUNT = 10
ROUNDS_PER_LAP = 10
STAGE_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "Escape", ",", ".", "+", "-", "0"]


def generate_laps(figure: Figure, defaults: dict[str, Any], steps: int, seed: int) -> Iterator[list[Action]]:
    """Yield the laps. Each round ends in a reset, and each lap at the starting settings, where memory is comparable."""
    rng = Random(seed)
    defaults_in_use = {name: setting.default for name, setting in figure.settings.items()} | Defaults(
        figure.model, defaults
    ).overrides
    start = {name: _to_json(value) for name, value in defaults_in_use.items()}
    # Memory that has been needed once is kept, so the costliest values come first and the second half shows a leak.
    extremes = [{name: _to_json(end)} for name, setting in figure.settings.items() for end in _get_extremes(setting)]
    rng.shuffle(extremes)
    early_lap_count = LAP_COUNT // 2
    stride = math.ceil(steps / (2 * LAP_COUNT * ROUNDS_PER_LAP))
    totals = itertools.count(stride, stride)
    # A run that waits for the reader, or has no points, takes no step. One of these choices gives it some to take.
    choices = [
        {name: option}
        for name, setting in figure.settings.items()
        if type(setting) is param.Selector
        for option in setting.objects
    ]
    for lap in range(LAP_COUNT):
        actions: list[Action] = []
        for extreme in extremes[lap::early_lap_count] if lap < early_lap_count else []:
            actions += [
                ["set_settings", extreme],
                ["step", None],
                ["set_settings", {name: start[name] for name in extreme}],
            ]
        for round_number in range(1, ROUNDS_PER_LAP + 1):
            actions += _generate_round(figure, start, totals, rng)
            if round_number == ROUNDS_PER_LAP:
                actions += [
                    ["set_settings", start],
                    ["catch_up", [2 * ROUNDS_PER_LAP * stride * (lap + 1), [start, *choices]]],
                ]
                # What undo keeps is bounded, but would still be growing at the end.
                actions += [["run_command", ["undo"]]] * (2 * ROUNDS_PER_LAP * hasattr(figure.model, "undo"))
            if round_number % 5 == 0:
                actions.append(["set_settings", start])
            actions.append(["reset", None])
        yield actions


def _generate_round(figure: Figure, start: dict[str, Any], totals: Iterator[int], rng: Random) -> list[Action]:
    in_view = [control.name for control in figure.visible_controls if control.name in start]
    actions: list[Action] = [["perform_gesture", generate_gesture(rng)], ["step_until", None], ["step_until", None]]
    for name in (rng.choice(in_view or list(start)), rng.choice(list(start))):
        actions.append(["set_settings", {name: _to_json(generate_value(figure.settings[name], start[name], rng))}])
    actions.append(["press_keys", rng.choices(STAGE_KEYS, k=3)])
    controls = figure.visible_controls + figure.folded_controls
    # A picture or a sound is binary, and so cannot be the argument of a planned command.
    if buttons := [control for control in controls if control.kind == "button" and "media" not in control.details]:
        button = rng.choice(buttons)
        actions.append(["run_command", [button.name, *[_generate_csv(rng)] * button.details["upload"]]])
    if figure.keys:
        actions.append(["hold_keys", rng.choices(list(figure.keys), k=2)])
    if figure.has_timeline:
        actions.append(["seek", rng.random()])
    if rng.random() < 0.1:
        actions.append(["play", 5])
    rng.shuffle(actions)
    return [[name, next(totals) if name == "step_until" else argument] for name, argument in actions]


def generate_gesture(rng: Random) -> dict[str, Any]:
    """Return a click or a drag, in fractions of the stage. It starts at the first of "tries" that hits an object."""
    return {
        "tries": [[rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9)] for _ in range(rng.choice([1, 4]))],
        "moves": [[rng.gauss(0, 0.12), rng.gauss(0, 0.12)] for _ in range(rng.choice([0, 2, 3]))],
        "shift": rng.random() < 0.15,
        "device": rng.choice(["mouse", "touch"]),
        "ending": "cancel" if rng.random() < 0.1 else "up",
    }


def generate_value(setting: Any, default: Any, rng: Random) -> Any:
    """Return a random value for `setting`. A count stays under about twice `default`, to bound a step's cost."""
    if isinstance(setting, param.Boolean):
        return not default
    if isinstance(setting, param.ListSelector):
        return [option for option in setting.objects if rng.random() < 0.5]
    if isinstance(setting, param.Selector):
        return rng.choice([choice for choice in setting.objects if type(choice) is not int or choice <= default])
    if isinstance(setting, param.String):
        index = rng.randint(0, len(default))
        return (
            default[:index]
            + rng.choice(["", "1", "2", " ", "x", " so good", "-"])
            + default[index + rng.randint(0, 1) :]
        )
    low, high = setting.get_soft_bounds()
    if isinstance(setting, param.CalendarDate):
        return low + datetime.timedelta(rng.randint(0, (high - low).days))
    if isinstance(setting, param.Integer):
        return rng.randint(low, min(high, max(low, 2 * default) + 4))
    return rng.uniform(low, high)


def _get_extremes(setting: Any) -> list[Any]:
    if isinstance(setting, param.Selector):
        return [option for option in setting.objects if type(option) is int]
    return list(setting.bounds or ()) if isinstance(setting, param.Number) else []


def _to_json(value: Any) -> Any:
    return str(value) if isinstance(value, datetime.date) else value


def _generate_csv(rng: Random) -> str:
    rows = (
        f"{rng.gauss(0, 5):.3f},{rng.random():.4f},{rng.choice(['spam', 'ham'])},win a prize at {row}"
        for row in range(rng.randint(2, 200))
    )
    return "\n".join(["x,y,label,text", *rows])
