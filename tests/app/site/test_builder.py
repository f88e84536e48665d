"""The built site, its server and the command line."""

import gzip
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from click.testing import CliRunner
from PIL import Image

from livefig.cli import main
from livefig.dev import static_server


def test_site_suits_static_hosts(site):
    for path in site.rglob("*"):
        assert path.name[0] not in "._"
        if path.suffix == ".html":
            assert not re.search(r"""(src|href)=["']/|url\(/|cdn\.""", path.read_text("utf-8")), path
        elif path.is_file() and path.stat().st_size > 200_000 and path.parent.name != "licences":
            assert re.search(r"[.-][0-9a-zA-Z]{8,}\.", path.name)


def test_gallery_links_to_every_figure(site, pages):
    gallery = (site / "index.html").read_text("utf-8")
    for name in pages:
        assert f'href="{name}/"' in gallery and (site / name / "embed.html").exists()


@pytest.mark.parametrize("package", ["pyodide", "python", "numpy", "param", "bokeh", "three", "inter", "livefig"])
def test_redistributed_package_has_notice(site, package):
    assert any(package in path.name.lower() and path.stat().st_size > 500 for path in (site / "licences").iterdir())


def test_author_text_is_escaped(toy_url):
    page = urlopen(f"{toy_url}puck/").read().decode()
    assert "Toy &lt;b&gt;site" in page and "<script>alert" not in page and "<math" in page


def test_scripts_are_compressed_and_immutable(site, gallery_url):
    script = next((site / "assets").glob("bokeh.*.js"))
    response = urlopen(Request(f"{gallery_url}assets/{script.name}", headers={"Accept-Encoding": "gzip"}))
    assert gzip.decompress(response.read()) == script.read_bytes()
    assert response.headers["Content-Type"].startswith("text/javascript")
    assert "immutable" in response.headers["Cache-Control"]
    for script in (site / "assets").glob("*.js"):
        assert "immutable" in urlopen(f"{gallery_url}assets/{script.name}").headers["Cache-Control"], script.name
    assert urlopen(gallery_url).headers["Cache-Control"] == "no-cache"


def test_builder_does_not_import_panel():
    """Importing it takes seconds, and a rebuild from cached pages does not need it."""
    code = "import sys, livefig.site.builder; sys.exit('panel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_busy_port_is_named():
    with static_server.create_listener() as listener:
        host, port = listener.getsockname()
        result = CliRunner().invoke(main, ["serve", "--port", str(port)])
    assert host == "127.0.0.1"
    assert result.exit_code == 1 and f"Port {port} is in use" in result.output


def test_failed_build_keeps_previous_site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("panel.yaml").write_text("version: 1\ntitle: A\nsections: [{figures: [cloth]}]")
    assert CliRunner().invoke(main, ["build", "--out", "out"]).exit_code == 0
    page = Path("out/cloth/index.html").read_bytes()
    Path("panel.yaml").write_text("version: 1\ntitle: B\nsections: [{figures: [cloth, nothing]}]")
    result = CliRunner().invoke(main, ["build", "--out", "out"])
    assert result.exit_code == 1 and "panel.yaml:3:" in result.output
    assert Path("out/cloth/index.html").read_bytes() == page


def test_shared_model_gets_packages_of_every_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plain").mkdir()
    Path("plain/figure.py").write_text(
        "from dataclasses import replace\nfrom livefig.figures import descent\n"
        "def figure():\n    return replace(descent.figure(), packages=[])"
    )
    Path("panel.yaml").write_text("version: 1\ntitle: A\nsections: [{figures: [descent, plain]}]")
    result = CliRunner().invoke(main, ["build", "--out", "out"])
    assert result.exit_code == 0, result.output
    assert any("contourpy" in path.name for path in Path("out/licences").iterdir())


def test_snapshot_writes_picture_per_theme(tmp_path):
    project_directory = shutil.copytree(Path(__file__).parents[2] / "sites/toy", tmp_path / "a café")
    subprocess.run([sys.executable, "-m", "livefig", "snapshot", "puck"], cwd=project_directory, check=True)
    light, dark = (
        Image.open(project_directory / f"pictures/puck-{theme}.webp").convert("L") for theme in ("light", "dark")
    )
    assert light.getpixel((5, 5)) > 200 > 60 > dark.getpixel((5, 5))
    assert light.getextrema()[0] < 120
