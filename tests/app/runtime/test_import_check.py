"""Which import errors stop a build, which give a warning, and which are ignored."""

from types import SimpleNamespace

import pytest

from livefig.runtime import import_check, pyodide
from livefig.runtime.libraries import Package
from livefig.support.errors import BuildError

PATHS = ["solver/__init__.pyc", "solver/pure.pyc", "solver/core.cpython-314-wasm32-emscripten.so", "solver.libs/lib.so"]


@pytest.fixture
def check_with_errors(monkeypatch):
    def check(errors, required_modules=()):
        def find_import_errors(modules, *_):
            assert modules == ["solver", "solver.core"]
            return errors

        monkeypatch.setattr(import_check, "_find_import_errors", find_import_errors)
        catalogue = [{"files": [(f"{pyodide.SITE_PACKAGES}/{path}", 0) for path in PATHS]}]
        library = SimpleNamespace(read_catalogue=lambda: catalogue)
        import_check.check_imports({Package("solver", "1.0", None, ""): library}, None, {*required_modules})

    return check


def test_abi_error_in_submodule_stops_build(check_with_errors):
    with pytest.raises(BuildError, match=r"solver 1\.0 does not work with the browser's NumPy"):
        check_with_errors({"solver.core": "ValueError: numpy.dtype size changed, may indicate binary incompatibility"})


def test_other_error_stops_build_only_if_model_imports_module(check_with_errors, capsys):
    errors = {"solver": "ModuleNotFoundError: No module named 'tkinter'"}
    check_with_errors(errors)
    assert capsys.readouterr().err == ""
    with pytest.raises(BuildError, match=r"(?s)does not work in the browser's Python.*tkinter"):
        check_with_errors(errors, ["solver"])


def test_linking_error_in_submodule_is_a_warning(check_with_errors, capsys):
    check_with_errors({"solver.core": "ImportError: could not load dynamic lib: core.so"}, ["solver"])
    assert "Warning: part of solver 1.0" in capsys.readouterr().err
