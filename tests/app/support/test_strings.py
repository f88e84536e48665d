"""The string table: its built-in languages, an author's overrides, and that no interface text bypasses it."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from markupsafe import Markup
from string_scanner import find_script_text, find_template_text

from livefig import cli, manifest
from livefig.support import strings
from livefig.support.errors import BuildError
from livefig.support.page_config import TRANSLATE_CALL_PATTERN
from sims import messages

ROOT = Path(__file__).parents[3]
TEMPLATE_PATHS = sorted((ROOT / "app/templates").glob("*.html"))
SCRIPT_PATHS = sorted((ROOT / "static").rglob("*.js"))
ENGLISH = strings.load_built_in_strings("en")
ADD_STRING_HINT = 'Add the text to each file of app/languages/, and call translate("its_key").'
#: Scripts that run only in a build, and whose messages are for the author.
BUILD_SCRIPTS = {"build-tasks.js"}
#: What `livefig serve` shows the author before it has read the site's language.
PREVIEW_TEMPLATES = {"preview.html"}
#: Literals that look like text but are the names of Bokeh's models, browser features and fonts.
NON_INTERFACE_LITERALS = {
    "Basic",
    "Image",
    "Line",
    "Log",
    "Step",
    "Suspending",
    "web workers",
    "Inter, system-ui, sans-serif",
}
#: Errors in a model's code, which are in English for its author, as a traceback is.
MODEL_ERROR_LITERALS = {
    "A colour column holds 0, which is not a colour. 0",
    'Use a CSS name or "#rrggbb".',
    "For numbers, use a ColourMap.",
}
#: Errors that the worker catches, or that only a fault in livefig's own scripts can cause.
INTERNAL_ERROR_LITERALS = {
    "Python's start-up grew the function table from 0 to 0",
    "the snapshot's layout is 0, but this interpreter's is 0",
    "invalid Zstandard frame of 0 bytes",
    "the player has been destroyed",
}
ALLOWED_LITERALS = NON_INTERFACE_LITERALS | MODEL_ERROR_LITERALS | INTERNAL_ERROR_LITERALS


def load_site(directory, settings):
    (directory / "panel.yaml").write_text(f"version: 1\ntitle: T\nsections: [{{figures: cloth}}]\n{settings}", "utf-8")
    return manifest.load_manifest(directory)


def test_templates_have_no_text_outside_table():
    paths = [path for path in TEMPLATE_PATHS if path.name not in PREVIEW_TEMPLATES]
    matches = [(path.name, text) for path in paths for text in find_template_text(path.read_text("utf-8"))]
    assert matches == [], ADD_STRING_HINT


def test_scripts_have_no_text_outside_table():
    matches = [
        (path.name, text)
        for path in SCRIPT_PATHS
        for text in find_script_text(path.read_text("utf-8"))
        if path.name not in BUILD_SCRIPTS and text not in ALLOWED_LITERALS
    ]
    assert matches == [], ADD_STRING_HINT


def test_stylesheets_have_no_text():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "static/styles").glob("*.css"))
    assert re.findall(r'content: *"[^"]*[A-Za-z][^"]*"', sources) == []


@pytest.mark.parametrize(
    ("find_text", "source", "expected"),
    [
        (find_template_text, "<button>zoom</button>", ["zoom"]),
        (find_template_text, '<a aria-label="{{ name }}, typed"></a>', [", typed"]),
        (find_template_text, '{{ tool("zoom", "Zoom in") }}', ["Zoom in"]),
        (find_template_text, '<p class="a b" title="{{ translate("zoom") }}"><code>x = 1</code> ‹</p>', []),
        (find_script_text, 'const label = isOn ? "Zoom" : translate("play");', ["Zoom"]),
        (find_script_text, 'button.title = "zoom";', ["zoom"]),
        (find_script_text, "throw new Error(`${name} is too large`);", ["0 is too large"]),
        (find_script_text, "const text = `${first} of ${format(`${last}`)}`;", ["0 of 0"]),
        (find_script_text, 'root.innerHTML = `<p class="a b">Try again</p>`;', ['<p class="a b">Try again</p>']),
        (find_script_text, '// A comment\nif (key === "Escape") root.querySelector("thead tr");', []),
    ],
)
def test_text_outside_table_is_detected(find_text, source, expected):
    assert find_text(source) == expected


def test_table_has_exactly_the_keys_in_use():
    sources = [path.read_text("utf-8") for path in (*TEMPLATE_PATHS, *SCRIPT_PATHS)]
    used_keys = {key for source in sources for key in TRANSLATE_CALL_PATTERN.findall(source)}
    assert used_keys | {"seed", "seed_help", *strings.DEFAULT_HINT_KEYS, *messages.ENGLISH} == ENGLISH.keys()


def test_script_keys_are_literals():
    """A computed key would be missing from the page's strings."""
    pattern = re.compile(r'(?<![\w.`"])(?<!function )translate\((?!\s*"|\$\{)')
    assert [path.name for path in SCRIPT_PATHS if pattern.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("language", strings.list_languages())
def test_built_in_language_is_complete_and_valid(language):
    table = strings.load_built_in_strings(language)
    assert table.keys() == ENGLISH.keys()
    assert [key for key, text in table.items() if strings.find_string_problem(key, text)] == []


def test_overrides_fall_back_to_built_in_language_and_english(tmp_path):
    swahili = load_site(tmp_path, "language: sw-KE\nstrings: {play: No}").load_strings()
    assert (swahili.language, swahili.translate("play"), swahili.translate("pause")) == ("sw-KE", "No", "Sitisha")
    german = load_site(tmp_path, "language: de\nstrings: {play: Los}").load_strings()
    assert (german.language, german.translate("play"), german.translate("pause")) == ("de", "Los", "Pause")


def test_printed_table_loads_as_strings_file(tmp_path):
    (tmp_path / "own.yaml").write_bytes(CliRunner().invoke(cli.main, ["strings", "fr"]).stdout_bytes)
    table = load_site(tmp_path, "language: oc\nstrings: own.yaml").load_strings()
    assert table.strings == strings.load_built_in_strings("fr")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("language: de", "panel.yaml:4:1: language: de is not built in"),
        ("language: '\"><script>'", "expected a language tag"),
        ("language: ../en", "expected a language tag"),
        ("strings:\n  pley: Go", "panel.yaml:5:3: pley: the interface has no string with this key. Did you mean play?"),
        ("strings: {More settings: Mehr}", "Did you mean more_settings?"),
        ("strings: {file_missing: '{file} fehlt'}", "the placeholders must be {name}; got {file}"),
        ("strings: {file_missing: fehlt}", "the placeholders must be {name}; got none"),
        ("strings: {file_missing: '{name.__class__}'}", "got {name.__class__}"),
        ("strings: {file_missing: '{{name}}'}", "a brace is not part of"),
        ("strings: {play: [a]}", "play: expected text"),
        ("strings: [a]", "strings: expected keys and their text"),
        ("strings: absent.yaml", "cannot read absent.yaml"),
        ("strings: own.yaml", "own.yaml:2:1: stop: the interface has no string"),
    ],
)
def test_invalid_language_or_strings_is_reported(tmp_path, settings, expected):
    (tmp_path / "own.yaml").write_text("play: Go\nstop: Halt\n")
    with pytest.raises(BuildError, match=re.escape(expected)):
        load_site(tmp_path, settings)


def test_override_validates_language(tmp_path):
    site = load_site(tmp_path, "language: fr")
    assert site.override(language=None).load_strings().translate("play") == "Lancer"
    assert site.override(language="sw").load_strings().translate("play") == "Cheza"
    with pytest.raises(BuildError, match=r"^language: xx is not built in"):
        site.override(language="xx")


def test_string_around_markup_is_escaped():
    table = strings.create_string_table("en", {"settings_note": "<b>{example}</b>"})
    assert table.translate("settings_note", example=Markup("<code>x</code>")) == "&lt;b&gt;<code>x</code>&lt;/b&gt;"


def test_only_default_hints_and_seed_text_are_translated():
    table = strings.create_string_table("sw")
    assert table.translate_default_hint("Draw on the plot. Drag the point.") == "Chora kwenye grafu. Buruta nukta."
    assert table.translate_default_hint("Drag the point. Then wait.") == "Drag the point. Then wait."
    assert [table.translate_seed_text(name, "Seed") for name in ("seed", "crop")] == ["Mbegu", "Seed"]
