"""`theme` in panel.yaml."""

import re

import pytest

from livefig import manifest, theme
from livefig.support.errors import BuildError


def load_theme(directory, settings):
    (directory / "panel.yaml").write_text(f"version: 1\ntitle: T\nsections: [{{figures: cloth}}]\ntheme:\n  {settings}")
    return manifest.load_manifest(directory).contents.theme


def test_colours_are_normalised(tmp_path):
    settings = "background: {dark: 'rgb(0, 43, 54)'}\n  accent: Crimson\n  font: Noto Serif, 'Source Serif 4', serif"
    assert load_theme(tmp_path, settings).model_dump() == {
        "font": "Noto Serif, 'Source Serif 4', serif",
        "background": {"dark": "#002b36"},
        "accent": {"light": "#dc143c", "dark": "#dc143c"},
    }


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("background: #fdf6e3", "panel.yaml:5:3: background: this colour is empty. YAML reads # as a comment"),
        ("background: 'red; } body { display: none'", "background: expected an opaque colour"),
        ("accent: url(a.png)", "accent: expected an opaque colour"),
        ("accent: '#ff000080'", "accent: expected an opaque colour"),
        ("accent: rgb(300, 0, 0)", "accent: expected an opaque colour"),
        ("accent: {night: red}", "got the key night"),
        ("font: serif</style><script>", "font: expected font families"),
        ("font: 'serif; color: red'", "font: expected font families"),
        ("font: inherit", "font: expected font families"),
        ("colour: red", "colour: this key is not one that panel.yaml has"),
    ],
)
def test_invalid_theme_is_reported(tmp_path, settings, expected):
    with pytest.raises(BuildError, match=re.escape(expected)):
        load_theme(tmp_path, settings)


@pytest.mark.parametrize(
    ("other_colour", "expected"), [(theme.MUTED, True), (theme.RED, False), ("green", False), ("#123456", False)]
)
def test_figure_with_second_hue_is_not_monochrome(other_colour, expected):
    assert theme.is_monochrome([{"line_color": theme.BLUE}, {"fill_color": {"value": other_colour}}]) is expected
