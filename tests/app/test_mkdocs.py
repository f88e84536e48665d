import shutil

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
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

POST = f"""\
---
title: Waves
---

# Wave

{format_fence(WAVE, "source settings=scale=3")}
!!! note

{format_fence(SIBLING_WAVE, prefix="    ")}
````markdown
{format_fence("QUOTED = 1\n")}````
"""
CONFIG = """\
site_name: A blog
theme: {name: mkdocs, highlightjs: false}
plugins: [search, livefig]
markdown_extensions: [admonition]
"""
#: Material's instant navigation assigns each `src` to itself before it adopts a page's elements.
INSERT_AS_MATERIAL_SCRIPT = """() => {
  const parsed = new DOMParser().parseFromString('<live-fig hidden src="./elsewhere/"></live-fig>', "text/html");
  const figure = parsed.querySelector("live-fig");
  figure.src = figure.src;
  return document.body.appendChild(figure).src;
}"""


def build_project(directory, dirty=False, **options):
    config = load_config(str(directory / "mkdocs.yml"), strict=not dirty, **options)
    build(config, dirty=dirty)
    return config


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("mkdocs")
    write_files(directory, {"mkdocs.yml": CONFIG, "docs/index.md": "# About livefig"})
    write_files(directory / "docs" / "my posts", SIBLING_FILES | {"waves.md": POST})
    build_project(directory)
    return directory


@pytest.fixture
def project(built_project, tmp_path):
    return shutil.copytree(built_project, tmp_path / "project")


def test_figures_run_under_sub_path(built_project, create_driver):
    driver = create_driver()
    with run_public_host(built_project) as host_url:
        driver.page.goto(f"{host_url}site/")
        assert [url for url in driver.requested_urls if "livefig" in url] == []
        driver.page.goto(f"{host_url}site/my%20posts/waves/")
        assert read_final_values(driver.page) == [3, 21]
    assert driver.page.evaluate(INSERT_AS_MATERIAL_SCRIPT) == "./elsewhere/"
    assert driver.page.locator(".admonition live-fig").count() == 1
    source, quoted = driver.page.locator("pre").all_inner_texts()
    assert source.strip() == WAVE.strip() and quoted.startswith("```python livefig\nQUOTED")


def test_paths_without_directory_urls(project):
    build_project(project, use_directory_urls=False)
    assert len({*list_figure_directories(project / "site/my posts/waves.html")}) == 2


def test_dirty_build_keeps_figures_of_unread_pages(project):
    write_files(project, {"docs/index.md": "# Edited"})
    build_project(project, dirty=True)
    assert len(list_figure_directories(project / "site/my posts/waves/index.html")) == 2


def test_preview_server_adds_no_reload_script_to_frames(built_project):
    config = load_config(str(built_project / "mkdocs.yml"))
    figure_directory, _ = list_figure_directories(built_project / "site/my posts/waves/index.html")
    with LiveReloadServer(builder=lambda: None, host="127.0.0.1", port=0, root=config.site_dir) as server:
        server.watch(config.docs_dir)
        config.plugins.on_serve(server, config=config, builder=server.builder)

        def get_body(path):
            return b"".join(server.get_app()({"PATH_INFO": path}, lambda *arguments: None))

        assert b"livereload" in get_body("/index.html")
        frame_path = figure_directory / "embed.html"
        assert get_body(f"/assets/livefig/{figure_directory.name}/embed.html") == frame_path.read_bytes()


def test_error_names_line_in_post(project, caplog):
    path = project / "docs/my posts/waves.md"
    path.write_text(POST.replace("GAIN * scale", "GIAN * scale"))
    with pytest.raises(Abort):
        build_project(project)
    assert f"waves.md, line {find_line(path, 'GIAN')}: NameError" in caplog.text
