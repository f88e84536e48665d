"""Packages from a lock, through the build and in the browser.

Pyodide's own files are not available to the tests. A local lock lists ContourPy's real wheel in their place, and a
package that is compiled here and links to shared libraries as SciPy and OpenBLAS do.
"""

import json
import shutil
import subprocess
import sys

import pytest
from registries import write_lock, write_wheel, write_zip
from side_modules import PYTHON_HEADER, compile_side_module

from livefig import manifest
from livefig.runtime import build_runtime, pyodide
from livefig.runtime.extra_packages import warn_of_mixed_versions
from livefig.runtime.libraries import BASE_VERSIONS, Package
from livefig.runtime.lock import SOURCE_VARIABLE, load_lock
from livefig.runtime.resolver import get_marker_environment
from livefig.runtime.wheels import fetch_wheel
from livefig.site.builder import build_site
from livefig.site.figure_import import import_figure
from livefig.support.errors import BuildError

EXTENSION_SOURCE = """
int get_shared_term(void), get_vendored_term(void);
void *PyInit_extension(void) {
    void *module = PyModule_Create2(&definition, 3);
    PyModule_AddIntConstant(module, "total", get_shared_term() + get_vendored_term());
    return module;
}
"""
MODEL = """\
from sims import Simulation
class Model(Simulation):
    def frame(self): return {{}}
    def solve(self):
        import {}
"""
FUNCTION_FIGURE = """\
from livefig import interact
from {} import special

@interact(x=(0.0, 1.0))
def curve(x=0.5):
    return {{"x": [0, x], "y": special.erf([0, x])}}
"""
#: Prints the modules outside SciPy that its subpackages import from NumPy and the standard library.
SCIPY_IMPORTS_SCRIPT = """
import builtins, json, sys
names, original_import = set(), builtins.__import__
def record_import(name, globals=None, locals=None, fromlist=(), level=0):
    module = original_import(name, globals, locals, fromlist, level)
    if not level and (globals or {}).get("__name__", "").startswith("scipy"):
        names.update({name, *(f"{name}.{item}" for item in fromlist or ())} & sys.modules.keys())
    return module
builtins.__import__ = record_import
from scipy import fft, integrate, interpolate, linalg, ndimage, optimize, signal, sparse, spatial, special, stats
print(json.dumps(sorted(name for name in names if name.partition(".")[0] in {"numpy", *sys.stdlib_module_names})))
"""


@pytest.fixture(scope="module")
def lock_path(tmp_path_factory):
    directory, scratch = tmp_path_factory.mktemp("mirror"), tmp_path_factory.mktemp("objects")
    shutil.copy(fetch_wheel("contourpy==1.4.0"), directory)
    shared_path, vendored_path = scratch / "libshared.so", scratch / "libvendored.so"
    shared = compile_side_module(shared_path, "int get_shared_term(void) { return 40; }")
    write_zip(directory / "libshared-1.0.zip", {shared_path.name: shared})
    vendored = compile_side_module(vendored_path, "int get_vendored_term(void) { return 2; }")
    linker_arguments = [shared_path, vendored_path, "-rpath", "$ORIGIN/../linked.libs"]
    extension = compile_side_module(scratch / "extension.so", PYTHON_HEADER + EXTENSION_SOURCE, *linker_arguments)
    files = {"linked/extension.cpython-314-wasm32-emscripten.so": extension, "linked.libs/libvendored.so": vendored}
    write_wheel(directory, "linked", tag=f"cp314-cp314-{pyodide.PLATFORM}", files=files)
    write_wheel(directory, "outdated", files={"outdated.py": "import numpy\nnumpy.float_"})
    return write_lock(directory, {"contourpy": ["numpy"], "linked": ["libshared"]})


@pytest.fixture(scope="module")
def evaluate(create_evaluator, lock_path):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv(SOURCE_VARIABLE, str(lock_path))
        return create_evaluator("packaged:Packaged")


def test_imported_package_runs_in_browser(evaluate):
    assert evaluate("self.frame()['contour']['y'].tolist()") == [0.25, 0.25]


def test_shared_libraries_load_on_first_import(evaluate):
    assert evaluate("self.compute_sum()") == 42


def test_marker_environment_matches_browser(evaluate):
    expressions = {
        "implementation_name": "sys.implementation.name",
        "os_name": "os.name",
        "platform_machine": "platform.machine()",
        "platform_python_implementation": "platform.python_implementation()",
        "platform_release": "platform.release()",
        "platform_system": "platform.system()",
        "platform_version": "platform.version()",
        "python_full_version": "platform.python_version()",
        "sys_platform": "sys.platform",
    }
    scope = "{name: __import__(name) for name in ('os', 'platform', 'sys')}"
    actual = {marker: evaluate(f"eval({expression!r}, {scope})") for marker, expression in expressions.items()}
    assert actual.items() <= get_marker_environment(load_lock()).items()


def test_browser_has_modules_that_scipy_imports(evaluate):
    """The host's SciPy shows what the browser's needs of the trimmed NumPy and standard library."""
    modules = json.loads(subprocess.check_output([sys.executable, "-c", SCIPY_IMPORTS_SCRIPT]))
    assert {"numpy.linalg", "ctypes"} <= {*modules}
    source = f"from numpy import *; import {', '.join(modules)}"
    assert evaluate(f"exec({source!r}, scope := {{}}) or 'ndarray' in scope")


def test_numpy_incompatibility_stops_build(lock_path, tmp_path, monkeypatch):
    monkeypatch.delenv(SOURCE_VARIABLE)
    (tmp_path / "model.py").write_text(MODEL.format("outdated"))
    message = rf"(?s)outdated 1.0 does not work with the browser's NumPy {BASE_VERSIONS['numpy']}.*np\.float_"
    with pytest.raises(BuildError, match=message):
        build_runtime({"model:Model": []}, tmp_path, str(lock_path))


def test_manifest_source_is_used_for_imported_scipy(tmp_path, monkeypatch, wheel_directory):
    """The lock lists a file that the source lacks, so the error must name both and the import."""
    monkeypatch.delenv(SOURCE_VARIABLE)
    for name in "wheels", "curve":
        (tmp_path / name).mkdir()
    path = write_wheel(tmp_path / "wheels", "scipy", "0.0")
    write_lock(path.parent)
    path.unlink()
    (tmp_path / "curve" / "figure.py").write_text(FUNCTION_FIGURE.format("scipy"))
    manifest_text = "version: 1\ntitle: T\npackage_source: wheels/pyodide-lock.json\nsections: [{figures: [curve]}]"
    (tmp_path / "panel.yaml").write_text(manifest_text)
    with pytest.raises(BuildError, match=r"(?s)figure\.py, line 2 imports scipy.*wheels: it has no such file"):
        build_site(manifest.load_manifest(tmp_path), tmp_path / "site")


def test_package_missing_on_host_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    (tmp_path / "curve.py").write_text(FUNCTION_FIGURE.format("sklearn"))
    with pytest.raises(BuildError, match=r"curve\.py, line 2: .*pip install scikit-learn"):
        import_figure(tmp_path / "curve.py", tmp_path)


def test_mixed_versions_are_reported(capsys):
    versions = [("solver", "1.0"), ("solver", "2.0"), ("helper", "1.0"), ("helper", "1.0")]
    warn_of_mixed_versions(Package(name, version, None, "") for name, version in versions)
    output = capsys.readouterr().err
    assert "solver 1.0 and 2.0" in output and "helper" not in output
