import io
import shutil
import textwrap

import pytest
from post_samples import (
    SIBLING_FILES,
    SIBLING_WAVE,
    WAVE,
    find_line,
    format_fence,
    list_figure_directories,
    read_final_values,
    write_files,
)
from public_host import run_public_host
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

INDEX = "About livefig\n=============\n\n.. toctree::\n\n   posts/waves\n   posts/directive\n"
MARKDOWN_POST = f"""\
---
tocdepth: 2
---

# Wave

````markdown
{format_fence(SIBLING_WAVE)}````

````{{note}}
:class: tip

{format_fence(SIBLING_WAVE)}````

```python
{SIBLING_WAVE}```
"""
RST_POST = f"""\
Wave
====

.. livefig::
   :source:
   :settings: scale=3

{textwrap.indent(WAVE, "   ")}"""


def build_project(directory, builder="html"):
    """Return Sphinx's exit status and its warnings."""
    warnings = io.StringIO()
    source = directory / "source"
    with docutils_namespace():
        app = Sphinx(source, source, directory / builder, directory / "doctrees", builder, None, None, warnings)
        app.build()
    return app.statuscode, warnings.getvalue()


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sphinx")
    write_files(directory / "source", {"conf.py": 'extensions = ["myst_parser", "livefig.sphinx"]', "index.rst": INDEX})
    write_files(directory / "source/posts", SIBLING_FILES | {"waves.md": MARKDOWN_POST, "directive.rst": RST_POST})
    assert build_project(directory) == (0, "")
    return directory


@pytest.fixture
def project(built_project, tmp_path):
    return shutil.copytree(built_project / "source", tmp_path / "source").parent


def test_incremental_build_follows_data_file(built_project, create_driver):
    """No document changes, so the blocks come from the stored environment."""
    write_files(built_project / "source/posts", {"gain.txt": "20"})
    assert build_project(built_project) == (0, "")
    driver = create_driver()
    with run_public_host(built_project) as host_url:
        driver.page.goto(f"{host_url}html/posts/waves.html")
        assert read_final_values(driver.page) == [41]
    assert driver.page.locator(".note live-fig").count() == 1
    quoted, ordinary = driver.page.locator("pre").all_inner_texts()
    assert quoted.startswith("```python livefig") and ordinary.strip() == SIBLING_WAVE.strip()


def test_directive_shows_source_and_figure(built_project):
    path = built_project / "html/posts/directive.html"
    (figure_directory,) = list_figure_directories(path)
    html = path.read_text("utf-8")
    assert html.index(">wave</span>") < html.index(f"{figure_directory.name}/?scale=3")
    assert list_figure_directories(built_project / "html/index.html") == []


def test_dirhtml_paths_and_removed_block(project):
    assert build_project(project, "dirhtml") == (0, "")
    (kept_directory,) = list_figure_directories(project / "dirhtml/posts/waves/index.html")
    (removed_directory,) = list_figure_directories(project / "dirhtml/posts/directive/index.html")
    write_files(project / "source/posts", {"directive.rst": "Wave\n====\n"})
    assert build_project(project, "dirhtml") == (0, "")
    assert kept_directory.exists() and not removed_directory.exists()


def test_text_builder_shows_source(project):
    assert build_project(project, "text") == (0, "")
    assert (project / "text/posts/waves.txt").read_text("utf-8").count("def wave") == 3
    assert "def wave" in (project / "text/posts/directive.txt").read_text("utf-8")
    assert not (project / "text/_static").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("waves.md", MARKDOWN_POST.replace("tip\n\n```python livefig\n", "tip\n\n```python livefig\nundefined\n")),
        ("directive.rst", f"{RST_POST}   undefined\n"),
    ],
    ids=["myst", "rst"],
)
def test_error_names_line_in_post(project, name, text):
    write_files(project / "source/posts", {name: text})
    status, warnings = build_project(project)
    assert status == 1
    assert f"{name}, line {find_line(project / 'source/posts' / name, 'undefined')}: NameError" in warnings
