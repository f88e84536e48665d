"""Compiled code runs only where it equals the edited source. The kernels are real WebAssembly, in a real worker."""

import builtins
import random
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from editing_driver import apply_replacements
from hypothesis import example, given
from hypothesis import strategies as st

PARTS, KERNELS, MODEL = "gears/parts.py", "gears/kernels.py", "gears/model.py"
#: {(path, old text, new text): the functions that must then run as plain Python}
MUTATIONS = {
    (KERNELS, "x + 11.0", "x + 12.0"): {"standalone"},
    (KERNELS, "y * y", "y + y"): {"standalone"},
    (PARTS, "RATIO * x", "RATIO / x"): {"inlining"},
    (PARTS, "RATIO = 2.0", "RATIO = 2.5"): {"inlining", "qualified", "square", "broadcasting"},
    (PARTS, "x + amount", "x - amount"): {"shift", "calling", "indirect", "applying"},
    (PARTS, "amount=5.0", "amount=6.0"): {"shift", "calling", "indirect", "applying"},
    (KERNELS, "+ 13.0", "+ 14.0"): {"calling", "indirect", "applying"},
    (KERNELS, "GAIN = 7.0", "GAIN = 8.0"): {"reading"},
    (MODEL, "from . import kernels\n", "from . import kernels\n\nkernels.GAIN += 2\n"): {"reading"},
    (PARTS, "[1.0, 2.0]", "[1.0, 3.0]"): {"reading"},
    (PARTS, "Pair(3.0, 4.0)", "Pair(3.0, 9.0)"): {"limited"},
    (PARTS, '"low high"', '"high low"'): {"limited"},
    (PARTS, '"start end"', '"end start"'): {"measuring"},
    (PARTS, "x * x +", "x * x * x +"): {"square", "broadcasting"},
    (KERNELS, "fastmath=False", "fastmath=True"): {"broadcasting"},
    (KERNELS, "x**exponent", "x ** (exponent + 1)"): {"power"},
    (MODEL, "3 if self.is_cubic else 2", "5 if self.is_cubic else 4"): {"power"},
    (KERNELS, "scale, shift, square\n", "shift, square\n\nscale = shift\n"): {"inlining"},
}


def add_comments(source, generator):
    """Insert comments, blank lines and docstrings, which change no behaviour."""
    lines = []
    for line in source.split("\n"):
        lines += generator.choices(["", "# A comment, in ünïcode."], k=generator.choice([0, 0, 1, 3]))
        lines.append(line + generator.choice(["", "  # A remark."]))
        if line.startswith("def ") and generator.random() < 0.5:
            lines.append('    """A docstring."""')
    return "\n".join(lines)


def compute_expected(sources, exponent):
    """Run the sources on the host, with decorators that do nothing."""

    def decorate(function=None, **_):
        return function or decorate

    decorators = SimpleNamespace(njit=decorate, vectorize=decorate, kernel=decorate, inline=decorate)
    decorators.Simulation, decorators.command = object, decorate
    package = SimpleNamespace()

    def import_module(name, globals=None, locals=None, fromlist=(), level=0):
        if level:
            return getattr(package, name) if name else package
        return decorators if name in {"numba", "sims"} else builtins.__import__(name, globals, locals, fromlist)

    for name in ("parts", "kernels", "model"):
        setattr(package, name, module := ModuleType(name))
        module.__builtins__ = vars(builtins) | {"__import__": import_module}
        exec(sources[f"gears/{name}.py"], vars(module))
    sim = SimpleNamespace(x=1.5, is_cubic=exponent == 3)
    package.model.Gears.reset(sim)
    return package.model.Gears.readouts(sim)


@pytest.fixture(scope="module")
def gears(driver):
    return driver.start("gears")


def list_reasons(reply):
    return {item["name"]: item["reason"] for item in reply["plain_python"]}


def check_mutations(gears, mutations, seed, is_cubic):
    generator = random.Random(seed)
    sources = apply_replacements(gears.sources, mutations)
    sources = {path: add_comments(source, generator) for path, source in sources.items()}
    reply = gears.request(["edit", {"sources": sources, "open": {"query": {"is_cubic": str(is_cubic)}}}])
    assert "error" not in reply, reply["error"]
    expected = compute_expected(sources, 3 if is_cubic else 2)
    assert {name: reply["readouts"][name] for name in expected} == pytest.approx(expected)
    assert list_reasons(reply).keys() == set().union(*map(MUTATIONS.get, mutations))


@given(st.lists(st.sampled_from([*MUTATIONS]), unique=True, max_size=5), st.integers(), st.booleans())
@example([], 0, False)
@example([], 1, True)
def test_edits_never_run_old_code_and_keep_the_rest_compiled(gears, mutations, seed, is_cubic):
    check_mutations(gears, mutations, seed, is_cubic)


@pytest.mark.parametrize("mutation", MUTATIONS, ids=lambda mutation: mutation[2])
def test_single_edit(gears, mutation):
    check_mutations(gears, [mutation], seed=0, is_cubic=False)


def test_unedited_kernel_runs_its_compiled_code(gears):
    """Only compiled code ignores the Python function's own code."""
    sabotage = "kernels.standalone(1.0); kernels.standalone.py_func = None; self.power ="
    reply = gears.edit((KERNELS, "GAIN = 7.0", "\n\nGAIN = 8.0"), (MODEL, "self.power =", sabotage))
    assert reply["readouts"]["standalone"] == 12.5**2


def test_reasons_and_locations(gears):
    definition = "@kernel\ndef extra(x: float) -> float:\n    return 1 / np.float64(x)\n\n\nGAIN = extra(0.0)"
    reply = gears.edit((KERNELS, "+ 13.0", "+ 14.0"), (KERNELS, "GAIN = 7.0", definition))
    reasons = {"calling": "edited", "indirect": "dependency", "reading": "dependency", "extra": "new"}
    assert list_reasons(reply) == reasons | {"applying": "types"}
    line = gears.sources[KERNELS].split("\n").index("GAIN = 7.0") + 1
    assert {"name": "extra", "reason": "new", "file": KERNELS, "line": line} in reply["plain_python"]
    assert "output" not in reply
    assert "plain_python" not in gears.request(["step", 1])


@pytest.mark.parametrize(
    ("statement", "expected"), [("kernels.GAIN = self.x", 3 * 3 + 2), ("kernels.OFFSETS[1] = self.x", 7 * 3 + 3)]
)
def test_global_that_changes_after_the_first_call(gears, statement, expected):
    assert gears.edit((MODEL, "        self.reset()", f"        {statement}"))["plain_python"] == []
    reply = gears.request(["set", {"x": 3}])
    assert reply["readouts"]["reading"] == expected
    assert list_reasons(reply) == {"reading": "dependency"}


def test_error_in_compiled_kernel_follows_its_line(gears):
    replacement = KERNELS, "    total = 0.0\n", "    # One.\n    total = 0.0\n    # Two.\n"
    assert gears.edit(replacement)["plain_python"] == []
    exception = gears.request(["command", ["read_item", 5]])["exception"]
    lines = apply_replacements(gears.sources, [replacement])[KERNELS].split("\n")
    assert (exception["type"], exception["file"]) == ("IndexError", KERNELS)
    assert lines[exception["line"] - 1] == "    return total + values[index]"
    assert "line" not in exception["message"]


def test_lanes_run_as_plain_python(gears):
    """This model does not ship `sims.lanes`, so the edit stands in for its import."""
    definition = """import math, sys
sys.modules["sims.lanes"] = sys
@njit
def clamp_root(values):
    return max(min(math.sqrt(values), 3.0), 2.0)
print(clamp_root(np.array([1.0, 16.0])).tolist())
GAIN = 7.0"""
    reply = gears.edit((KERNELS, "GAIN = 7.0", definition))
    assert reply["output"]["text"] == "[2.0, 3.0]\n"
    assert list_reasons(reply) == {"clamp_root": "new"}


def test_vectorized_function_broadcasts_as_plain_python(gears):
    command = MODEL, "kernels.indexing(np.arange(2.0), index)", "kernels.square(np.arange(3.0)).tolist()"
    reply = gears.edit((PARTS, "x * x +", "x -"), command, then=[["command", ["read_item", 0]]])
    assert reply["results"][1]["value"] == (np.arange(3.0) - 2).tolist()
