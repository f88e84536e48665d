"""Distinguishes a ValueError that rejects a reader's input from one that a bug in the model caused."""

import opcode
from json import JSONDecodeError

#: How the errors of `float`, `int` and `date.fromisoformat` begin. Their cause is the text, wherever they are raised.
CONVERSION_MESSAGES = ("could not convert string", "invalid literal for int()", "Invalid isoformat string")
#: Modules whose errors count as refusals: a kernel's `raise` surfaces in the first, and the second has `np.loadtxt`.
INPUT_ERROR_MODULES = {"sims.kernels", "sims.jit.function", "numpy.lib._npyio_impl"}
#: Packages whose errors describe an array that the model passed, and not the reader's input.
NUMERICAL_PACKAGES = {"numpy", "scipy"}


def is_input_error(error: ValueError) -> bool:
    """Return whether `error` came from a `raise` statement outside NumPy and SciPy, or from parsing text."""
    entry = error.__traceback__
    assert entry
    while entry.tb_next:
        entry = entry.tb_next
    module = entry.tb_frame.f_globals.get("__name__", "")
    if (
        module in INPUT_ERROR_MODULES
        or isinstance(error, JSONDecodeError)
        or str(error).startswith(CONVERSION_MESSAGES)
    ):
        return True
    is_explicit = entry.tb_frame.f_code.co_code[entry.tb_lasti] == opcode.opmap["RAISE_VARARGS"]
    return is_explicit and module.partition(".")[0] not in NUMERICAL_PACKAGES
