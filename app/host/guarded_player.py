"""A player for untrusted clients: every argument is validated, and each request has a time budget."""

import inspect
import math
from collections.abc import Iterator
from functools import cache
from time import perf_counter
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from sims import Simulation
from sims.pointer import Pointer, View
from sims.runtime.player import CALLS, Player
from sims.runtime.report import Reporter

from .media_validation import validate_media_header

#: No call or step starts once a request has taken this long. The page requests the remainder again.
REQUEST_BUDGET_S = 0.05
#: Larger than any stage's coordinates, and its square still fits in a float32.
MAX_MAGNITUDE = 1e18
#: The player stores a view for each plot of a stage.
MAX_PLOT_COUNT = 256


class GuardedPlayer(Player):
    """A player that Python has opened. A browser reaches it only through `run_calls`."""

    def __init__(
        self, model: type[Simulation], settings: dict[str, Any], media_options: dict[str, dict[str, Any]] | None = None
    ) -> None:
        super().__init__(model)
        #: The options of each picture or sound control, by command.
        self.media_options = media_options or {}
        super().open({"defaults": settings})
        self.deadline_s = math.inf

    def run_calls(self, calls: list[Any], attachment: bytes = b"") -> dict[str, Any]:
        """As `handle_request`, but there may be fewer results than calls."""
        self.deadline_s = perf_counter() + REQUEST_BUDGET_S
        try:
            return self.handle_request({"calls": self._take_until_deadline(calls), "attachment": attachment})
        finally:
            self.deadline_s = math.inf

    def step(self, count: int) -> int:
        """Take up to `count` steps, and return how many were taken before the deadline."""
        step_count = 0
        while step_count < count and not self.sim.halted:
            super().step(1)
            step_count += 1
            if perf_counter() > self.deadline_s:
                return step_count
        return count

    def set_settings(self, values: dict[str, Any]) -> None:
        super().set_settings(_validate_type(dict[str, Any], values, "settings"))

    def adjust_settings(self, adjustment: list[Any]) -> None:
        adjustment_id, values = _validate_type(tuple[Any, dict[str, Any]], adjustment, "settings")
        super().adjust_settings([adjustment_id, values])

    def handle_pointer(self, event: dict[str, Any]) -> Any:
        validated = _validate_type(Pointer, event, "the pointer")
        _check_magnitude(validated.x, validated.y, validated.z, validated.reach, validated.aspect, *validated.eye or ())
        if validated.row is not None and not 0 <= validated.row < self.reporter.frame_differ.get_row_count(
            validated.layer or ""
        ):
            # The row may have been removed since the page last drew it.
            validated = validated._replace(layer=None, row=None)
        return super().handle_pointer({name: value for name, value in validated._asdict().items() if value is not None})

    def set_view(self, view: dict[str, Any]) -> None:
        fields = _validate_type(dict[str, Any], view, "the view").copy()
        plot = _validate_type(int, fields.pop("plot", 0), "the view's plot")
        size = {
            key: _validate_type(float, fields.pop(key, 0), f"the view's {key}") for key in ("width_px", "height_px")
        }
        validated = _validate_type(View, fields, "the view")
        _check_magnitude(*validated[:4], *size.values())
        if min(abs(validated.right - validated.left), abs(validated.top - validated.bottom)) < 1 / MAX_MAGNITUDE:
            raise ValueError(f"the view's width and height must be at least {1 / MAX_MAGNITUDE:g}")
        if not 0 <= plot < MAX_PLOT_COUNT:
            raise ValueError(f"the view's plot must be from 0 to {MAX_PLOT_COUNT - 1}; got {plot}")
        super().set_view(validated._asdict() | size | {"plot": plot})

    def run_command(self, call: list[Any]) -> Any:
        name, *arguments = _validate_type(list[Any], call, "a command") or [None]
        method: Any = getattr(self.model, str(name), None)
        if getattr(method, "is_command", False):
            try:
                _, *values = inspect.signature(method).bind(self.sim, *arguments).arguments.items()
            except TypeError as error:
                raise ValueError(f"{name}: {error}") from None
            hints = get_type_hints(method)
            for index, (parameter, value) in enumerate(values):
                if parameter in hints and not isinstance(value, tuple):
                    arguments[index] = _validate_type(hints[parameter], value, parameter)
        return super().run_command([name, *arguments])

    def receive_media(self, header: dict[str, Any]) -> bool:
        validate_media_header(header, len(self.attachment), self.media_options)
        return super().receive_media(header)

    def end_stream(self, command: str) -> None:
        super().end_stream(_validate_type(str, command, "a command"))

    def open(self, page: Any) -> list[str]:
        """Attach a page without restarting the run, whatever its options. The next report has the full state.

        With "start_over", the player first returns to the settings that Python opened it with.
        """
        if isinstance(page, dict) and page.get("start_over"):
            super().open({"defaults": self.defaults.site_values})
        self.reporter = Reporter(self.declarations)
        self.handle_pointer({"kind": "cancel"})
        self.handle_keys([])
        for command in [*self.streaming_commands]:
            self.end_stream(command)
        return []

    def run_experiment(self, query: Any) -> list[str]:
        return self.reopen(query)

    def reopen(self, query: Any) -> list[str]:
        return ["A served figure opens no links."]

    def _take_until_deadline(self, calls: list[Any]) -> Iterator[Any]:
        for call in calls:
            yield call
            if perf_counter() > self.deadline_s:
                return


def is_valid_request(request: Any, max_calls: int) -> bool:
    """Return whether `request`, parsed from JSON, is a list of at most `max_calls` player calls."""
    match request:
        case {"calls": list(calls)}:
            return len(calls) <= max_calls and all(map(_is_call, calls))
    return False


def _is_call(call: Any) -> bool:
    match call:
        case ["step", count]:
            return type(count) is int and count >= 0
        case ["glide", frames]:
            return type(frames) is int and 0 <= frames <= MAX_MAGNITUDE
        case [str(name), _]:
            return name in CALLS
    return False


@cache
def _get_type_adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False, arbitrary_types_allowed=True))


def _validate_type(annotation: Any, value: Any, label: str) -> Any:
    """Return `value` converted to the type `annotation`, or raise a ValueError that starts with `label`."""
    try:
        return _get_type_adapter(annotation).validate_python(value)
    except ValidationError as error:
        first_error = error.errors(include_input=False)[0]
        raise ValueError(
            " ".join([label, *map(str, first_error["loc"])])[:80] + f": {first_error['msg'].lower()}"
        ) from None


def _check_magnitude(*numbers: float) -> None:
    if (magnitude := max(map(abs, numbers))) > MAX_MAGNITUDE:
        raise ValueError(f"a coordinate's magnitude must be at most {MAX_MAGNITUDE:g}; got {magnitude:g}")
