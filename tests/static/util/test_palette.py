"""The palette that is derived from a host's background and accent has the documented contrast ratios."""

import json
import subprocess
from itertools import product
from pathlib import Path

from deno import find_deno_bin

from livefig import theme

MODULE_URL = (Path(__file__).parents[3] / "static/util/palette.js").as_uri()
MIN_CONTRASTS = {"ink": 4.5, "muted": 4.5, "invalid-text": 4.5, "accent-text": 4.5, "accent": 2, "blue": 3, "red": 3}


def compute_contrast(*colours):
    luminances = []
    for colour in colours:
        channels = [value / 255 for value in bytes.fromhex(colour[1:])]
        red, green, blue = (
            value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels
        )
        luminances.append(0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
    return max(luminances) / min(luminances)


def derive_palettes(pairs):
    script = f"""import {{ derivePalette, selectScheme }} from {json.dumps(MODULE_URL)};
      const pairs = await new Response(Deno.stdin.readable).json();
      console.log(JSON.stringify(pairs.map(([background, accent]) =>
        derivePalette({json.dumps(theme.COLOURS)}, {{ scheme: selectScheme(background), background, accent }}))));"""
    return json.loads(subprocess.check_output([find_deno_bin(), "eval", script], input=json.dumps(pairs).encode()))


def test_every_background_has_legible_palette():
    backgrounds = [f"#{bytes(channels).hex()}" for channels in product(range(0, 256, 51), repeat=3)]
    backgrounds += [f"#{bytes([grey] * 3).hex()}" for grey in range(256)]
    # An accent that equals the background is the worst case.
    palettes = derive_palettes([[background, background] for background in backgrounds])
    assert [palette["paper"] for palette in palettes] == backgrounds
    failures = [
        (palette["paper"], name, behind)
        for palette, (name, minimum), behind in product(palettes, MIN_CONTRASTS.items(), ["paper", "surface"])
        if compute_contrast(palette[name], palette[behind]) < minimum
    ]
    assert failures == []


def test_legible_accent_and_hues_are_unchanged():
    [palette] = derive_palettes([["#ffffff", "#b4236c"]])
    assert [palette[name] for name in ("accent", "accent-text", "orange")] == ["#b4236c", "#b4236c", theme.ORANGE]
