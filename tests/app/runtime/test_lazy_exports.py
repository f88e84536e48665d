"""A model can import what a package in `sims` exports lazily, and only such a model ships the defining module."""

import pytest

from livefig.runtime.core_bundle import build_core_bundle
from livefig.runtime.imports import find_sources
from livefig.runtime.model_bundle import build_model_bundle
from sims import learning, orbits

EXPORTS = [(package, name) for package in (learning, orbits) for name in package.LAZY_EXPORTS]
MODEL = """\
from numpy import allclose

from sims import Simulation, learning
from sims.orbits import planet_positions

class Model(Simulation):
    def reset(self):
        assert allclose(planet_positions(2451545.0)["mars"], {mars_au})
        assert learning.kmeans([[0], [1], [10], [11]], [[0], [1]])[0].tolist() == [[0.5], [10.5]]
    def step(self): pass
    def frame(self): return {{}}
    def readouts(self): return {{"passed": True}}
"""


def find_modules(directory, source):
    (directory / "model.py").write_text(source)
    return find_sources("model", directory).modules


@pytest.mark.parametrize(("package", "name"), EXPORTS)
def test_each_import_form_ships_defining_module(tmp_path, package, name):
    for source in (
        f"from {package.__name__} import {name} as function",
        f"from {package.__name__} import *",
        f"import {package.__name__} as package",
        f"import {package.__name__}.{'metrics' if package is learning else 'system'}",
        f"from sims import {package.__name__.removeprefix('sims.')}",
    ):
        assert getattr(package, name).__module__ in find_modules(tmp_path, source), source


def test_unused_exports_are_not_shipped(tmp_path):
    modules = find_modules(tmp_path, "from sims.learning import kmeans\nfrom sims.orbits import integrate")
    assert not {"sims.learning.logistic_regression", "sims.orbits.solar"} & modules.keys()


def test_lazy_exports_run_in_pyodide(tmp_path):
    mars_au = orbits.planet_positions(2451545.0)["mars"].tolist()
    (tmp_path / "model.py").write_text(MODEL.format(mars_au=mars_au))
    sources = find_sources("model:Model", tmp_path)
    assert "passed" in build_model_bundle("model:Model", sources, tmp_path, build_core_bundle(), []).readouts
