"""Kernels on the host: compiled late, checked in tests, and never stale."""

import subprocess
import sys

import numpy as np
import pytest

from sims import kernel
from sims.arrays import F32Vector

CALLER = "import callee\nfrom sims import kernel\n@kernel\ndef call(x: int) -> int:\n    return callee.scale(x)\n"
CALLEE = "from sims import inline\nFACTOR = {}\n@inline\ndef scale(x):\n    return x {} FACTOR\n"


@kernel(boundscheck=False)
def read_item(values: F32Vector, index: int) -> float:
    return values[index]


def test_bounds_are_checked_under_test():
    with pytest.raises(IndexError):
        read_item(np.zeros(3, np.float32), 3)


UNCHECKED_SCRIPT = """
{imports}
@numba.njit("float64(float64[:], int64)", parallel=True, cache=True)
def read_past_end(values, count):
    total = 0.0
    for index in numba.prange(count):
        total += values[index]
    return total
read_past_end(np.ones(3), 4)
"""


@pytest.mark.parametrize("imports", ["import numba, numpy as np, sims", "import sims, numba, numpy as np"])
def test_njit_is_checked_by_default_on_host(tmp_path, monkeypatch, imports):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    (tmp_path / "model.py").write_text(UNCHECKED_SCRIPT.format(imports=imports))
    process = subprocess.run([sys.executable, "model.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "IndexError: index is out of bounds (model.py, line 7, in read_past_end)" in process.stderr


def test_disk_cache_tracks_callee_in_other_file(tmp_path):
    def run_caller(factor, operator):
        (tmp_path / "callee.py").write_text(CALLEE.format(factor, operator))
        hits = "len(caller.call.dispatcher.stats.cache_hits)"
        script = f"import sys, caller; print('numba' in sys.modules, caller.call(7), {hits})"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert run_caller(2, "*") == ["False", "14", "0"]
    assert run_caller(2, "*") == ["False", "14", "1"]
    assert run_caller(3, "*") == ["False", "21", "0"]
    assert run_caller(3, "+") == ["False", "10", "0"]
