"""Follows docs/tutorial.md from an empty directory, and opens the site that it builds."""

import math
import re
from pathlib import Path

import pytest

from livefig.dev import static_server

TUTORIAL = (Path(__file__).parents[3] / "docs" / "tutorial.md").read_text("utf-8")


def apply_diff(text, diff):
    for hunk in diff.split("@@\n"):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] in signs) for signs in (" -", " +"))
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def follow_tutorial(project_directory, run_cli):
    for language, name, code in re.findall(r'(?ms)^```(\w+)(?: title="(.*?)")?\n(.*?)^```', TUTORIAL):
        path = project_directory / name
        if language == "sh":
            # test_live_reload.py covers `livefig serve`, which does not exit.
            for _, *arguments in (line.split() for line in code.splitlines() if "serve" not in line):
                result = run_cli(*arguments)
                assert result.exit_code == 0, result.output
        elif language == "diff":
            path.write_text(apply_diff(path.read_text("utf-8"), code), "utf-8")
        elif language == "python" and path.exists():
            assert path.read_text("utf-8") == code
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(code, "utf-8")


def test_tutorial_builds_and_runs(project_directory, run_cli, create_driver):
    follow_tutorial(project_directory, run_cli)
    with static_server.serve_in_background(project_directory / "site") as site_url:
        driver = create_driver().load(f"{site_url}moon/?paused=1&damping=0")
        driver.step(600)
        assert driver.get_frame("history")["history"]["energy_j_kg"] == pytest.approx(
            1.62 * (1 - math.cos(1)), rel=1e-3
        )

        driver.navigate(f"{site_url}moon/", "paused=1")
        driver.drag(driver.find_grip("hold", near=(0.7, 0.7)), driver.stage_to_window(0.2, 0.5))
        assert driver.get_frame("bob")["bob"]["x"] == pytest.approx([-1], abs=0.01)
        driver.page.wait_for_function("location.search.includes('state=')")
        link = driver.page.url.partition("?")[2]
        assert driver.navigate(f"{site_url}moon/", "paused=1").get_frame("bob")["bob"]["x"] == pytest.approx(
            [math.sin(1)]
        )
        assert driver.navigate(f"{site_url}moon/", link).get_frame("bob")["bob"]["x"] == pytest.approx([-1], abs=0.01)

        # After half a period, a string is its first shape turned end to end and upside down.
        initial_y = driver.load(f"{site_url}wave/?paused=1").get_frame()["string"]["y"]
        driver.step(100)
        assert initial_y.max() == pytest.approx(0.2)
        assert driver.get_frame()["string"]["y"] == pytest.approx(-initial_y[::-1], abs=1e-9)

        # The front of the fire is a diamond.
        driver.load(f"{site_url}forest/?paused=1&growth=0").step(10)
        assert (driver.get_frame()["forest"]["image"] == 2).sum() == 4 * 10
    assert '"scene":"flag"' in (project_directory / "site/flag/index.html").read_text("utf-8")
