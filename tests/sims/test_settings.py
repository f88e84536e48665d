"""Setting groups, and the precedence of defaults."""

import param
import pytest

from sims import SettingGroup, Simulation
from sims.defaults import Defaults
from sims.settings import get_settings


class KiteSettings(SettingGroup):
    scene = param.Selector(objects=["calm", "storm"])
    wind = param.Number(1, bounds=(0, 10))
    length = param.Number(2, bounds=(0, 100))
    presets = {"scene": {"storm": {"wind": 8}}}

    @classmethod
    def get_dependent_defaults(cls, settings):
        return {"length": 2 * settings["wind"]}


class Kite(Simulation):
    settings = KiteSettings()

    def reset(self):
        pass


class BoxKiteSettings(KiteSettings):
    wind = param.Number(3, bounds=(0, 10))
    cells = param.Integer(2, bounds=(1, 4))


class BoxKite(Kite):
    settings = BoxKiteSettings()


def test_group_declares_settings_on_model_in_order():
    assert list(get_settings(Kite)) == ["scene", "wind", "length", "seed"]


def test_group_and_model_share_values_per_instance():
    kite, other = Kite(wind=4), Kite()
    assert kite.settings.wind == 4
    kite.settings.wind = 5
    kite.settings.update(length=7, seed=3)
    assert (kite.wind, kite.length, kite.settings.seed, other.settings.wind) == (5, 7, 3, 1)
    with pytest.raises(ValueError, match="wind"):
        kite.settings.wind = 11


def test_derived_group_adds_and_overrides():
    settings = BoxKite().settings
    assert (settings.scene, settings.wind, settings.length, settings.cells, Kite().wind) == ("calm", 3, 6, 2, 1)


def test_model_may_use_settings_attribute_for_other_data():
    class Plain(Simulation):
        def reset(self):
            self.settings = {"size": 1}

    assert Plain().settings == {"size": 1}


@pytest.mark.parametrize(
    ("site_values", "selected", "expected"),
    [
        ({}, {}, (1, 2)),
        ({}, {"scene": "storm"}, (8, 16)),
        ({"scene": "storm", "wind": 5}, {}, (5, 10)),
        ({"scene": "storm", "wind": 5}, {"scene": "calm"}, (1, 2)),
        ({"length": 50}, {"scene": "storm"}, (8, 50)),
    ],
)
def test_default_precedence(site_values, selected, expected):
    defaults = Defaults(Kite, site_values).resolve(selected)
    assert (defaults["wind"], defaults["length"]) == expected


def test_dependent_default_follows_until_reader_changes_it():
    defaults = Defaults(Kite, {})
    current = defaults.resolve({})
    assert defaults.get_changes(current, {"scene": "storm"}) == {"scene": "storm", "wind": 8, "length": 16}
    assert defaults.get_changes(current | {"length": 9}, {"wind": 2}) == {"wind": 2}
