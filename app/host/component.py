"""The Panel component that shows a figure and synchronises its state between Python and the browser."""

import copy
import json
import operator
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import panel as pn
import param

from sims import Simulation
from sims.runtime.player import CALLS
from sims.settings import get_settings

from ..figure import Figure
from ..support.panel_internals import ComponentView, MessagingComponent, disable_nagle
from . import page
from .connection import Connection
from .guarded_player import GuardedPlayer

#: The minimum time between updates of `readouts` while a figure plays.
READOUT_INTERVAL_S = 0.1


class LiveFigure(MessagingComponent):
    """A figure whose simulation runs in this process. `Figure.panel` creates one.

    Each view of it has its own run. Python's changes reach all of them, and Python reads from the one whose reader last
    changed something.
    """

    # A negative precedence keeps a parameter out of Bokeh's document, where any browser could write to it.
    paused = param.Boolean(False, precedence=-1, doc="Whether the run is paused. The reader changes this too.")
    readouts = param.Dict({}, precedence=-1, doc="The simulation's latest readouts.")

    unsynced_parameters = ("paused", "readouts")

    def __init__(
        self,
        figure: Figure,
        settings: dict[str, Any] | None = None,
        *,
        controls: Sequence[str] | None = None,
        theme: str = "auto",
        **params: Any,
    ) -> None:
        if theme not in {"auto", "light", "dark"}:
            raise ValueError(f"theme must be light, dark or auto; got {theme}")
        names = [item.name for item in figure.visible_controls + figure.folded_controls]
        for name in set(controls or ()) - set(names):
            raise ValueError(f"controls lists {name!r}, but the controls are {', '.join(names)}")
        if "width" not in params:
            params.setdefault("sizing_mode", "stretch_width")
        super().__init__(**{"margin": (5, 10)} | params)
        self.figure = figure
        self._display_options = {"theme": theme, "controls": "" if controls is None else ",".join(controls) or "none"}
        self._files = page.get_served_files(figure)
        #: The connection that Python reads from. Until the figure is shown, it has no view.
        self._active = Connection(
            GuardedPlayer(figure.model, settings or {}, figure.media_options),
            self._files,
            _get_session_id(pn.state.curdoc),
        )
        #: The view of each connection that has one.
        self._views: dict[Connection, ComponentView] = {}
        #: The settings that Python assigned, as opposed to a reader.
        self._host_settings = self._active.player.parse_settings(settings or {})
        self._active.paused = self._host_paused = self.paused
        self._last_readouts_s = 0.0
        #: The model's settings as parameters, to read, assign, watch or make widgets from.
        self.settings = _create_settings_object(figure.model)
        self._sync_parameters()
        self.settings.param.watch(self._apply_settings, list(figure.settings), onlychanged=False)
        self.param.watch(self._apply_paused, "paused")

    @property
    def simulation(self) -> Simulation:
        """The running model itself."""
        return self._active.player.sim

    def step(self, count: int = 1) -> None:
        """Take `count` steps, fewer if the run halts."""
        self._broadcast_call("step", count)

    def seek(self, step: int) -> None:
        """Go to a step of the timeline, if the model has one."""
        self._broadcast_call("seek", operator.index(step))

    def reset(self) -> None:
        """Restart the run."""
        self._broadcast_call("reset", None)

    def call(self, name: str, *arguments: Any) -> Any:
        """Call one of the simulation's commands, and return its result."""
        return self._broadcast_call("command", [name, *arguments])

    # From Python to the browsers

    def _broadcast_call(self, call: str, argument: Any) -> Any:
        """Make a player call in every view's run, and return the active one's result."""
        with self._lock:
            try:
                result = getattr(self._active.player, CALLS[call])(argument)
                for connection in self._views.keys() - {self._active}:
                    getattr(connection.player, CALLS[call])(argument)
                if call == "set":
                    self._record_host_settings(argument)
            finally:
                for view in list(self._views.values()):
                    view.send({"changed": True})
                self._sync_parameters()
            return result

    def _record_host_settings(self, values: dict[str, Any]) -> None:
        """Setting a selector discards the earlier values that its presets govern."""
        for selector in values.keys() & self.figure.model.presets.keys():
            for name in self._active.player.defaults.get_preset_names(selector):
                self._host_settings.pop(name, None)
        self._host_settings |= values

    def _apply_settings(self, *events: param.parameterized.Event) -> None:
        values = {event.name: event.new for event in events}
        if any(value != getattr(self.simulation, name) for name, value in values.items()):
            self._broadcast_call("set", values)

    def _apply_paused(self, event: param.parameterized.Event) -> None:
        if self._active.paused != event.new:
            self._active.paused = self._host_paused = event.new
            for connection, view in list(self._views.items()):
                connection.paused = event.new
                view.send({"paused": event.new})

    # From a browser to Python

    def handle_message(self, document: Any, model: Any, message: Any) -> None:
        for connection, view in list(self._views.items()):
            if view.model is model:
                if not connection.ticket:
                    disable_nagle(document)
                self._receive(connection, message)

    def _receive(self, connection: Connection, message: Any) -> None:
        previous_state = connection.player.get_settings(), connection.paused
        previous_steps = connection.player.sim.steps
        reply = connection.receive(message)
        if reply is None:
            return
        self._views[connection].send(reply | {"held": connection.paused})
        if "wait" in reply or message["ask"] == "hello" or connection.failed:
            return
        start_s, sim = perf_counter(), connection.player.sim
        is_playing = sim.steps > previous_steps and not (connection.paused or sim.halted)
        if (connection.player.get_settings(), connection.paused) != previous_state:
            self._active = connection
        if connection is self._active:
            self._sync_parameters(readouts=not is_playing or start_s > self._last_readouts_s + READOUT_INTERVAL_S)
            # The time in the author's watchers counts against this connection's rate limit.
            connection.rate_limiter.record_work(start_s)

    def _sync_parameters(self, readouts: bool = True) -> None:
        """Copy the active connection's state to this component's parameters."""
        settings = self._active.player.get_settings()
        self.settings.param.update({name: new for name, new in settings.items() if new != getattr(self.settings, name)})
        if readouts:
            self._last_readouts_s = perf_counter()
            self.readouts = self._active.player.get_readouts()
        self.paused = self._active.paused

    # Panel's life cycle

    @classmethod
    def get_script_path(cls) -> Path:
        return page.bundle_script("loader.js")

    def open_view(self, document: Any, create_view: Callable[[dict[str, Any]], ComponentView]) -> ComponentView:
        session_id = _get_session_id(document)
        # When one object is served to many sessions, a new one must not see the previous reader's input.
        is_new_session = session_id is not None and session_id != self._active.session_id
        if is_new_session or self._views:
            settings = self._host_settings if is_new_session else self._active.player.get_settings()
            player = GuardedPlayer(self.figure.model, settings, self.figure.media_options)
        else:
            player = self._active.player
        connection = Connection(player, self._files, session_id, trusted=session_id is None or pn.config.autoreload)
        connection.paused = self._host_paused if is_new_session else self.paused
        description = page.describe_page(self.figure, player.get_settings()) | self._display_options
        # As text, or Bokeh would treat the dashboard's models as part of its own document.
        view = create_view({"page": json.dumps(description, default=str)})
        self._active, self._views[connection] = connection, view
        self._sync_parameters()
        return view

    def close_view(self, root_id: str | None) -> None:
        self._views = {connection: view for connection, view in self._views.items() if view.root_id != root_id}
        if self._views and self._active not in self._views:
            self._active = next(reversed(self._views))


def _get_session_id(document: Any) -> str | None:
    """Return the id of a document's server session, if it has one."""
    return document.session_context.id if document and document.session_context else None


def _create_settings_object(model: type[Simulation]) -> Any:
    """Return a Parameterized object that has only the settings of `model`."""
    settings = {name: copy.copy(setting) for name, setting in get_settings(model).items()}
    return param.parameterized_class(f"{model.__name__}Settings", settings)()
