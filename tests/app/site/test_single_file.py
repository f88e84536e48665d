"""What goes into a single file's manifest, and how the file is written."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from livefig import manifest
from livefig.cli import main
from livefig.runtime import Runtime
from livefig.site import ownership
from livefig.site.assets import Assets
from livefig.site.single_file import add_json, add_manifest, rewrite_references, select_notices
from livefig.site.single_file_output import publish_single_files
from livefig.support.errors import BuildError


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("markup", "page_url", "expected"),
    [
        ('<a href="?wind=2&amp;a=1">', None, '<a href="?wind=2&amp;a=1">'),
        ('<a href="#note">', None, '<a href="#note">'),
        ('<a href="https://example.org/">', None, '<a href="https://example.org/">'),
        ('<a href="../licences/maps.txt">', None, '<a href="#licences">'),
        ('<a href="../smoke/">', None, "<a>"),
        ('<a href="../b/?x=1&amp;y=2">', "https://example.org/a/", '<a href="https://example.org/b/?x=1&amp;y=2">'),
        ('<img src="https://example.org/a.png" alt="A">', None, '<img alt="A">'),
        ('<img src="data:image/png;base64,AA" alt="A">', None, '<img src="data:image/png;base64,AA" alt="A">'),
    ],
)
def test_references_to_site_are_rewritten(markup, page_url, expected):
    assert rewrite_references(markup, page_url) == expected


def test_manifest_lists_files_that_boot_names_transitively():
    names = ["assets/page.js", "assets/stage-A.js", "assets/hub.js", "assets/nested.css", "assets/unused.js", "font"]
    assets = Assets(dict.fromkeys(names, b"x"))
    offline = add_json(assets, "runtime/offline", b'{"boot": {}}')
    feature = add_json(assets, "assets/feature", b'{"styles": [{"name": "assets/nested.css"}]}')
    boot = {"modules": [{"name": name} for name in names[:2]], "hub_script": {"name": names[2]}}
    download = add_manifest(
        assets,
        {"name": "a", "scenes": False, "article": ""},
        boot | {"offline": offline, "feature": feature},
        page_files=["font"],
        notices=[],
        site_url=None,
        render_template=lambda *_, **__: "",
    )
    listed_names = [file["name"] for file in json.loads(assets.files[download["name"]])["files"]]
    assert listed_names == ["font", "assets/page.js", offline["name"], feature["name"], "assets/nested.css"]


def test_notices_of_other_figures_are_omitted():
    assets = Assets({"licences/a.txt": Path("a.txt"), "licences/b.txt": Path("b.txt"), "licences/bokeh.txt": b"BSD"})
    pages = {name: {"model": name, "notices": [f"{name}.txt"]} for name in "ab"}
    assert select_notices(assets, Runtime({}, {}, {}), pages, "a") == ["licences/a.txt", "licences/bokeh.txt"]


def test_build_replaces_its_own_file_and_deletes_none(tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    publish_single_files({"a.html": b"first", "b.html": b"other"}, tmp_path)
    publish_single_files({"a.html": b"second"}, tmp_path)
    first_lines = {name: data.splitlines()[0] for name, data in read_directory(tmp_path).items()}
    assert first_lines == {"a.html": b"second", "b.html": b"other", "notes.html": b"mine"}
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("modify", [lambda _: b"mine", lambda _: b"", lambda data: data.replace(b"first", b"First")])
def test_foreign_or_edited_file_stops_build(tmp_path, modify):
    publish_single_files({"b.html": b"first"}, tmp_path)
    (tmp_path / "b.html").write_bytes(modify((tmp_path / "b.html").read_bytes()))
    before = read_directory(tmp_path)
    with pytest.raises(BuildError, match=r"b\.html\nNothing was changed"):
        publish_single_files({"a.html": b"new", "b.html": b"new"}, tmp_path)
    assert read_directory(tmp_path) == before


def test_file_of_another_project_stops_build(tmp_path, monkeypatch):
    for title in ("One", "Two"):
        (tmp_path / title).mkdir()
        (tmp_path / title / "panel.yaml").write_text(f"version: 1\ntitle: {title}\nsections: [{{figures: [cloth]}}]")
    publish_single_files({"cloth.html": b"first"}, tmp_path / "out")
    ownership.record_owner(manifest.load_manifest(tmp_path / "One"), tmp_path / "out" / "cloth.html")
    monkeypatch.chdir(tmp_path / "Two")
    result = CliRunner().invoke(main, ["build", "--single-file", "--out", str(tmp_path / "out")])
    assert result.exit_code == 1
    assert re.search(r'cloth\.html is a figure of "One".*--replace', result.output, re.DOTALL)
