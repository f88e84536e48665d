"""A new author's Numba model runs unchanged, and a bad index stops only its own figure."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from livefig import manifest
from livefig.dev import static_server
from livefig.site.builder import build_site

PROJECT_DIRECTORY = Path(__file__).parents[2] / "sites" / "numba"


def test_ising_model_runs_beside_figure_with_bad_index(create_driver, tmp_path):
    build_site(manifest.load_manifest(PROJECT_DIRECTORY), tmp_path)
    elements = "".join(
        f'<live-fig id="{identifier}" src="{name}/?paused=1"></live-fig>'
        for identifier, name in [("ising", "ising"), ("faulty", "off-by-one")]
    )
    (tmp_path / "post.html").write_text(f'<link rel="icon" href="data:,"><script src="embed.js"></script>{elements}')
    source_lines = (PROJECT_DIRECTORY / "off-by-one" / "model.py").read_text("utf-8").splitlines()
    line = next(number for number, text in enumerate(source_lines, 1) if "u[i + 1, j]" in text)
    with static_server.serve_in_background(tmp_path) as gallery_url:
        page = create_driver().page
        page.goto(f"{gallery_url}post.html")
        page.evaluate("Promise.all([ising.ready, faulty.step().catch(() => {})])")
        traceback = page.frame_locator("#faulty iframe").locator(".failure pre")
        expect(traceback).to_contain_text(f"IndexError: index is out of bounds (model.py, line {line}, in react)")

        # Onsager's exact energy per spin at T = 3 is -0.8173, which is -2 times the correlation of neighbours.
        page.evaluate("ising.set({T: 3}).then(() => ising.step(300))")
        correlation = page.evaluate(
            """() => {
              const spins = Array.from(ising.frame().spins.image[0]);
              return spins.reduce((sum, spin, index) => sum + spin * spins.at(index - 256), 0) / spins.length;
            }"""
        )
        assert correlation == pytest.approx(0.8173 / 2, abs=0.02)
