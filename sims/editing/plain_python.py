"""Lets a kernel run as plain Python, where `sims.lanes` are arrays that `min`, `max` and `math.sqrt` would reject."""

import builtins
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from sims.jit.function import CompiledFunction
from sims.jit.patching import patch_attribute


def _extend_to_arrays(builtin: Callable[..., Any], ufunc: np.ufunc) -> Callable[..., Any]:
    def select_extremum(*values: Any, **options: Any) -> Any:
        is_elementwise = len(values) == 2 and np.ndarray in (type(values[0]), type(values[1])) and not options
        return ufunc(*values) if is_elementwise else builtin(*values, **options)

    return select_extremum


LANE_BUILTINS = {"min": _extend_to_arrays(min, np.minimum), "max": _extend_to_arrays(max, np.maximum)}


def patch_square_root() -> None:
    """This is permanent, and must precede any fingerprint, which has the identity of `math.sqrt`."""

    @patch_attribute(math, "sqrt")
    def compute_square_root(original: Any, value: Any) -> Any:
        return np.sqrt(value) if type(value) is np.ndarray else original(value)


def run_as_python(function: CompiledFunction, arguments: tuple[Any, ...]) -> Any:
    """The built-ins are replaced only during the call, since they would slow the rest of the model."""
    replacements = LANE_BUILTINS if "sims.lanes" in sys.modules else {}
    previous = {name: vars(builtins)[name] for name in replacements}
    vars(builtins).update(replacements)
    try:
        # Compiled code yields infinity and NaN without a warning.
        with np.errstate(divide="ignore", invalid="ignore"):
            return function.run_as_python(arguments)
    finally:
        vars(builtins).update(previous)
