"""The scripts of static/media/, which only a figure with a picture or sound control loads."""

from pathlib import Path
from typing import Any

from ..runtime import bundle_scripts
from ..support.templates import STATIC_DIRECTORY


def bundle_media_scripts(spec: dict[str, Any]) -> dict[str, Path]:
    """Return the scripts that the figure with this `spec` needs, by the name that the page asks for."""
    if "media" not in spec:
        return {}
    names = ["media.js", *["microphone-worklet.js"] * ("microphone" in spec["media"]["devices"])]
    return {
        name: next(iter(bundle_scripts([STATIC_DIRECTORY / "media" / name], split=False).values())) for name in names
    }
