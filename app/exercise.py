"""A change to a figure's source for the reader to try, with its solution."""

from dataclasses import KW_ONLY, dataclass, field
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Exercise:
    """One entry of the page's "Change the code" section."""

    title: str
    #: Markdown, with $equations$.
    prompt: str
    _: KW_ONLY
    #: The code to change, which must occur once in `module`. The editor opens at its first line.
    target: str
    #: The code that replaces `target`. Both are dedented, and then indented like the line on which `target` starts.
    solution: str
    #: One of the figure's `source`; by default the first.
    module: ModuleType | None = None
    #: The settings at which to try it. They apply when the reader opens the exercise.
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("title", "prompt", "target", "solution"):
            if not (isinstance(value := getattr(self, name), str) and value.strip()):
                raise TypeError(f"an Exercise's {name} must be a string that is not blank; got {value!r}")
        if not isinstance(self.module, ModuleType | None):
            raise TypeError(f"an Exercise's module must be an imported module; got {self.module!r}")
        if not isinstance(self.settings, dict):
            raise TypeError(f"an Exercise's settings must be a dict; got {self.settings!r}")
