"""Ordinary Numba code gives the same results, compiled, in the browser as on the host."""

import ast
import importlib
import re
import sys
from pathlib import Path

import pytest

AUTHOR_DIRECTORY = Path(__file__).with_name("author")
sys.path.append(str(AUTHOR_DIRECTORY))
features = importlib.import_module("features")
sys.path.pop()


@pytest.fixture(scope="module")
def evaluate(create_evaluator):
    return create_evaluator("features:Features")


def assert_close(actual, expected):
    if isinstance(expected, list):
        assert isinstance(actual, list) and len(actual) == len(expected), (actual, expected)
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair)
    else:
        assert actual == (pytest.approx(expected, rel=1e-11, abs=1e-13) if isinstance(expected, float) else expected)


@pytest.mark.parametrize("expression", features.TRACED)
def test_browser_matches_host_without_fallback(evaluate, expression):
    expected = features.run_case(expression)
    assert not re.search("TypingError|NameError|RuntimeError", str(expected))
    assert_close(ast.literal_eval(evaluate(f"repr(run_case({expression!r}))")), expected)


def test_broadcasting_matches_numpy(evaluate):
    (expression,) = (text for text in features.TRACED if "BLOCKS" in text)
    assert evaluate(expression) == [True] * len(features.BLOCKS) ** 2


def test_bad_index_names_file_and_line(evaluate):
    lines = (AUTHOR_DIRECTORY / "features.py").read_text("utf-8").splitlines()
    line = next(number for number, text in enumerate(lines, 1) if text.endswith("# bad index"))
    expected = f"IndexError: index is out of bounds (features.py, line {line}, in fail)"
    assert evaluate("run_case('fail(2, 9)')")[0] == expected
    for mode in 3, 6:
        assert evaluate(f"run_case('fail({mode}, 9)')")[0].startswith("IndexError: index is out of")


def test_unseen_types_run_as_python_and_report_once(evaluate):
    first, second = (evaluate("run_case('double_in_place(np.float32([1, 2]))')") for _ in range(2))
    assert first[0] == second[0] == ["float32", [2, 4]]
    assert "runs as plain Python" in first[2] and '"(float32[::1],)"' in first[2] and second[2] == ""


def test_annotations_compile_function_that_build_never_called(evaluate):
    assert evaluate("run_case('never_traced(np.ones(2), 3)')") == [["float64", [3, 3]], "", ""]


def test_writing_read_only_array_raises_on_both(evaluate):
    expression = "shift_rows(freeze(np.ones((2, 2))[:, :1]), np.ones((2, 2))[:, :1])"
    assert evaluate(f"run_case({expression!r})")[0] == "ValueError: assignment destination is read-only"
    assert features.run_case(expression)[0].startswith("TypingError")


def test_overflow_of_default_integer_array_raises(evaluate):
    assert evaluate("run_case('double_in_place(np.array([2**30]))')")[0].startswith("OverflowError")


def test_allocation_beyond_browser_memory_raises(evaluate):
    assert evaluate("run_case('allocate(5 * 10**9)')")[0].startswith("MemoryError")


@pytest.mark.parametrize("expression", ["fail(1, 10**5)", "pass_through(np.ones(10**5))", "use_containers(5000)"])
def test_memory_levels_off(evaluate, expression):
    measure = "__import__('pyodide_js')._module.HEAPU8.length"
    sizes = [evaluate(f"repeat_case({expression!r}, {count}) or {measure}") for count in (5, 300)]
    assert sizes[0] == sizes[1]
