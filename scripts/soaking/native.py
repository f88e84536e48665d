"""Runs a plan on the host, through the player, with the requests that a page would make."""

import gc
import json
import traceback
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from bokeh.plotting import figure as BokehPlot

from livefig import Figure
from livefig.figure import Stages
from livefig.plot_layout import arrange_cells
from livefig.prose import Prose
from livefig.scene import Scene
from sims.runtime import wire
from sims.runtime.player import Player

from .heap_size import measure_live_bytes
from .plan import Action
from .result import PYTHON, SoakResult

#: The hit tolerance of a mouse, as a fraction of the stage.
REACH = 0.025


def run_soak(figure: Figure, defaults: dict[str, Any], laps: Iterable[list[Action]]) -> SoakResult:
    """A warning counts as an error. That includes those of overflow and NaN, which NumPy gives only on the host."""
    laps, result = list(laps), SoakResult()
    # What exists already, such as Panel, is then not measured.
    gc.freeze()
    try:
        with warnings.catch_warnings(action="error"):
            reader = SimulatedSession(figure, defaults)
            for lap in laps:
                reader.run_actions(lap)
                result.samples.append({PYTHON: round(measure_live_bytes() / 1e6, 2)})
                result.steps, result.resets = reader.step_count, reader.resets
    except Exception:
        result.errors.append(traceback.format_exc(-4))
    gc.unfreeze()
    return result


class SimulatedSession:
    """Sends a player the requests that a reader's page would."""

    def __init__(self, figure: Figure, defaults: dict[str, Any]) -> None:
        self.figure, self.player = figure, Player(figure.model)
        self.step_count = self.resets = 0
        self.send_call("open", {"defaults": defaults})

    def run_actions(self, actions: Iterable[Action]) -> None:
        for name, argument in actions:
            getattr(self, name)(argument)

    def send_call(self, name: str, argument: Any = None) -> Any:
        reply = self.player.handle_request(json.loads(json.dumps({"calls": [[name, argument]]})))
        wire.encode_reply(reply)
        return reply["results"][0].get("value")

    def step(self, _: None) -> None:
        self.send_call("step", 1)

    def step_until(self, total: int) -> None:
        """Step until `step_count` reaches `total`. A run that halts is reset, unless it has no step even then."""
        sim = self.player.sim
        while self.step_count < total:
            if sim.halted:
                self.send_call("reset")
            if sim.halted and sim.last_step():
                self.send_call("seek", 0)
            before = sim.steps
            self.send_call("step", total - self.step_count)
            if sim.steps <= before:
                return
            self.step_count += sim.steps - before

    def catch_up(self, argument: list[Any]) -> None:
        total, choices = argument
        for settings in choices:
            if self.step_count < total:
                self.set_settings(settings)
                self.step_until(total)

    def set_settings(self, settings: dict[str, Any]) -> None:
        self.send_call("set", settings)

    def reset(self, _: None) -> None:
        self.resets += 1
        self.send_call("reset")

    def run_command(self, call: list[Any]) -> None:
        self.send_call("command", call)

    def seek(self, fraction: float) -> None:
        self.send_call("seek", round(fraction * (self.player.sim.last_step() or 0)))

    def play(self, frames: int) -> None:
        self.send_call("glide" if self.player.sim.glides else "step", frames)
        self.send_call("settle")

    def press_keys(self, _: list[str]) -> None:
        """The page turns these into gestures and seeks, which the plan has anyway."""

    def hold_keys(self, codes: list[str]) -> None:
        self.send_call("keys", [self.figure.keys[code] for code in codes])
        self.send_call("step", 10)
        self.send_call("keys", [])

    def perform_gesture(self, gesture: dict[str, Any]) -> None:
        def send_event(kind: str, position: Any) -> Any:
            return self.send_call("pointer", self.create_event(*position) | {"kind": kind, "shift": gesture["shift"]})

        tries = gesture["tries"]
        position = np.array(
            next((position for position in tries if send_event("hover", position) in {"hold", "click"}), tries[0])
        )
        send_event("down", position)
        for move in gesture["moves"]:
            position += move
            send_event("move", position)
            self.send_call("step", 1)
        send_event(gesture["ending"], position)
        if gesture["ending"] == "up" and not gesture["moves"]:
            send_event("click", position)
        self.send_call("pointer", {"kind": "leave"})

    def create_event(self, x_fraction: float, y_fraction: float) -> dict[str, Any]:
        """Return an event's fields for a position on the stage, approximately, in the initial view."""
        stage, sim = self.figure.stage, self.player.sim
        if isinstance(stage, Stages):
            stage = stage.choices[getattr(sim, stage.setting)]
        if isinstance(stage, Prose):
            layer = stage.blocks[int(y_fraction * len(stage.blocks)) % len(stage.blocks)].layer
            rows = len(sim.frame().get(layer, {}).get("text", ()))
            return {"x": x_fraction, "y": 1 - y_fraction} | (
                {"layer": layer, "row": int(x_fraction * rows) % rows} if rows else {}
            )
        if isinstance(stage, Scene):
            camera = stage.cameras[-1]
            side = np.cross(np.subtract(camera.target, camera.position), (0, 1, 0))
            up = np.cross(side, np.subtract(camera.target, camera.position))
            offsets = np.array([x_fraction - 0.5, 0.5 - y_fraction]) * camera.frame
            x, y, z = camera.target + offsets @ [axis / (np.linalg.norm(axis) or 1) for axis in (side, up)]
            return {"x": x, "y": y, "z": z, "eye": camera.position, "reach": REACH * camera.frame[0]}
        if not isinstance(stage, BokehPlot):
            stage = arrange_cells(stage)[0].plot
        view = sim.frame().get(stage.tags[0]["view"], {})
        left, right, bottom, top = stage.x_range.start, stage.x_range.end, stage.y_range.start, stage.y_range.end
        if len(view.get("x", ())):
            left, right, bottom, top = map(float, [*view["x"], *view["y"]])
        width = right - left
        return {"x": left + x_fraction * width, "y": top + y_fraction * (bottom - top), "reach": REACH * abs(width)}
