"""The table of the interface's strings: English, a built-in translation, and an author's overrides."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape
from ruamel.yaml import YAML

lazy from sims.messages import ENGLISH as PLAYER_STRINGS

LANGUAGE_DIRECTORY = Path(__file__).parents[1] / "languages"
#: The language, script, region and variants of a BCP 47 tag. Intl's constructors throw on a malformed tag.
LANGUAGE_TAG_PATTERN = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|\d{3}))?(-[a-z\d]{5,8})?", re.I | re.ASCII)
PLACEHOLDER_PATTERN = re.compile(r"\{([^{}]*)\}")
DEFAULT_HINT_KEYS = ("hint_draw", "hint_drag_point", "hint_drag_points")


class StringTableError(ValueError):
    """An invalid `language` or entry of `strings`. `key_path` is its location in a manifest."""

    def __init__(self, key_path: tuple[str, ...], message: str) -> None:
        super().__init__(message)
        self.key_path = key_path


@dataclass(frozen=True)
class StringTable:
    """Every string of the interface, by key."""

    language: str
    strings: dict[str, str]

    def translate(self, key: str, /, **values: Any) -> str:
        """Return the string `key` with its placeholders replaced by `values`. If one is Markup, so is the result."""
        text = self.strings[key]
        if any(isinstance(value, Markup) for value in values.values()):
            return escape(text).format_map(values)
        return text.format_map(values)

    def translate_seed_text(self, setting_name: str, text: str) -> str:
        """Translate the label or help of `seed`, which every model inherits. Return an author's `text` unchanged."""
        english = load_built_in_strings("en")
        keys = [key for key in ("seed", "seed_help") if setting_name == "seed" and english[key] == text]
        return self.strings[keys[0]] if keys else text

    def translate_default_hint(self, hint: Any) -> Any:
        """Translate a hint that consists of the sentences that `interact` writes. Return any other `hint` unchanged."""
        english = load_built_in_strings("en")
        translations = {english[key]: self.strings[key] for key in DEFAULT_HINT_KEYS}
        sentences = re.split(r"(?<=\.) ", hint) if isinstance(hint, str) else [hint]
        if not translations.keys() >= set(sentences):
            return hint
        return " ".join(translations[sentence] for sentence in sentences)


def list_languages() -> list[str]:
    """Return the tags of the built-in languages."""
    return sorted(path.stem for path in LANGUAGE_DIRECTORY.glob("*.yaml"))


def find_built_in_language(language: str) -> str | None:
    """Return the built-in language for the tag `language`, as "fr" is for "fr-CA", or None."""
    primary_tag = re.split("[-_]", language)[0].lower()
    return primary_tag if primary_tag in list_languages() else None


def read_strings(path: Path) -> Any:
    """Parse a YAML file of strings. Every scalar stays text, so that `No` is not a boolean."""
    return YAML(typ="base").load(path.read_bytes())


@cache
def load_built_in_strings(language: str) -> dict[str, str]:
    """Return the strings of one built-in language, without a fallback."""
    return read_strings(LANGUAGE_DIRECTORY / f"{language}.yaml") | (PLAYER_STRINGS if language == "en" else {})


def format_strings(language: str) -> str:
    """Return the whole table of a built-in language as YAML that `read_strings` parses."""
    writer, stream = YAML(), StringIO()
    writer.width = 1000
    writer.dump(create_string_table(language).strings, stream)
    return stream.getvalue()


def create_string_table(language: str = "en", overrides: Mapping[str, Any] | None = None) -> StringTable:
    """Return English, replaced by the built-in translation for `language` and then by `overrides`."""
    language, overrides = language.replace("_", "-"), overrides or {}
    if not LANGUAGE_TAG_PATTERN.fullmatch(language):
        raise StringTableError(("language",), f"expected a language tag, such as sw or fr-CA; got {language!r}")
    built_in_language = find_built_in_language(language)
    if not built_in_language and not overrides:
        raise StringTableError(
            ("language",),
            f"{language} is not built in, so it needs `strings` in panel.yaml. "
            f"The built-in languages are {', '.join(list_languages())}",
        )
    for key, text in overrides.items():
        if problem := find_string_problem(key, text):
            raise StringTableError(("strings", key), problem)
    strings = load_built_in_strings("en") | load_built_in_strings(built_in_language or "en") | dict(overrides)
    return StringTable(language, strings)


def find_string_problem(key: str, text: Any) -> str | None:
    """Return why `text` cannot be the string `key`, or None if it can."""
    english = load_built_in_strings("en")
    if key not in english:
        matches = [name for name in english if english[name] == key] or difflib.get_close_matches(str(key), english, 1)
        suggestion = f" Did you mean {matches[0]}?" if matches else ""
        return f"the interface has no string with this key.{suggestion} `livefig strings` lists them"
    if not isinstance(text, str) or not text.strip():
        return "expected text. Put it in quotes if it starts with { or contains a colon"
    expected, actual = (sorted(set(PLACEHOLDER_PATTERN.findall(string))) for string in (english[key], text))
    if expected != actual:
        expected_text, actual_text = (
            ", ".join(f"{{{name}}}" for name in names) or "none" for names in (expected, actual)
        )
        return f"the placeholders must be {expected_text}; got {actual_text}. In English it is: {english[key]}"
    if re.search("[{}]", PLACEHOLDER_PATTERN.sub("", text)):
        return "a brace is not part of a {placeholder}"
    return None
