"""Every built-in figure has the same files, and handles gestures in the same way."""

import inspect
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from sims import SettingGroup, Simulation
from sims.points import PointEditor


@pytest.fixture(scope="module")
def model(pages, figure_name):
    return pages[figure_name].figure.model


@pytest.fixture(scope="module")
def package_name(figure_name):
    return f"sims.figures.{figure_name.replace('-', '_')}"


def test_package_has_standard_modules(model, package_name):
    assert model.__module__ == f"{package_name}.model"
    assert getattr(import_module(package_name), model.__name__) is model
    assert isinstance(model.settings, SettingGroup) and type(model.settings).__module__ == f"{package_name}.settings"
    expected = ["view", "export"] + ["interaction"] * ("pointer" in vars(model) or not issubclass(model, PointEditor))
    expected += ["serialization"] * ("restore" in vars(model))
    assert [name for name in expected if not find_spec(f"{package_name}.{name}")] == []


def test_model_inherits_from_no_class_of_its_package(model, package_name):
    assert issubclass(model, Simulation)
    assert [base for base in model.__mro__[1:] if base.__module__.startswith(package_name)] == []


def test_only_toolkit_decodes_event_kind(model):
    paths = Path(inspect.getfile(model)).parent.rglob("*.py")
    assert [path.name for path in paths if "event.kind" in path.read_text("utf-8")] == []
