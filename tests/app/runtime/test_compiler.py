"""What the compiler makes, and what it refuses."""

import json
import subprocess
import sys
import textwrap

import pytest

HEADER = """\
import numba
import numpy as np
from sims import inline, kernel
from sims.arrays import F64Matrix
def plain(x):
    return x
@inline
def factorize(a):
    return np.linalg.cholesky(a)  # callee
"""
#: The body of `def NAME(a)`, whose marked line is to blame, and a word of the remedy.
REFUSED = {
    "callee": ("a[0, 0] = factorize(a)[0, 0]", "plain Python"),
    "uncompiled": ("a[0, 0] = plain(1)  # uncompiled", "@njit"),
    "misspelt": ("a[0, 0] = np.sinn(1)  # misspelt", "sinn"),
    "objects": ("with numba.objmode():  # objects\n    plain(1)", "outside the compiled function"),
}
COLLECT = """
import json
from livefig.support.errors import BuildError
from livefig.runtime.compiler import environment, functions, module
import faulty
messages = {}
for function in functions.collect_functions():
    try:
        module.link_variants([module.compile_signature(function, *function.get_signatures())])
    except BuildError as error:
        messages[function.py_func.__name__] = str(error)
print(json.dumps(messages))
"""


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "faulty.py"
    definitions = [f"def {name}(a: F64Matrix):\n{textwrap.indent(body, '    ')}" for name, (body, _) in REFUSED.items()]
    path.write_text(HEADER + "".join(f"@kernel\n{definition}\n" for definition in definitions))
    return path, json.loads(subprocess.check_output([sys.executable, "-c", COLLECT], cwd=path.parent))


@pytest.mark.parametrize("name", REFUSED)
def test_compile_error_names_kernel_line_and_remedy(refusals, name):
    path, messages = refusals
    line = next(k for k, text in enumerate(path.read_text().splitlines(), 1) if text.endswith(f"# {name}"))
    assert messages[name].startswith(f"{path}, line {line}: kernel {name} cannot be compiled.")
    assert REFUSED[name][1] in messages[name]


def test_only_reordered_sum_vectorises(author_directory, tmp_path):
    command = [sys.executable, "-m", "livefig.runtime.compiler", "probe", "--out", tmp_path]
    verdicts = dict(
        line.split(": ") for line in subprocess.check_output(command, cwd=author_directory, text=True).splitlines()
    )
    assert "vectorised" in verdicts["probe.add"]
    assert "vectorised" in verdicts["probe.reordered_sum"]
    assert "scalar" in verdicts["probe.compensated_sum"]
    assert "f32x4.add" in (tmp_path / "probe.add.s").read_text()
    assert (tmp_path / "probe.add.wasm").read_bytes().startswith(b"\0asm")


def test_importing_linker_leaves_environment_unchanged():
    script = "import os; before = dict(os.environ); import livefig.runtime.compiler.linker; print(os.environ == before)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True"


def test_compiler_refuses_process_with_host_numba():
    script = "import numba, livefig.runtime.compiler.service"
    assert (
        "a process of its own" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
