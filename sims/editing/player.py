"""The player of a worker that runs a reader's edits. It adds the calls "prepare" and "edit" to the protocol."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from operator import attrgetter
from typing import Any

import param

from sims.runtime import player, wire
from sims.runtime.snapshots import Snapshot
from sims.settings import format_value
from sims.simulation import Simulation

from . import changes
from .controls import check_settings
from .exceptions import MissingModelError, describe_exception
from .kernel_tracker import KernelTracker
from .migration import find_hidden_defaults, migrate_query, migrate_site_defaults
from .notices import Notice
from .output import OutputBuffer
from .source_files import SourceFiles

#: As many as the build takes, in which it sees the model's calls to compiled functions.
WARM_UP_STEP_COUNT = 2


class MigratingPlayer(player.Player):
    """Accepts settings that were chosen for another version of its model."""

    def __init__(self, model: type[Simulation]) -> None:
        super().__init__(model)
        self.migration_notices: list[Notice] = []
        #: Whether the model has rejected the reader's work.
        self.is_work_lost = False

    def open(self, options: dict[str, Any]) -> list[str]:
        self.is_work_lost = bool(options.get("work"))
        return super().open(options)

    def _open_snapshot(self, snapshot: Snapshot) -> list[str]:
        notices = super()._open_snapshot(snapshot)
        self.is_work_lost = False
        return notices

    def _create_simulation(self, query: dict[str, str]) -> list[str]:
        query, self.migration_notices = migrate_query(query, self.declarations)
        return super()._create_simulation(query)


class Player:
    """Answers "prepare" and "edit", each of which must be first in its request, and forwards every other call."""

    def __init__(self, spec: str) -> None:
        self._module_name, _, self._class_name = spec.partition(":")
        self._files = SourceFiles([])
        self._tracker = KernelTracker(self._files)
        self._output = OutputBuffer()
        self._original: player.Player | None = None
        #: Sets of names that the original has returned.
        self._original_outputs: list[set[str]] = []
        self._edited: MigratingPlayer | None = None
        self._last_plain_functions: list[dict[str, Any]] | None = None

    @classmethod
    def load(cls, spec: str) -> Player:
        """Create a player for `spec`, which is "module:Class". The model must not have been imported."""
        return cls(spec)

    def exchange_bytes(self, request: str, attachment: bytes | bytearray = b"") -> bytes:
        """Answer `request`. A reply may have "output" and "plain_python". A failure has "error" and "exception"."""
        extras: dict[str, Any] = {}
        with redirect_stdout(self._output), redirect_stderr(self._output):
            try:
                reply = self.handle_request(json.loads(request) | {"attachment": attachment})
                return wire.encode_reply(reply | self._collect_extras(extras))
            # The reader's code may raise SystemExit too.
            except BaseException as error:
                return wire.encode_reply(describe_exception(error, self._files) | self._collect_extras(extras))

    def handle_request(self, request: dict[str, Any]) -> dict[str, Any]:
        (name, argument), *later_calls = request["calls"] or [[None, None]]
        if name == "prepare" and not later_calls:
            self.prepare(argument["files"])
            return {"results": [{"value": None}]}
        if name == "edit":
            options = argument.get("open", {})
            description = self.edit(argument["sources"], options, argument.get("trial", False))
            reply = self._get_edited_player().handle_request({"calls": later_calls})
            self._tracker.report_uncalled_functions()
            description["notices"] += self._compare_outputs(reply, [["open", options], *later_calls])
            return reply | {"results": [{"value": description}, *reply["results"]]}
        return self._get_edited_player().handle_request(request)

    def prepare(self, entries: list[dict[str, Any]]) -> None:
        """Run the original model briefly, and record its compiled functions."""
        if self._original:
            raise RuntimeError('"prepare" may be called only once')
        self._files = SourceFiles(entries)
        self._tracker = KernelTracker(self._files)
        self._tracker.install_patches()
        self._original = original = player.Player(self._import_model())
        self._tracker.import_compiled_modules()
        for index, query in enumerate(_generate_queries(original.declarations)):
            if index and not self._tracker.has_undefined_originals():
                break
            # The edit may be the fix for this error.
            with suppress(Exception):
                original.open({"query": query})
                self._original_outputs.append(_list_output_names(original))
                original.step(WARM_UP_STEP_COUNT)
                self._original_outputs.append(_list_output_names(original))
        self._tracker.finish_recording()
        self._output.pop_output()

    def edit(self, sources: dict[str, str], options: dict[str, Any], has_trial: bool) -> dict[str, Any]:
        """Open the model with `sources` in place of the listed files. `options` are those of "open".

        With `has_trial`, a separate simulation first takes a step and draws a frame.
        """
        if not (original := self._original):
            raise RuntimeError('"prepare" must be called before "edit"')
        self._edited, self._last_plain_functions = None, None
        self._tracker.clear_matches()
        self._files.apply_edits(sources)
        model = self._import_model()
        check_settings(model)
        description = changes.compare_controls(original.model, model)
        edited = MigratingPlayer(model)
        defaults = migrate_site_defaults(options.get("defaults", {}), original.model, model)
        if has_trial:
            # Otherwise a warning, which is shown once for each line, would be discarded with the trial's output.
            with self._output.discard_on_success(), warnings.catch_warnings():
                trial = MigratingPlayer(model)
                trial.open(options | {"defaults": defaults})
                trial.step(1)
                wire.encode_reply(trial.build_report())
        player_notices = edited.open(options | {"defaults": defaults})
        notices: list[Notice] = [{"key": None, "values": {}, "text": text} for text in player_notices]
        notices += edited.migration_notices
        resolved_defaults = edited.defaults.resolve(edited.get_settings())
        notices += find_hidden_defaults(original.declarations, edited.declarations, resolved_defaults)
        notices += changes.find_inactive_edits(self._files, self._get_dashboard_options())
        self._edited = edited
        return description | {
            "notices": notices,
            "defaults": defaults,
            "default_settings": edited.defaults.resolve({}),
            "work_lost": edited.is_work_lost,
        }

    def _get_edited_player(self) -> MigratingPlayer:
        if not self._edited:
            raise RuntimeError('no call but "prepare" may precede a successful "edit"')
        return self._edited

    def _import_model(self) -> type[Simulation]:
        module = import_module(self._module_name)
        try:
            model = attrgetter(self._class_name)(module)
        except AttributeError:
            model = None
        if not (isinstance(model, type) and issubclass(model, Simulation)):
            name = self._class_name.removesuffix(".model")
            raise MissingModelError(f"module {self._module_name!r} has no model named {name!r}", name=name)
        return model

    def _get_dashboard_options(self) -> dict[str, Any]:
        """Return the keywords of `interact` that name no argument of its function."""
        owner_name, _, attribute = self._class_name.partition(".")
        return getattr(vars(sys.modules[self._module_name])[owner_name], "options", {}) if attribute else {}

    def _compare_outputs(self, report: dict[str, Any], calls: list[Any]) -> list[Notice]:
        """Compare the edited model's first `report` with the original's after the same `calls`."""
        edited_names = changes.list_output_names(report["frame"], report["readouts"])
        if self._original and edited_names not in self._original_outputs:
            # The reader's settings may be the cause of the difference.
            with self._output.discard_on_success(), suppress(Exception):
                self._original.handle_request({"calls": calls})
                return [*changes.compare_outputs(_list_output_names(self._original), edited_names)]
        return []

    def _collect_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        """Update and return `extras`, which so retains its contents if the first attempt to encode a reply fails."""
        if output := self._output.pop_output():
            extras["output"] = output
        if (functions := self._tracker.list_plain_functions()) != self._last_plain_functions:
            extras["plain_python"] = self._last_plain_functions = functions
        return extras


def _generate_queries(declarations: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Yield the defaults and then each option, as the build's tracing does."""
    yield {}
    for name, setting in declarations.items():
        if isinstance(setting, param.ListSelector):
            yield {name: format_value(list(setting.objects))}
        elif isinstance(setting, param.Boolean | param.Selector):
            options = getattr(setting, "objects", (False, True))
            yield from ({name: format_value(option)} for option in options if option != setting.default)


def _list_output_names(source: player.Player) -> set[str]:
    return changes.list_output_names(source.sim.frame(), source.get_readouts())
