"""A call to a kernel means the same on the host and in the browser."""

import importlib
import json
import subprocess
import sys

import numpy as np
import pytest

ONES = "np.ones(4, 'f4')"
CASES = {
    "sum_or_multiply(3, 0.5)": "3.5",
    "sum_or_multiply(3, 0.5, False)": "1.5",
    "sum_or_multiply(np.int32(3), first=np.False_, real=2)": "6.0",
    "sum_or_multiply(1, float('nan'))": "nan",
    "increment(2**62 + 2)": str(2**62 + 3),
    "increment(-2**40)": str(1 - 2**40),
    "(is_odd(7), is_odd(-4))": "(True, False)",
    f"add({ONES}, {ONES})": "None",
    "call_and_get_arrays(add, np.arange(9, dtype='f4'), np.ones(9, 'f4'))[0]": str([float(k) for k in range(1, 10)]),
    "call_and_get_arrays(add, *np.ones((2, 2), 'f4'))": "[[2.0, 2.0], [1.0, 1.0]]",
    "call_and_get_arrays(add, np.ones(0, 'f4'), np.ones(0, 'f4'))": "[[], []]",
    "call_and_get_arrays(add, np.ones(1, 'f4'), np.frombuffer(bytes(4), 'f4'))": "[[1.0], [0.0]]",
    "call_and_get_arrays(shift_left, np.arange(5, dtype='i4'))": "[[1, 2, 3, 4, 4]]",
    "combine_elements(np.arange(24, dtype='f4').reshape(2, 3, 4), np.arange(6.0).reshape(3, 2), np.int32([1, 7]), "
    "np.uint8([0, 9]))": "309070523.0",
    "[index_tuple(index, 2, 3, 5) for index in range(6)]": "[2.0, 3.0, 5.0, 6.0, 15.0, 10.0]",
    "sum_and_product(2, 5)": "(7, 10)",
    "reordered_sum(np.arange(1001, dtype='f4'))": "500500.0",
    # Each small term is lost unless the additions keep their order.
    "compensated_sum(np.float32([2**24] + [1] * 1000))": str(2.0**24 + 1000),
    "checked_sqrt(6.25)": "2.5",
    "checked_sqrt(-1)": 'ValueError: no "real" root \\ é',
    "checked_sqrt(101)": "OverflowError: too large",
    "index_tuple(6, 2, 3, 5)": "IndexError: tuple index out of range (probe.py, line 80, in index_tuple)",
    f"add({ONES}, np.ones(4))": "TypeError: add(): source must be a 1-D array of float32; got a 1-D array of float64",
    f"add(np.ones((2, 2), 'f4'), {ONES})": (
        "TypeError: add(): target must be a 1-D array of float32; got a 2-D array of float32"
    ),
    f"add({ONES}, [1.0])": "TypeError: add(): source must be a 1-D array of float32; got list",
    f"call_and_get_arrays(add, {ONES}[::2], {ONES})[0]": "[2.0, 2.0]",
    f"call_and_get_arrays(add, a := {ONES}, a)[0]": "[2.0, 2.0, 2.0, 2.0]",
    f"call_and_get_arrays(add, (a := {ONES})[1:], a[:3])[0]": "[2.0, 3.0, 4.0]",
    f"call_and_get_arrays(add, a := {ONES}, np.asarray(memoryview(a)))[0]": "[2.0, 2.0, 2.0, 2.0]",
    f"add({ONES}, np.ones(3, 'f4'))": "IndexError: index is out of bounds (probe.py, line 35, in add)",
    f"add({ONES}, np.ones(4, '>f4'))": (
        "TypeError: add(): source must be a 1-D array of float32; got a 1-D array of >f4"
    ),
    f"add({ONES}, np.ones(4, 'i4'))": (
        "TypeError: add(): source must be a 1-D array of float32; got a 1-D array of int32"
    ),
    "checked_sqrt(np.float64(6.25))": "2.5",
    "checked_sqrt(1.0, 2.0)": "TypeError: too many positional arguments",
    "increment(-2**63 - 1)": "OverflowError: increment(): value does not fit in 64 bits",
    "increment(1.5)": "TypeError: increment(): value must be int; got float",
    "increment(2**63)": "OverflowError: increment(): value does not fit in 64 bits",
    "checked_sqrt('4')": "TypeError: checked_sqrt(): value must be float; got str",
    "checked_sqrt()": "TypeError: missing a required argument: 'value'",
}


@pytest.fixture
def probe(author_directory, monkeypatch):
    monkeypatch.syspath_prepend(author_directory)
    return importlib.import_module("probe")


@pytest.mark.parametrize("expression", CASES)
def test_call_on_host(probe, expression):
    assert probe.describe_result(expression) == CASES[expression]


@pytest.mark.parametrize("expression", CASES)
def test_call_in_browser(evaluate_in_browser, expression):
    assert evaluate_in_browser(f"describe_result({expression!r})") == CASES[expression]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("add", "*np.ones((2, 4), 'f4')"),
        ("add", "np.ones(1, 'f4'), np.frombuffer(bytes(4), 'f4')"),
        ("sum_or_multiply", "-2**59, 0.5, True"),
        ("sum_or_multiply", "1, 2, True"),
    ],
)
def test_compiled_code_accepts_plain_call(evaluate_in_browser, name, arguments):
    variant = f"__import__('sims').jit.function.variants[{name}.key][0]"
    assert evaluate_in_browser(f"{variant}.call({arguments}) is not NotImplemented") is True


def test_writing_read_only_array_raises(probe, evaluate_in_browser):
    expression = "add(np.frombuffer(bytes(4), 'f4'), np.ones(1, 'f4'))"
    assert evaluate_in_browser(f"describe_result({expression!r})") == "ValueError: assignment destination is read-only"
    assert probe.describe_result(expression).startswith("TypingError")


@pytest.mark.parametrize("x", [0.1, 1.7, 9.25])
def test_math_functions_match_host(probe, evaluate_in_browser, x):
    expression = f"call_and_get_arrays(call_math_functions, {x}, np.ones(9))[0]"
    np.testing.assert_allclose(evaluate_in_browser(expression), eval(expression, vars(probe)), rtol=2e-7)


def test_pyodide_exports_allowed_imports(evaluate_in_browser):
    module = "__import__('pyodide_js')._module"
    # Importing the compiler configures Numba for the integer process.
    script = "from livefig.runtime.compiler.linker import *; print(json.dumps([*KERNEL_IMPORTS, *SUPPORT_IMPORTS]))"
    imports = json.loads(subprocess.check_output([sys.executable, "-c", f"import json; {script}"]))
    assert evaluate_in_browser(f"[name for name in {imports} if not hasattr({module}, '_' + name)]") == []
