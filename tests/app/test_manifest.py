import pytest

from livefig import manifest
from livefig.site import figure_loader
from livefig.support.errors import BuildError

MANIFEST_START = "version: 1\ntitle: A site\nsections:\n  - figures:\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "panel.yaml:1:1: expected keys"),
        (
            MANIFEST_START.replace("1", "2") + "    - cloth",
            "panel.yaml:1:1: version: this livefig reads format version 1",
        ),
        (MANIFEST_START.replace("title", "titel") + "    - cloth", "panel.yaml:2:1: titel: this key is not"),
        (MANIFEST_START + "    - [cloth", "panel.yaml:5:"),
        (MANIFEST_START + "\t- cloth", "panel.yaml:5:1: YAML takes no tabs"),
        (MANIFEST_START.replace("A site", "A: b"), "panel.yaml:2:9: put text that has a colon in quotes"),
        (MANIFEST_START + "    - cloth\ntitle: Again", "panel.yaml:6:1: found duplicate key"),
        (MANIFEST_START + "    - ../up", "panel.yaml:5:7: name: a name is lower-case"),
        (MANIFEST_START + "    - cloth\n    - cloth", "panel.yaml:6:7: figures: cloth is listed twice"),
        (MANIFEST_START + "    - {name: assets, figure: cloth}", "panel.yaml:5:7: figures: assets is the name of"),
        (MANIFEST_START + "    - clothe", "panel.yaml:5:7: figures: there is no file clothe/figure.py"),
        (
            MANIFEST_START + "    - name: cloth\n      defaults:\n        resolution: 4",
            "panel.yaml:7:9: resolution: .* 8 and 256",
        ),
    ],
)
def test_error_names_line_and_column(tmp_path, text, message):
    (tmp_path / "panel.yaml").write_text(text)
    with pytest.raises(BuildError, match=message):
        [page.render() for page in figure_loader.load_pages(manifest.load_manifest(tmp_path)).values()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_encodings_are_read(tmp_path, encoding):
    (tmp_path / "panel.yaml").write_text(
        MANIFEST_START.replace("A site", "Café") + "    - cloth", encoding, newline="\r\n"
    )
    assert manifest.load_manifest(tmp_path).contents.title == "Café"


def test_missing_manifest_loads_gallery(tmp_path):
    assert "cloth" in [entry.name for _, entry in manifest.load_manifest(tmp_path).iter_entries()]


@pytest.mark.parametrize(
    "url", ["example.org/figures", "/figures/", "javascript:alert(1)", "https://a.org/?b", "http://["]
)
def test_url_must_be_absolute(tmp_path, url):
    (tmp_path / "panel.yaml").write_text(f"version: 1\ntitle: A\nurl: '{url}'\nsections: [{{figures: [cloth]}}]")
    with pytest.raises(BuildError, match=r"panel\.yaml:3:1: url: "):
        manifest.load_manifest(tmp_path)


def test_selection_keeps_defaults_and_copies_manifest(tmp_path):
    (tmp_path / "panel.yaml").write_text(
        MANIFEST_START + "    - hair\n    - {name: cloth, defaults: {wind: 9}}\narticles: [a.md]"
    )
    site = manifest.load_manifest(tmp_path)
    selection = site.select_figures(["cloth", "water"])
    assert [(entry.name, entry.defaults) for _, entry in selection.iter_entries()] == [
        ("cloth", {"wind": 9}),
        ("water", {}),
    ]
    assert (selection.contents.articles, site.contents.articles, len([*site.iter_entries()])) == ([], ["a.md"], 2)


def load_manifest_text(directory, text):
    (directory / "panel.yaml").write_text(text)
    return manifest.load_manifest(directory)


@pytest.mark.parametrize("text", ["1.10", "007", "1e3", "0x10", "1_000", "2024-05-01", "true", "No", "20:17", ".inf"])
def test_text_fields_keep_source_text(tmp_path, text):
    source = f"version: 1\ntitle: {text}\ntagline: {text}\nsections:\n- title: {text}\n  figures:\n"
    contents = load_manifest_text(tmp_path, f"{source}  - name: cloth\n    title: {text}").contents
    (section,) = contents.sections
    assert [contents.title, contents.tagline, section.title, section.figures[0].title] == [text] * 4


@pytest.mark.parametrize("version", ["1", '"1"', "'1'", "1.0"])
def test_version_may_be_quoted(tmp_path, version):
    assert load_manifest_text(tmp_path, MANIFEST_START.replace("1", version) + "    - cloth").contents.title == "A site"


def test_empty_keys_are_absent_and_single_name_is_list(tmp_path):
    empty_keys = "tagline:\nurl:\narticles:\npictures:\npackages:\n"
    source = f"{MANIFEST_START}    - {{name: cloth, title: , defaults: }}\n    title:\n{empty_keys}"
    assert (
        load_manifest_text(tmp_path, source).contents
        == load_manifest_text(tmp_path, MANIFEST_START + "    - cloth").contents
    )
    contents = load_manifest_text(tmp_path, MANIFEST_START.rstrip() + " cloth\narticles: a.md").contents
    assert (contents.sections[0].figures[0].name, contents.articles) == ("cloth", ["a.md"])


def test_defaults_are_parsed_by_setting_type(tmp_path):
    defaults = "{formula: 1.10, arrows: False, max_steps: 0x10, sgd_rate: 1e-2, optimizers: [adam], seed: }"
    page = figure_loader.load_pages(
        load_manifest_text(tmp_path, f"{MANIFEST_START}    - {{name: descent, defaults: {defaults}}}")
    )["descent"]
    expected = {"formula": "1.10", "arrows": False, "max_steps": 16, "sgd_rate": 0.01, "optimizers": ["adam"]}
    assert page.defaults == expected
