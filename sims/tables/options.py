"""Options that override how a table is read, and the error that asks for one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

#: Names by value, in order of preference: "1,5;2,5" splits equally well at commas, but means semicolons.
SEPARATORS = {
    "": "None",
    "\t": "Tab",
    ";": "Semicolon",
    "|": "Bar",
    " ": "Space",
    "  ": "Two or more spaces",
    ",": "Comma",
}
#: For each option with a fixed set of values, their names in the page.
CHOICES: dict[str, dict[Any, str]] = {
    "separator": SEPARATORS,
    "decimal": {".": "Point (1,234.5)", ",": "Comma (1.234,5)"},
    "date_order": {"day": "Day first", "month": "Month first"},
    "century": {1900: "From the 1900s", 2000: "From the 2000s"},
    "skip_invalid": {False: "Refuse the table", True: "Leave them out"},
}


@dataclass(frozen=True)
class ReadOptions:
    """JSON values. None means that the value is inferred from the data. Lines count from 1."""

    separator: str | None = None
    #: 0 if the table has no header.
    header_line: int | None = None
    decimal: str | None = None
    date_order: str | None = None
    #: The century in which a column of two-digit years starts.
    century: int | None = None
    #: Whether a cell such as "about 3" is missing, and a row with too many cells is excluded, instead of an error.
    skip_invalid: bool | None = None
    keep_lines: Sequence[int] = ()
    skip_lines: Sequence[int] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value is not None and value not in list(choices):
                raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r:.40}")
        if self.header_line is not None and not (type(self.header_line) is int and self.header_line >= 0):
            raise ValueError(f"header_line must be a line number, or 0 for no header; got {self.header_line!r:.40}")
        for name in ("keep_lines", "skip_lines"):
            lines = getattr(self, name)
            if not (isinstance(lines, list | tuple) and all(type(line) is int for line in lines)):
                raise ValueError(f"{name} must be a list of line numbers; got {lines!r:.40}")


OPTION_NAMES = tuple(field.name for field in fields(ReadOptions))


class AmbiguousTableError(ValueError):
    """The table needs a decision. `choices` maps the label of each answer to the options that select it."""

    def __init__(self, question: str, choices: dict[str, dict[str, Any]]) -> None:
        answers = (
            f"{', '.join(f'{name}={value!r}' for name, value in options.items())} for “{label}”"
            for label, options in choices.items()
        )
        super().__init__(f"{question}. Pass {', or '.join(answers)}")
        self.question, self.choices = question, choices
