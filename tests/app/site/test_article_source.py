import re

import pytest
from post_samples import SIBLING_FILES, SIBLING_WAVE, WAVE, find_line, format_fence, write_files

from livefig import manifest
from livefig.runtime.imports import check_module_names, find_sources
from livefig.site import figure_loader
from livefig.site.articles import load_articles
from livefig.site.assets import Assets
from livefig.support.errors import BuildError

OPENING = "---\ntitle: Waves\n---\n\nA summary.\n\n"
SIMULATION = """\
from livefig import Figure, Plot, layer
from sims import Simulation

class Dot(Simulation):
    def frame(self):
        return {"dot": {"x": [0], "y": [0]}}

def figure():
    plot = Plot(x=(-1, 1), y=(-1, 1))
    plot.scatter("x", "y", source=layer("dot"))
    return Figure(Dot, plot, title="A dot")
"""


def load_site(directory, files):
    """Return the manifest and pages of a site that has only the articles among `files`."""
    article_names = ", ".join(name for name in files if name.endswith(".md"))
    write_files(directory, files | {"panel.yaml": f"version: 1\ntitle: T\narticles: [{article_names}]"})
    site = manifest.load_manifest(directory)
    return site, figure_loader.load_pages(site)


def test_blocks_become_figures_that_links_drive(tmp_path):
    text = f"{OPENING}[More](#wave?scale=5)\n\n{format_fence(WAVE, 'source')}\n````\n{format_fence(WAVE)}````\n"
    other_text = f"{OPENING}- Item\n\n{format_fence(SIMULATION, prefix='  ')}"
    site, pages = load_site(tmp_path, {"a/waves.md": text, "b/dots.md": other_text})
    rendered = {name: page.render() for name, page in pages.items()}
    articles = load_articles(site, rendered, Assets(), {name: page.figure.model for name, page in pages.items()})
    wave_name, dot_name = pages
    body = articles["waves"].body
    assert f'<a href="../{wave_name}/?scale=5" data-figure="wave">' in body
    assert re.search(rf'(?s)>wave</span>.*</pre><figure id="wave"><live-fig src="../{wave_name}/">', body)
    assert body.count("<live-fig") == 1 and "```python livefig" in body
    assert re.search(rf'(?s)<li>.*<live-fig src="../{dot_name}/">.*</li>', articles["dots"].body)
    assert "<pre" not in articles["dots"].body
    # The figure's own page lists the block, and not the post.
    assert ">wave</span>" in rendered[wave_name]["article"] and "summary." not in rendered[wave_name]["article"]


def test_files_of_one_name_in_two_directories_do_not_collide(tmp_path):
    text = OPENING + format_fence(SIBLING_WAVE.replace("from offsets", "from .offsets"))
    files = {"a/one.md": text, "b/two.md": text, "b/offsets.py": "OFFSET = 2", "b/gain.txt": "20"}
    _, pages = load_site(tmp_path, files | {f"a/{name}": content for name, content in SIBLING_FILES.items()})
    all_sources = [find_sources(page.figure.model_spec, page.root) for page in pages.values()]
    check_module_names(all_sources)
    for name, sources, expected in zip(pages, all_sources, [b"10", b"20"], strict=True):
        assert sources.read_file(f"{name}/gain.txt") == expected
        assert sorted(sources.author_paths) == [f"{name}/__init__.py", f"{name}/offsets.py"]
        assert b"summary" not in sources.read_file(f"{name}/__init__.py")


@pytest.mark.parametrize(
    ("code", "options", "line_text", "expected_message"),
    [
        (WAVE.replace("scale]", "scale +]"), "", "scale +]", "SyntaxError"),
        (WAVE.replace("scale]", "scael]"), "", "scael", "NameError"),
        ("open('tides.csv')\n", "", "tides.csv", "DATA_FILES"),
        ("import matplotlib\n", "", "matplotlib", "a Matplotlib script"),
        (SIMULATION.replace("def frame", "def draw"), "", "class Dot", "needs `def frame"),
        ("value = 1\n", "", "name=faulty", "this block needs a function"),
        (WAVE, "settings=scale=99", "name=faulty", "settings: scale"),
    ],
)
def test_error_names_line_in_post(tmp_path, code, options, line_text, expected_message):
    text = f"{OPENING}{format_fence(WAVE)}\n{format_fence(code, f'name=faulty {options}', prefix='> ')}"
    _, pages = load_site(tmp_path, {"post.md": text})
    line = find_line(tmp_path / "post.md", line_text)
    with pytest.raises(BuildError, match=rf"post\.md, line {line}: .*{expected_message}"):
        [page.render() for page in pages.values()]


def test_site_needs_sections_or_articles(tmp_path):
    with pytest.raises(BuildError, match=r"sections: this key is missing or empty, and there are no `articles`"):
        load_site(tmp_path, {})
