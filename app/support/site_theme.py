"""Validates a site's `theme`: its font, background and accent."""

import re
from contextlib import suppress
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic_core import PydanticCustomError

SCHEMES = ("light", "dark")
_FAMILY = r"""(?:"[\w .+-]+"|'[\w .+-]+'|-?[^\W\d][\w-]*(?: +[^\W\d][\w-]*)*)"""
FONT_PATTERN = re.compile(rf"{_FAMILY}(?: *, *{_FAMILY})*")
#: CSS keywords that are not valid in a list of families.
RESERVED_FAMILIES = {"inherit", "initial", "unset", "revert", "revert-layer", "default"}


def _create_error(message: str) -> PydanticCustomError:
    return PydanticCustomError("theme", "{message}", {"message": message})


def _parse_font(raw_value: Any) -> str:
    font = raw_value.strip() if isinstance(raw_value, str) else ""
    if not FONT_PATTERN.fullmatch(font) or RESERVED_FAMILIES & set(re.split(" *, *", font.lower())):
        raise _create_error(f"expected font families, such as Georgia, 'Source Serif 4', serif; got {raw_value!r}")
    return font


def _parse_colour(raw_value: Any) -> str:
    """Return an opaque colour as #rrggbb."""
    if raw_value is None:
        raise _create_error('this colour is empty. YAML reads # as a comment, so use quotes: "#fdf6e3"')
    with suppress(ValueError):
        channels = ImageColor.getrgb(str(raw_value).strip())
        if len(channels) == 3:
            return f"#{bytes(channels).hex()}"
    raise _create_error(f'expected an opaque colour, such as "#fdf6e3", ivory or rgb(253, 246, 227); got {raw_value!r}')


def _parse_colours(raw_value: Any) -> dict[str, str]:
    """Return {scheme: colour} for one colour, or for a mapping with the keys of SCHEMES."""
    if not isinstance(raw_value, dict):
        return dict.fromkeys(SCHEMES, _parse_colour(raw_value))
    for key in raw_value.keys() - set(SCHEMES):
        raise _create_error(f"expected a colour, or the keys light and dark; got the key {key}")
    return {scheme: _parse_colour(colour) for scheme, colour in raw_value.items()}


class SiteTheme(BaseModel):
    """A site's defaults for --livefig-font, --livefig-background and --livefig-accent."""

    model_config = ConfigDict(extra="forbid")

    font: Annotated[str | None, BeforeValidator(lambda value: value and _parse_font(value))] = None
    background: Annotated[dict[str, str], BeforeValidator(_parse_colours)] = {}
    accent: Annotated[dict[str, str], BeforeValidator(_parse_colours)] = {}
