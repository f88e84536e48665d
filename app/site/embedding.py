"""The files that let other pages show a site's figures: embed.js, the hub, oEmbed responses and social cards."""

import json
import re
from pathlib import Path
from typing import Any

from markupsafe import Markup
from PIL import Image, ImageOps

from ..manifest import Contents
from ..runtime import bundle_scripts
from ..runtime.cache import compute_digest, get_cached_directory
from ..support.templates import STATIC_DIRECTORY, format_palette, read_stylesheets, templates
from .assets import HUB_ENTRY, Assets

CARD_SIZE_PX = (1200, 630)
#: The size in the oEmbed response. A frame adapts to its actual size, and sends WordPress its preferred height.
FRAME_SIZE_PX = (680, 800)
#: Elements of a shell that take no space until they are used.
HIDDEN_ELEMENT_PATTERN = re.compile(r"<(template|dialog|noscript)\b.*?</\1>", re.DOTALL)
#: Markup that a placeholder's controls do not need, since they are inert.
INTERACTIVE_MARKUP_PATTERN = re.compile(
    r' (title|role|aria-\w+|autocomplete|spellcheck|data-digits)="[^"]*"|(?<= data-readout)="[^"]*"'
    r'|<p class="refusal"[^>]*></p>'
)
#: Splits a shell at its lines, and around the labels and attributes that make otherwise equal lines differ.
FRAGMENT_PATTERN = re.compile(r"""(?<=\n)|(?<=<dt>)|(?=</dt>)|( data-(?:when|style|control)=(?:"[^"]*"|'[^']*'))""")


def build_embed_script(
    pages: dict[str, dict[str, Any]], pictures: dict[str, dict[str, str]], config: dict[str, Any]
) -> bytes:
    """Return embed.js, which contains each figure's shell and so can reserve its space before any download."""
    # Most of a shell is the same in every figure, so each fragment is sent once and a shell lists their indices.
    lines: dict[str, int] = {}
    figures = {
        name: {
            "title": page["title"],
            "shell": [lines.setdefault(line, len(lines)) for line in _split_placeholder(page["shell"])],
            "settings": _select_condition_settings(page),
            "pictures": pictures[name],
            **({"devices": devices} if (devices := _list_devices(page)) else {}),
        }
        for name, page in pages.items()
    }
    style = f":root {{{format_palette()}}}" + read_stylesheets("base", "figure", "embed")
    catalogue_data = {
        "style": style.replace(":root", ":host"),
        "lines": list(lines),
        "figures": figures,
        "config": config,
    }
    catalogue = json.dumps(catalogue_data, separators=(",", ":"))
    (script,) = bundle_scripts([STATIC_DIRECTORY / "embed" / "element.js"], split=False).values()
    # With no import or export left in it, this runs as a classic script and as a module alike.
    return f'((LIVEFIG_CATALOGUE) => {{"use strict";\n{script.read_text("utf-8")}}})({catalogue});\n'.encode()


def add_hub(
    assets: Assets,
    boot_configs: dict[str, Any],
    scripts: list[dict[str, Any]],
    config: dict[str, Any],
    lazy_build_id: str | None = None,
) -> str:
    """Include the page that holds a shared runtime, and return its name, which changes with any model.

    With `lazy_build_id` the name stays the same as models are added, and an open hub fetches the current list.
    """
    script = assets.add_classic_script(HUB_ENTRY)
    boots_url = f"hub-{lazy_build_id}.json" if lazy_build_id else None
    html = templates.get_template("hub.html").render(
        boots=boot_configs, boots_url=boots_url, scripts=scripts, script=script, config=config, top="../"
    )
    name = f"runtime/hub-{lazy_build_id}.html" if lazy_build_id else f"runtime/hub.{compute_digest(html)}.html"
    if boots_url:
        assets.files[f"runtime/{boots_url}"] = json.dumps(boot_configs).encode()
    assets.files[name] = html.encode()
    return name


def add_social_card(
    assets: Assets, site: Contents, page: dict[str, Any], picture: Path | None
) -> dict[str, Any] | None:
    """Include a figure's oEmbed response and social image, and return the values of its meta tags.

    Return None if the site has no url.
    """
    if not site.url:
        return None
    url = f"{site.url}{page['name']}/"
    width, height = FRAME_SIZE_PX
    # WordPress listens for a frame's height only if a quotation comes first, which it then hides. It drops any style.
    frame = Markup(
        '<blockquote><a href="{0}">{1}</a></blockquote><iframe src="{0}embed.html" title="{1}" width="100%" '
        'height="{2}" frameborder="0" allow="{3}"></iframe>'
    ).format(url, page["title"], height, "; ".join(["fullscreen", "clipboard-write", *_list_devices(page)]))
    oembed = {"version": "1.0", "type": "rich", "title": page["title"], "html": frame, "width": width, "height": height}
    oembed |= {"provider_name": site.title, "provider_url": site.url}
    image = picture and site.url + assets.add(_crop_card_image(picture))
    if image:
        oembed |= {"thumbnail_url": image, "thumbnail_width": CARD_SIZE_PX[0], "thumbnail_height": CARD_SIZE_PX[1]}
    assets.files[f"{page['name']}/oembed.json"] = json.dumps(oembed, indent=2).encode()
    return {"url": url, "image": image, "size": CARD_SIZE_PX}


def _list_devices(page: dict[str, Any]) -> list[str]:
    """Return the Permissions Policy features that the figure's frame needs for its inputs."""
    return page["spec"].get("media", {}).get("devices", [])


def _select_condition_settings(page: dict[str, Any]) -> dict[str, Any]:
    """Return the defaults of the settings in the shell's `data-when` conditions, which a placeholder evaluates."""
    conditions = map(json.loads, re.findall(r"data-when='([^']*)'", page["shell"]))
    names = {name for condition in conditions for name in condition}
    return {name: value for name, value in page["spec"]["settings"].items() if name in names}


def _split_placeholder(shell: str) -> list[str]:
    """Trim a shell to fragments. A page's security policy may refuse style attributes, so the script sets those."""
    shell = HIDDEN_ELEMENT_PATTERN.sub("", shell).replace(' style="', ' data-style="')
    view, bar, inert = shell.partition('<div class="bar">')
    markup = re.sub(r"\s*\n\s*", "\n", view + bar + INTERACTIVE_MARKUP_PATTERN.sub("", inert))
    return [fragment.replace("\n", " ") for fragment in FRAGMENT_PATTERN.split(markup) if fragment]


def _crop_card_image(picture: Path) -> Path:
    """Crop a snapshot to a card's shape, as a JPEG, which every network accepts."""
    name = f"{picture.stem}-card.jpg"

    def populate_entry(directory: Path) -> None:
        with Image.open(picture) as snapshot:
            ImageOps.fit(snapshot.convert("RGB"), CARD_SIZE_PX).save(directory / name, quality=85)

    return get_cached_directory("cards", compute_digest(name, picture, CARD_SIZE_PX), populate_entry) / name
