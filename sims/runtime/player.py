"""Converts messages to calls on a simulation. The worker, a Panel server and the tests all run this player."""

import copy
import importlib
import json
import traceback
from contextlib import suppress
from operator import attrgetter
from time import perf_counter
from typing import Any

import param

from sims.defaults import Defaults
from sims.errors import ParseError
from sims.messages import translate
from sims.pointer import Grip, PlotView, Pointer
from sims.settings import format_value, get_assigned_values, get_settings, is_free_text, parse_value
from sims.simulation import Simulation
from sims.toolkit import url_state
from sims.toolkit.input_errors import is_input_error
from sims.toolkit.stored_work import Part, WorkExporter
from sims.toolkit.undo import omits_history

from . import wire
from .report import GLIDE_RATE, Reporter, get_readouts
from .snapshots import Snapshot, SnapshotHistory

#: {name in a request: the player's method}
CALLS = {
    "open": "open",
    "experiment": "run_experiment",
    "reopen": "reopen",
    "set": "set_settings",
    "adjust": "adjust_settings",
    "step": "step",
    "glide": "glide",
    "seek": "seek",
    "reset": "reset",
    "pointer": "handle_pointer",
    "keys": "handle_keys",
    "look": "set_view",
    "settle": "settle",
    "command": "run_command",
    "media": "receive_media",
    "end_stream": "end_stream",
    "export": "export_tables",
    "export_work": "export_work",
}
#: What a model's `restore` raises when a link holds values of the wrong shape.
MALFORMED_STATE_ERRORS = (TypeError, LookupError, AttributeError, ArithmeticError)


class Player:
    """A request is {"calls": [[name, argument], ...]}, with names from CALLS. The first call is "open".

    It may have an "attachment", which is the bytes of its one "media" call.
    """

    sim: Simulation
    defaults: Defaults
    history: SnapshotHistory

    def __init__(self, model: type[Simulation]) -> None:
        self.model = model
        self.declarations = get_settings(model)
        self.free_text_names = {name for name, setting in self.declarations.items() if is_free_text(setting)}
        self.reporter = Reporter(self.declarations)
        self.exporter: WorkExporter | None = None
        #: The page's identifier of the adjustment in progress.
        self.adjustment_id: object = None
        self.edit_count = 0
        self.encoded_state: str | None = None
        self.is_edited = True
        self.is_dragging = False
        #: The latest view of each of the stage's plots.
        self.views: dict[int, dict[str, Any]] = {}
        self.step_ms = 0.0
        #: The attachment of the request in progress.
        self.attachment: bytes | bytearray = b""
        #: The commands of the current simulation that a camera or microphone is calling.
        self.streaming_commands: set[str] = set()

    @classmethod
    def load(cls, spec: str) -> Player:
        """Create a player for `spec`, which is "module:Class"."""
        module, _, name = spec.partition(":")
        return cls(attrgetter(name)(importlib.import_module(module)))

    def exchange_bytes(self, request: str, attachment: bytes | bytearray = b"") -> bytes:
        """Answer `request` in its wire format. An exception in the model is returned as {"error": traceback}."""
        try:
            return wire.encode_reply(self.handle_request(json.loads(request) | {"attachment": attachment}))
        except Exception:
            return wire.encode_reply({"error": traceback.format_exc()})

    def handle_request(self, request: dict[str, Any]) -> dict[str, Any]:
        """Make the calls in order. Each result is {"value": ...}, or {"refused": message} if the model rejects it.

        The refusal of a ParseError also has its "position".
        """
        self.step_ms, self.attachment = 0.0, request.get("attachment", b"")
        results = []
        for name, argument in request["calls"]:
            if name not in CALLS:
                raise LookupError(f"the player has no call named {name!r}")
            try:
                results.append({"value": getattr(self, CALLS[name])(argument)})
            except ValueError as error:
                if name in {"open", "experiment", "reopen", "step", "glide"} or not is_input_error(error):
                    raise
                position = {"position": error.position} if isinstance(error, ParseError) else {}
                results.append({"refused": str(error), **position})
        return {"results": results, "ms": self.step_ms, **self.build_report()}

    def open(self, options: dict[str, Any]) -> list[str]:
        """Begin with the site's "defaults" and the stored "work", or else the link's "query". Return any notices.

        With a "store" token, each report includes the changes to the reader's work, and that token.
        """
        self.defaults = Defaults(self.model, self.parse_settings(options.get("defaults", {})))
        notices, history = [], None
        if stored := options.get("work"):
            try:
                history = SnapshotHistory.decode(Part.load(stored))
                notices = self._open_snapshot(history.current)
            except (ValueError, *MALFORMED_STATE_ERRORS) as error:
                notices, history = [translate("work_not_restored", reason=_describe_cause(error))], None
        if history is None:
            notices += self._open_link(options.get("query", {}))
        snapshot = self._take_snapshot()
        self.history = history or SnapshotHistory(snapshot)
        self.history.current = snapshot
        self.exporter = WorkExporter(options["store"], self.history.encode(), stored) if options.get("store") else None
        return notices

    def run_experiment(self, query: dict[str, str]) -> list[str]:
        """Open a link on the reader's work and text or, if it selects other work, as `reopen` does."""
        self._update_history(self._take_snapshot())
        previous, before = self.sim, self.history.current
        texts = {name: text for name, text in before.settings.items() if name in self.free_text_names}
        if previous.shows_work() and not query.keys() & {"state", *texts, *self.model.work_settings}:
            selection = {name: format_value(self.get_settings()[name]) for name in self.model.work_settings}
            with suppress(ValueError, *MALFORMED_STATE_ERRORS):
                notices = self._open_snapshot(Snapshot(selection | texts | query, before.work))
                self.history.current = self._take_snapshot()
                return notices
        self.sim = previous
        return self.reopen(texts | query)

    def reopen(self, query: dict[str, str]) -> list[str]:
        """Open a link in place of the reader's work, in a way that can be undone."""
        self._update_history(self._take_snapshot())
        previous, before = self.sim, self.history.current
        notices = self._open_link(query)
        self.sim.inherit_work(previous)
        self.history.current = after = self._take_snapshot()
        changed = [self.declarations[name] for name in before.get_changed_settings(after)]
        if before.work != after.work or any(isinstance(setting, param.String) for setting in changed):
            self.history.push(before, self.declarations)
        return notices

    def _open_link(self, query: dict[str, str]) -> list[str]:
        notices = self._create_simulation(query)
        if "state" in query:
            settings = self.get_settings()
            try:
                self.sim.restore(url_state.decode_state(query["state"]))
            except (ValueError, *MALFORMED_STATE_ERRORS) as error:
                notices.append(translate("state_not_restored", reason=_describe_cause(error)))
                self.sim = self._instantiate(settings)
        self._restore_view()
        return notices

    def _open_snapshot(self, snapshot: Snapshot) -> list[str]:
        notices = self._create_simulation(snapshot.settings)
        if (work := snapshot.work.decode()) is not None:
            self.sim.restore_work(work)
        self._restore_view()
        return notices

    def _create_simulation(self, query: dict[str, str]) -> list[str]:
        """Replace the simulation with one that has the settings in `query`. Return a notice for each invalid value."""
        self.is_edited, self.is_dragging = True, False
        self.streaming_commands.clear()
        notices, requested = [], {}
        for name in (name for name in self.declarations if name in query):
            try:
                self._check_variable(name)
                requested[name] = parse_value(self.declarations[name], query[name])
            except ValueError as error:
                notices.append(translate("default_in_use", reason=error))
        try:
            self.sim = self._instantiate(self.defaults.resolve(requested) | requested)
        except ValueError:
            # Only the model can tell which value it rejects.
            self.sim = self.model(**self.defaults.site_values)
            for name in sorted(requested, key=lambda name: name not in self.model.presets):
                try:
                    self._apply_settings({name: requested[name]})
                except ValueError as error:
                    notices.append(translate("default_in_use", reason=f"{name}: {str(error).rstrip('.')}"))
        return notices

    def _instantiate(self, settings: dict[str, Any]) -> Simulation:
        """Call the model's constructor, which accepts a constant setting but not a read-only one."""
        return self.model(**{name: value for name, value in settings.items() if not self.declarations[name].readonly})

    def _restore_view(self) -> None:
        for view in [*self.views.values()]:
            self.set_view(view | {"by_reader": False})

    def _check_variable(self, name: str) -> None:
        if self.declarations[name].constant:
            raise ValueError(translate("constant_setting", name=name))

    def set_settings(self, raw_values: dict[str, Any]) -> None:
        """Apply `raw_values`, and the defaults that follow from them, atomically."""
        if raw_values != {}:
            self.adjust_settings([object(), raw_values])

    def adjust_settings(self, adjustment: list[Any]) -> None:
        """As `set_settings`, given [id, settings]. Successive calls with one id, such as a slider's, are one edit."""
        adjustment_id, raw_values = adjustment
        if adjustment_id != self.adjustment_id:
            self._begin_edit()
            self.adjustment_id = adjustment_id
        self._apply_settings(raw_values)
        self.history.has_private_input |= not self.free_text_names.isdisjoint(raw_values)

    def _apply_settings(self, raw_values: dict[str, Any]) -> None:
        before = self.get_settings()
        changes = self.defaults.get_changes(before, self.parse_settings(raw_values))
        if not changes:
            return
        for name in changes:
            self._check_variable(name)
        self.sim.param.update(**changes)
        try:
            self.sim.changed(set(changes))
        except ValueError:
            self.sim.param.update(
                {name: value for name, value in before.items() if not self.declarations[name].constant}
            )
            raise
        self.is_edited = True

    def step(self, count: int) -> Any:
        """Take up to `count` steps, fewer if the run halts. A player that can run out of time returns how many."""
        sim, start_s = self.sim, perf_counter()
        for _ in range(count):
            if sim.halted:
                break
            sim.partway, sim.finishing = 0.0, False
            sim.step()
            sim.steps += 1
        self.step_ms += 1000 * (perf_counter() - start_s)

    def glide(self, frames: int) -> None:
        """Advance the clock by `frames`, and take the steps that are due in them."""
        sim = self.sim
        if sim.halted:
            return
        due_steps, partway = divmod(sim.partway + frames * sim.steps_per_second / GLIDE_RATE, 1)
        if due_steps and sim.finishing:
            due_steps, partway = 1, 0.0
        self.step(int(due_steps))
        sim.partway = 0.0 if sim.halted else partway

    def seek(self, step: int) -> None:
        """Go to `step` on the timeline, clamped to its ends."""
        last_step = self.sim.last_step()
        if last_step is None:
            raise ValueError("this figure has no timeline")
        if type(step) is not int:
            raise ValueError(f"seek takes a whole number; got {json.dumps(step, default=str)[:40]}")
        self.sim.steps = max(0, min(step, last_step))
        self.sim.halted, self.sim.partway, self.sim.finishing = None, 0.0, False
        self.sim.seek(self.sim.steps)

    def reset(self, _: None = None) -> None:
        """Restart the run."""
        self._begin_edit()
        self.sim.restart()
        self.is_edited = True

    def handle_pointer(self, event: dict[str, Any]) -> Grip:
        """Forward `event`, unless it continues a gesture that the simulation did not claim."""
        kind = event["kind"]
        if kind in {"move", "up", "cancel"} and not self.is_dragging:
            return None
        if kind == "down":
            self._begin_edit()
        if kind in {"down", "up", "cancel"}:
            self.is_dragging = False
        self.is_edited |= kind in {"up", "cancel", "click"}
        if "eye" in event:
            event["eye"] = tuple(event["eye"])
        grip = self.sim.pointer(Pointer(**event)) or None
        self.is_dragging |= kind == "down" and grip is not None
        return grip

    def handle_keys(self, held_actions: list[str]) -> None:
        """Forward the actions whose keys are held down."""
        if not (isinstance(held_actions, list) and all(isinstance(action, str) for action in held_actions)):
            raise ValueError(f"the held keys must be a list of names; got {held_actions!r:.40}")
        if held_actions:
            self._begin_edit()
        self.is_edited = True
        self.sim.keys(frozenset(held_actions))

    def set_view(self, view: dict[str, Any]) -> None:
        """Forward the visible region of a 2-D stage."""
        region = PlotView(view["left"], view["right"], view["bottom"], view["top"], view.get("by_reader", False))
        region.plot, region.width_px, region.height_px = (view.get(key, 0) for key in ("plot", "width_px", "height_px"))
        self.views[region.plot] = view
        self.sim.look(region)

    def settle(self, _: None = None) -> None:
        """Notify the simulation of a pause."""
        self.sim.settle()

    def run_command(self, call: list[Any]) -> Any:
        """Call a method that is marked `@command`, given [name, *arguments]. Every figure has "undo"."""
        name, *arguments = call
        if name != "undo" and not self.model.has_command(str(name)):
            raise ValueError(f"this figure has no command named {name}")
        self._begin_edit()
        self.is_edited = True
        if name == "undo" and not (arguments and self.model.has_command(name)):
            return self._undo()
        self.history.has_private_input |= not all(isinstance(value, int | float) for value in arguments)
        return getattr(self.sim, name)(*arguments)

    def receive_media(self, header: dict[str, Any]) -> bool:
        """Call the header's "command" with the attachment, and return whether the page may continue its stream.

        Input from a device has a "sequence" number. Only number 0 is an edit, and only it can start a stream, so a
        stream ends with the simulation that it started on.
        """
        name, sequence = header["command"], header.get("sequence")
        if not self.model.has_command(name):
            raise ValueError(f"this figure has no command named {name}")
        if sequence and name not in self.streaming_commands:
            return False
        # An import statement would make the build ship sims.media with every model.
        media = importlib.import_module("sims.media.inputs").decode_input(header, self.attachment)
        if sequence == 0:
            self.streaming_commands.add(name)
        return (getattr(self.sim, name)(media) if sequence else self.run_command([name, media])) is not False

    def end_stream(self, command: str) -> None:
        """Notify the simulation that the device which was calling `command` has stopped."""
        if command in self.streaming_commands:
            self.streaming_commands.remove(command)
            self._begin_edit()
            self.is_edited = True
            self.sim.stream_ended(command)

    def _undo(self) -> Any:
        """Run the model's `undo` command. If it has none, or that refuses, go back to the previous snapshot."""
        if self.model.has_command("undo"):
            try:
                return self.sim.undo()  # type: ignore[attr-defined]
            except ValueError as error:
                if not (self.history.stack and is_input_error(error)):
                    raise
        minimal, complete = self.history.pop()
        try:
            self._open_snapshot(minimal)
        except (ValueError, *MALFORMED_STATE_ERRORS):
            # The work does not fit a setting that has changed since.
            self._open_snapshot(complete)
        self.history.current = self._take_snapshot()
        return None

    def _begin_edit(self) -> None:
        """End the previous edit, so that undo treats what follows separately."""
        if self.is_edited and not self.model.has_command("undo"):
            self._update_history(self._take_snapshot())
        self.sim.edit_id = self.edit_count = self.edit_count + 1
        self.adjustment_id = None

    def _take_snapshot(self) -> Snapshot:
        return Snapshot(self._format_settings(self.get_settings()), Part.encode(self.sim.save_work()))

    def _update_history(self, snapshot: Snapshot) -> None:
        before, self.history.current = self.history.current, snapshot
        if not self.model.has_command("undo"):
            changed = before.get_changed_settings(snapshot)
            if before.work != snapshot.work or changed & self.free_text_names:
                self.history.push(before, changed | self.model.work_settings, series=self.edit_count)

    def export_work(self, _: None = None) -> dict[str, Any]:
        """Return the "root" and "parts" of the work without its undo history, and whether it "is_private"."""
        token = omits_history.set(True)
        try:
            root = SnapshotHistory(self._take_snapshot(), self.history.has_private_input).encode()
        finally:
            omits_history.reset(token)
        parts = {part.key: part.text for part in root.walk()}
        return {"root": root.key, "parts": parts, "is_private": self.history.has_private_input}

    def export_tables(self, _: None = None) -> dict[str, Any]:
        """Return the "tables", "readouts" and "settings" of this step, for a download.

        The tables are lists of pairs, since a JavaScript object reorders keys such as "2020". They are copied, since a
        later call in the same request may change the model's arrays before the reply is encoded.
        """
        tables = [(name, list(columns.items())) for name, columns in self.sim.export_tables().items()]
        return {"tables": copy.deepcopy(tables), "readouts": self.get_readouts(), "settings": self.get_settings()}

    def build_report(self) -> dict[str, Any]:
        """Return what has changed since the last report."""
        sim, reporter, start_s = self.sim, self.reporter, perf_counter()
        reply = reporter.report_run(sim)
        if sim.has_unsaved_work:
            self.is_edited, sim.has_unsaved_work = True, False
        if self.is_edited or reporter.has_unreported_settings(sim):
            settings = self.get_settings()
            work = self._save_edit() if self.is_edited else self.history.current.work
            snapshot = Snapshot(self._format_settings(settings), work)
            self._update_history(snapshot)
            self.is_edited = False
            reply |= reporter.report_settings(sim, settings) | self._report_link(snapshot.settings)
            if self.exporter and (changes := self.exporter.export_changes(self.history.encode())):
                reply["work"] = changes
        reply["frame_ms"] = 1000 * (perf_counter() - start_s)
        return reply

    def _save_edit(self) -> Part:
        """Update the link's state, and return the reader's work. The default `save_work` would call `save` again."""
        saved = self.sim.save()
        self.encoded_state = None if saved is None else url_state.encode_state(saved)
        return Part.encode(saved if self.model.save_work is Simulation.save_work else self.sim.save_work())

    def get_readouts(self) -> dict[str, Any]:
        """Return the readouts as the page receives them."""
        return get_readouts(self.sim)

    def build_link(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Return the "query" that opens the figure in its current state. See `Reporter.report_link`."""
        return self._report_link(self._format_settings(settings))

    def _report_link(self, setting_texts: dict[str, str]) -> dict[str, Any]:
        query = setting_texts | ({"state": self.encoded_state} if self.encoded_state else {})
        return self.reporter.report_link(self.sim, query, self.history.has_private_input)

    def _format_settings(self, settings: dict[str, Any]) -> dict[str, str]:
        """Return the link text of each setting that differs from its default."""
        defaults = self.defaults.resolve(settings)
        return {
            name: format_value(value)
            for name, value in settings.items()
            if value != defaults[name] and not self.declarations[name].constant
        }

    def get_settings(self) -> dict[str, Any]:
        """Return the values in use."""
        assigned = get_assigned_values(self.sim)
        return {
            name: list(value) if isinstance(value := assigned.get(name, setting.default), list) else value
            for name, setting in self.declarations.items()
        }

    def parse_settings(self, raw_values: dict[str, Any]) -> dict[str, Any]:
        """Convert and check the values of some settings."""
        for name in raw_values.keys() - self.declarations.keys():
            raise ValueError(f"there is no setting named {name}; the settings are {', '.join(self.declarations)}")
        return {name: parse_value(self.declarations[name], value) for name, value in raw_values.items()}


def _describe_cause(error: Exception) -> str:
    return str(error)[:160] if isinstance(error, ValueError) else translate("state_mismatch")
