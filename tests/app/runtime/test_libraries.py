"""Which of a package's files reach a site, and its notice."""

from registries import write_wheel

from livefig.runtime.libraries import trim_files
from livefig.runtime.licences import write_notice
from livefig.runtime.wheels import read_installed_files


def test_trimming_keeps_only_run_time_files():
    required = {
        "plain/__init__.py": b"",
        "plain.libs/libblas.so.3": b"",
        "plain-1.0.dist-info/METADATA": b"",
        "stubbed/__init__.py": b"__getattr__, *_ = lazy.attach_stub(__name__, __file__)",
        "stubbed/__init__.pyi": b"",
        "runner/__init__.py": b"from .tests.runner import TestRunner",
        "runner/tests/runner.py": b"",
    }
    unused = ["plain/__init__.pyi", "plain/tests/helper.py", "plain/blas.pxd", "plain-1.0.dist-info/RECORD"]
    unused += ["plain-1.0.data/scripts/plain", "runner/tests/test_runner.py"]
    assert trim_files(required | dict.fromkeys(unused, b"")) == required


def test_notice_includes_vendored_licences(tmp_path):
    files = {
        "solver-1.0.dist-info/licenses/terms.txt": "own terms",
        "solver-1.0.data/platlib/solver/qhull/COPYING_QHULL.txt": "vendored terms",
        "solver/LICENSE.py": "code",
    }
    path = write_wheel(tmp_path, "solver", files=files)
    write_notice(tmp_path, path, read_installed_files(path))
    notice = (tmp_path / "solver-1.0.txt").read_text()
    assert "own terms" in notice and "==== solver/qhull/COPYING_QHULL.txt\n\nvendored terms" in notice
    assert "code" not in notice


def test_missing_licence_is_reported(tmp_path, capsys):
    path = write_wheel(tmp_path, "solver")
    write_notice(tmp_path, path, read_installed_files(path))
    assert "has no licence file" in (tmp_path / "solver-1.0.txt").read_text()
    assert "Check its terms" in capsys.readouterr().err
