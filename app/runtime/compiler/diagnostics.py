"""Explains why a function cannot run in the browser, at the author's line and with a remedy."""

import dis
import linecache
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sims.jit.checks import is_model_source

from ...support.errors import BuildError
from .frontend import call_sites

OBJECT_MODE_REMEDY = "It needs Python objects, as `objmode` does. Do that part outside the compiled function."
#: By a pattern of the missing symbol.
REMEDIES = {
    r"numba_(ez_|xx)": "Of np.linalg, the browser has `solve`, `inv`, `det`, and `norm` except a matrix's 2-norm. "
    "Call this one from plain Python, outside the compiled function.",
    r"numba\.dynamic": "It refers to an object on this machine, such as a C function. Write it in Python.",
    r"_?Py|numba_(gil|unpickle|do_raise)": OBJECT_MODE_REMEDY,
    r"": "Do that part outside the compiled function, or write it as a loop.",
}

type Position = tuple[str, int]


def create_refusal(function: Callable[..., Any], position: Position | None, reason: str) -> BuildError:
    """Return the error for `function`. With no `position`, it points at the definition."""
    code = function.__code__
    path, line = position or (code.co_filename, code.co_firstlineno)
    while linecache.getline(path, line).lstrip().startswith("@"):
        line += 1
    source = linecache.getline(path, line).strip()
    return BuildError(f"{path}, line {line}: kernel {code.co_name} cannot be compiled.\n    {source}\n{reason}")


def explain_compile_error(function: Callable[..., Any], error: Exception) -> BuildError:
    """Shorten Numba's report of code that it cannot compile."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    positions = [
        (str(Path(path).resolve()), int(line)) for path, line in re.findall(r'File "(.+)", line (\d+)', report)
    ]
    # Numba lets a misspelt attribute through as Python's own error, which has no position.
    if isinstance(error, AttributeError):
        positions += _find_uses(function, error.name)
    lines = [line for line in report.splitlines() if line.strip() and not line.startswith("Failed in nopython mode")]
    cause = re.split(r"\n(?:File \"|During: |There are \d+ candidate)", "\n".join(lines))[0]
    remedy = (
        "Compiled code may use what Numba supports in nopython mode, and call functions that are marked @njit, "
        "@kernel or @inline. Do anything else outside it."
    )
    position = next((position for position in positions if is_model_source(position[0])), None)
    return create_refusal(function, position, f"{cause}\n{remedy}")


def explain_missing_symbol(function: Callable[..., Any], symbol: str, module_text: str) -> BuildError:
    """Search from `symbol` through its callers for a call that the author wrote."""
    bodies = dict(re.findall(r'^define [^@]*@"?([^"(]+)"?\((.*?)^}', module_text, flags=re.M | re.S))
    pending, position = [symbol], None
    for callee in pending:
        callers = [name for name, body in bodies.items() if re.search(rf'@"?{re.escape(callee)}\b', body)]
        if location := next((call_sites[name, callee] for name in callers if (name, callee) in call_sites), None):
            position = location.path, location.line
            break
        pending += [name for name in callers if name not in pending]
    remedy = next(text for pattern, text in REMEDIES.items() if re.match(pattern, symbol))
    return create_refusal(function, position, f"It calls {symbol}, which the browser lacks. {remedy}")


def explain_object_mode(function: Callable[..., Any]) -> BuildError:
    position = next(_find_uses(function, "objmode"), None)
    return create_refusal(function, position, OBJECT_MODE_REMEDY)


def _find_uses(function: Callable[..., Any], name: str | None) -> Iterator[Position]:
    for instruction in dis.get_instructions(function.__code__):
        if instruction.argval == name and instruction.positions and instruction.positions.lineno:
            yield function.__code__.co_filename, instruction.positions.lineno


def describe_unsupported_type(function: Callable[..., Any], value_type: Any) -> str:
    code = function.__code__
    return (
        f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name} will run as plain Python in the browser, "
        f"because a value of type {value_type} cannot pass between Python and compiled code there. "
        "Pass numbers, strings, arrays and tuples."
    )
