"""Runs programs under stock Numba, serially and with bounds checks. It must not import `sims`, which patches Numba.

Each line of stdin is a JSON list: a module's name, then the other arguments of `run_program`. Each line of stdout is a
JSON result.
"""

import importlib
import json
import sys
from functools import partial
from typing import Any

import numba

from .programs.timing import run_program


def apply_decorator(decorator: Any, *arguments: Any, **options: Any) -> Any:
    """Override the options of the programs' functions only, since Numba's own modules use the same decorators."""
    if sys._getframe(1).f_globals["__name__"].startswith("benchmarks.programs."):
        # Numba's disk cache does not distinguish code that was compiled with other options.
        options |= {"boundscheck": True, "parallel": False, "cache": False}
    return decorator(*arguments, **options)


def serve_requests() -> None:
    numba.jit, numba.njit = partial(apply_decorator, numba.jit), partial(apply_decorator, numba.njit)
    for line in sys.stdin:
        module_name, *arguments = json.loads(line)
        result = run_program(importlib.import_module(f"benchmarks.programs.{module_name}"), *arguments)
        if "sims" in sys.modules:
            raise RuntimeError(f"{module_name} imported sims, so Numba is no longer the stock baseline")
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    serve_requests()
