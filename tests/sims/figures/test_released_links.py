"""Links, saved files and a panel.yaml that opened once must keep opening, whole.

They stand for those in readers' articles, so when one fails, change the code and not tests/reference/kept/.
"""

import json
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from invariants import assert_finite_state
from record_link_fixtures import FIXTURE_DIRECTORY, capture_state, get_valid_values, open_link

from livefig import manifest
from livefig.site import figure_loader
from sims import Simulation
from sims.settings import parse_value

ADD_FIXTURE_HINT = "Run `python scripts/record_link_fixtures.py`, and commit what it adds."
RESTORE_HINT = "Published links use it, so put it back. A label can change freely."


@pytest.fixture(scope="module")
def figure(pages, figure_name):
    return pages[figure_name].figure


@pytest.fixture(scope="module")
def fixtures(figure_name):
    path = FIXTURE_DIRECTORY / f"{figure_name}.json"
    assert path.exists(), f"{figure_name} has no link fixtures. {ADD_FIXTURE_HINT}"
    return json.loads(path.read_text("utf-8"))


def test_released_figures_exist():
    listed = {entry.name for _, entry in manifest.load_manifest(manifest.get_gallery_path().parent).iter_entries()}
    missing = {path.stem for path in FIXTURE_DIRECTORY.glob("*.json")} - listed
    assert not missing, f"panel.yaml no longer lists {missing}. {RESTORE_HINT}"


def test_released_setting_values_are_valid(figure, fixtures):
    for name, values in fixtures["values"].items():
        assert name in figure.settings, f"The setting {name} has been renamed or removed. {RESTORE_HINT}"
        for value in values:
            try:
                parse_value(figure.settings[name], value)
            except ValueError:
                pytest.fail(f"{name} no longer takes {value}. {RESTORE_HINT}")


def test_settings_have_fixtures(figure, fixtures):
    for name, values in get_valid_values(figure).items():
        assert name in fixtures["values"] and set(values) <= set(fixtures["values"][name]), (
            f"{name} is new or wider. {ADD_FIXTURE_HINT}"
        )


def test_released_links_restore_state(figure, fixtures):
    for fixture in fixtures["links"]:
        player, notices = open_link(figure, fixture["link"])
        assert notices == [], fixture["link"]
        assert capture_state(player, fixture["settings"]) == {
            "settings": fixture["settings"],
            "saved": fixture["saved"],
        }, fixture["link"]
        if fixture["saved"] is not None:
            bare, _ = open_link(
                figure, urlencode([pair for pair in parse_qsl(fixture["link"], True) if pair[0] != "state"])
            )
            with pytest.raises(AssertionError):
                np.testing.assert_equal(player.sim.frame(), bare.sim.frame())
        player.step(2)
        assert_finite_state(player)


def test_saved_state_has_fixture(figure, fixtures):
    saves = figure.model.save is not Simulation.save
    advice = "Random gestures made none. Make one on the page, and add its link to the figure's file in the same form."
    assert not saves or any(fixture["saved"] is not None for fixture in fixtures["links"]), advice


@pytest.mark.parametrize("path", sorted(FIXTURE_DIRECTORY.glob("*.csv")), ids=lambda path: path.stem)
def test_saved_csv_round_trips(path):
    site = manifest.load_manifest(manifest.get_gallery_path().parent)
    player, _ = open_link(figure_loader.load_pages(site)[path.stem].figure, "")
    text = path.read_text("utf-8")
    player.run_command(["load", text])
    # Any later columns are results, which are recomputed.
    input_column_count = 3 if "class" in text.partition("\n")[0] else 2
    downloaded = player.run_command(["download"])
    assert [row.split(",")[:input_column_count] for row in downloaded.splitlines()] == [
        row.split(",")[:input_column_count] for row in text.splitlines()
    ]


def test_manifest_with_every_key_loads():
    site = manifest.load_manifest(FIXTURE_DIRECTORY)
    fixture_keys = {
        key
        for path in FIXTURE_DIRECTORY.rglob("panel.yaml")
        for key in manifest.load_manifest(path.parent).contents.model_fields_set
    }
    hint = "Add the new key to a new tests/reference/kept/NAME/panel.yaml."
    assert fixture_keys == set(manifest.Contents.model_fields), hint
    assert site.contents.sections[0].figures[1].model_fields_set == set(manifest.Entry.model_fields), hint
    flag = {"name": "flag", "figure": "cloth", "title": "A flag", "defaults": {"scene": "flag", "wind": 9}}
    cloth = {"name": "cloth", "figure": None, "title": None, "defaults": {}}
    expected = {
        "version": 1,
        "title": "My figures",
        "tagline": "One line under the title.",
        "url": "https://example.org/figures/",
        "pictures": "shots",
        "packages": ["contourpy"],
        "sections": [{"title": "Fabric", "figures": [cloth, flag]}],
        "articles": ["steps.md"],
    }
    assert site.contents.model_dump(include=set(expected)) == expected
    assert figure_loader.load_pages(site)["flag"].defaults == flag["defaults"]
