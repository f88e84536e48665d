"""The animations of a gallery's cards."""

import io
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner
from PIL import Image, ImageStat
from public_host import run_public_host

from livefig import Poster
from livefig.cli import main
from livefig.dev.previews import FRAME_COUNT, plan_frames
from livefig.figures import regression
from livefig.site.figure_loader import THEMES

SOURCE = """
import numpy as np
from livefig import interact

@interact(count=(1, 3))
def {name}(count=1):
    x = np.linspace(0, 1, 50)
    return {{"x": x, "y": np.sin({expression} * x)}}
"""


def create_figure(preview):
    return replace(regression.figure(), poster=Poster(preview=preview))


def test_range_of_steps_is_sampled_evenly():
    assert plan_frames(create_figure(range(10, 10 + 2 * FRAME_COUNT))) == [*range(10, 10 + 2 * FRAME_COUNT, 2)]


def test_sweep_reaches_both_bounds_and_returns():
    figure = create_figure("degree")
    degrees = [settings["degree"] for settings in plan_frames(figure)]
    assert (degrees[0], degrees[FRAME_COUNT // 2]) == figure.settings["degree"].bounds
    assert degrees[1:] == degrees[:0:-1]


@pytest.mark.parametrize("preview", ["colour", "error", 100, range(0), range(-1, 5), range(9, 0, -1)])
def test_invalid_preview_is_named(preview):
    with pytest.raises(ValueError, match=r"Poster\.preview is a rising range"):
        create_figure(preview)


def test_snapshot_refuses_names_with_files():
    assert "not both" in CliRunner().invoke(main, ["snapshot", "cloth", "wave.py"]).output


def test_built_in_figure_has_previews(pages, figure_name):
    previews = pages[figure_name].previews
    assert [Image.open(previews[theme]).n_frames > 1 for theme in THEMES] == [True, True]


def test_card_fetches_only_its_preview_when_pointed_at(tmp_path, create_driver):
    for name, expression in {"wave": "6 * count", "still": "6"}.items():
        (tmp_path / f"{name}.py").write_text(SOURCE.format(name=name, expression=expression))
    for command in ("snapshot", "build"):
        subprocess.run([sys.executable, "-m", "livefig", command, "wave.py", "still.py"], cwd=tmp_path, check=True)
    assert not [*tmp_path.glob("pictures/still-*.avif")]

    page, urls = create_driver(color_scheme="dark").page, []
    page.on("request", lambda request: urls.append(request.url))
    with run_public_host(tmp_path / "site") as url:
        page.goto(url)
        page.emulate_media(reduced_motion="reduce")
        page.hover("a[href='wave/']")
        assert not page.locator(".preview img:visible").count()
        assert not [url for url in urls if url.endswith(".avif")]
        page.emulate_media(reduced_motion="no-preference")
        page.wait_for_function("document.querySelector('.preview .only-dark').naturalWidth > 0")
        screenshot = Image.open(io.BytesIO(page.locator(".preview .only-dark").first.screenshot())).convert("RGB")
    poster = Image.open(tmp_path / "pictures/wave-dark.webp").convert("RGB")
    assert ImageStat.Stat(screenshot).median == pytest.approx(ImageStat.Stat(poster).median, abs=5)
    assert [url.rpartition("/")[2].partition(".")[0] for url in urls if url.endswith(".avif")] == ["wave-dark"]
    assert not [url for url in urls if "/runtime/" in url]
