"""Locating, validating and rendering an author's exercises."""

import html
import json
import re

import pytest

from livefig import Exercise
from livefig.manifest import load_manifest
from livefig.site import editing_kit, figure_loader
from livefig.support.errors import BuildError

SOURCE = """import numpy as np
from livefig import Exercise, interact

@interact(
    k=(1, 9),
    exercises=[
        Exercise(
            "Use <b>cos</b>",
            "Try $x^2$.",
            target="y = np.sin(k * x)",
            solution='''
            if k < 5:
                x = -x
            y = np.cos(k * x)  # "<i>"
            ''',
            settings={"k": 4},
        )
    ],
)
def wave(k=3):
    x = np.linspace(0, 1, 9)
    y = np.sin(k * x)
    return x, y
"""


def load_page(directory, source=SOURCE, manifest_text=""):
    name = re.sub("[^a-z0-9]", "", directory.name)
    (directory / f"{name}.py").write_text(source)
    (directory / "panel.yaml").write_text(f"version: 1\ntitle: Site\n{manifest_text}sections:\n  - figures: [{name}]\n")
    return figure_loader.load_pages(load_manifest(directory))[name]


def test_page_has_position_settings_and_applicable_solution(tmp_path):
    page = load_page(tmp_path)
    rendered = page.render()
    article, (file,) = rendered["article"], editing_kit.describe_editable_files(page, rendered)
    assert f'data-edit="{file["path"]}" data-line="22"' in article
    assert 'data-settings-query="k=4"' in article
    assert "<math" in article and "<b>" not in article and "<i>" not in article
    (replacement,) = json.loads(html.unescape(re.search('data-solution="(.*?)"', article)[1]))
    assert SOURCE.count(replacement["old"]) == 1
    expected_end = '9)\n    if k < 5:\n        x = -x\n    y = np.cos(k * x)  # "<i>"\n    return x, y\n'
    assert SOURCE.replace(replacement["old"], replacement["new"]).endswith(expected_end)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('target="y = np.sin', 'target="y = np.tan', "it occurs 0 times"),
        ('target="y = np.sin(k * x)"', 'target="np."', "it occurs 2 times"),
        ("if k < 5:", "if k < 5", "makes line 22 .* invalid"),
        ('{"k": 4}', '{"k": 40}', "the exercise .*k must be"),
        ("x^2", r"\frac12", "raw string"),
    ],
    ids=["missing", "ambiguous", "syntax", "setting", "escape"],
)
def test_invalid_exercise_stops_build(tmp_path, old, new, message):
    with pytest.raises(BuildError, match=message):
        load_page(tmp_path, SOURCE.replace(old, new)).render()


def test_manifest_disables_exercises_and_their_validation(tmp_path):
    source = SOURCE.replace("    y = np.sin", "    y = np.tan")
    assert 'class="exercise"' not in load_page(tmp_path, source, "exercises: false\n").render()["article"]


def test_downloaded_project_disables_exercises(tmp_path):
    page = load_page(tmp_path)
    files = {file["path"]: file for file in editing_kit.describe_project(page, page.render())["files"]}
    assert "\nexercises: false\n" in files["panel.yaml"]["text"]


def test_blank_target_is_rejected():
    with pytest.raises(TypeError, match="target must be a string that is not blank"):
        Exercise("Title", "Prompt", target=" ", solution="pass")
