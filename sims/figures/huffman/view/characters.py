"""Visible labels and names for any code point."""

import unicodedata

#: {character: (label, name)}
SPECIAL_CHARACTERS = {
    " ": ("␣", "space"),
    "\n": ("↵", "line feed"),
    "\t": ("⇥", "tab"),
    "\r": ("CR", "carriage return"),
    "\0": ("NUL", "null"),
    "\x1b": ("ESC", "escape"),
    "\x7f": ("DEL", "delete"),
    "\xa0": ("NBSP", "no-break space"),
    "\xad": ("SHY", "soft hyphen"),
    "\u200b": ("ZWSP", "zero width space"),
    "\u200c": ("ZWNJ", "zero width non-joiner"),
    "\u200d": ("ZWJ", "zero width joiner"),
    "\ufe0e": ("VS15", "text variation selector"),
    "\ufe0f": ("VS16", "emoji variation selector"),
    "\ufeff": ("BOM", "byte order mark"),
}
#: Letters, marks and symbols that have no visible glyph, besides the variation selectors.
BLANK_CHARACTERS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc"
CATEGORY_NAMES = {"Cc": "control character", "Cs": "lone surrogate", "Co": "private use", "Cn": "unassigned"}


def format_code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def get_character_name(character: str) -> str:
    if character in SPECIAL_CHARACTERS:
        return SPECIAL_CHARACTERS[character][1]
    return unicodedata.name(character, CATEGORY_NAMES.get(unicodedata.category(character), "unnamed")).lower()


def format_character(character: str) -> str:
    """Return a visible label for `character`. A combining mark gets a dotted circle as its base."""
    if character in SPECIAL_CHARACTERS:
        return SPECIAL_CHARACTERS[character][0]
    if (
        not character.isprintable()
        or character in BLANK_CHARACTERS
        or "VARIATION SEL" in unicodedata.name(character, "")
    ):
        return format_code_point(character)
    return "◌" + character if unicodedata.category(character).startswith("M") else character


def quote_character(character: str) -> str:
    """Return the label in quotation marks. A left-to-right mark keeps a right-to-left letter from reordering a line."""
    mark = "\u200e" if unicodedata.bidirectional(character) in {"R", "AL", "AN"} else ""
    return f"“{format_character(character)}{mark}”"
