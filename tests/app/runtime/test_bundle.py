"""The contents of a runtime bundle, and the errors from building one."""

import json
import re
from compression import zstd

import pytest

from livefig.runtime import build_runtime
from livefig.support.errors import BuildError

MODEL = """\
from sims import Simulation
{}
class Model(Simulation):
    def reset(self): pass
    def step(self): pass
    def frame(self): return {{}}
"""


def list_model_files(runtime_bundle, model):
    """Return the paths of the files in a model's own archives."""
    archives = [
        zstd.decompress(runtime_bundle.files[part["name"]].read_bytes())
        for part in runtime_bundle.get_boot_config(model)["parts"]
    ]
    headers = [json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")]) for data in archives]
    return {path.partition("site-packages/")[2] for header in headers for path, _ in header["files"]}


@pytest.fixture
def project_directory(tmp_path):
    (tmp_path / "mes modèles").mkdir()
    return tmp_path / "mes modèles"


def test_model_ships_only_used_files(runtime_bundle):
    probe, dice = list_model_files(runtime_bundle, "probe:Probe"), list_model_files(runtime_bundle, "dice:Dice")
    assert {"dice.pyc", "faces.txt", "numpy/random/__init__.pyc"} <= dice - probe
    assert "probe.pyc" in probe - dice
    assert "sims/jit/numba_backend.pyc" not in probe | dice


def test_file_names_suit_static_hosts(runtime_bundle):
    assert all(
        re.fullmatch(r"runtime/\w[\w-]*\.[0-9a-f]{16}\.(bin|js)|licences/\w.*\.txt", n) for n in runtime_bundle.files
    )
    assert {
        "licences/pyodide.txt",
        "licences/numpy-2.6.0.txt",
        "licences/param-2.6.0.txt",
    } <= runtime_bundle.files.keys()


def test_edit_changes_only_model_archive(project_directory):
    def get_file_names(source):
        (project_directory / "helper.py").write_text(source, "utf-8")
        return build_runtime({"model:Model": []}, project_directory).files.keys()

    (project_directory / "model.py").write_text(MODEL.format("import helper"))
    assert [name.split(".")[0] for name in get_file_names("X = 'é'") ^ get_file_names("X = 'è'")] == [
        "runtime/model"
    ] * 2


def test_missing_browser_module_is_named(project_directory):
    (project_directory / "model.py").write_text(MODEL.format("import filelock"))
    with pytest.raises(
        BuildError, match=r"modèles.model\.py, line 2: the browser has no module named filelock.*packages"
    ):
        build_runtime({"model:Model": []}, project_directory)


def test_data_file_outside_package_is_refused(project_directory):
    (project_directory.parent / "secret.txt").touch()
    (project_directory / "model.py").write_text(MODEL.format("DATA_FILES = ['../secret.txt']"))
    with pytest.raises(BuildError, match="line 2: DATA_FILES names"):
        build_runtime({"model:Model": []}, project_directory)


def test_extra_package_ships_only_with_importer(project_directory):
    (project_directory / "model.py").write_text(
        MODEL.format("import contourpy\ncontourpy.contour_generator(z=[[0, 1], [1, 2]])")
    )
    (project_directory / "plain.py").write_text(MODEL.format(""))
    runtime_bundle = build_runtime({"model:Model": ["contourpy==1.4.0"], "plain:Model": []}, project_directory)
    assert "contourpy/__init__.pyc" in list_model_files(runtime_bundle, "model:Model") - list_model_files(
        runtime_bundle, "plain:Model"
    )
    assert "licences/contourpy-1.4.0.txt" in runtime_bundle.files
