"""The player's part of the interface's string table. It is in `sims` because a player also runs without a page."""

ENGLISH = {
    "valid_boolean": "true or false",
    "valid_option": "one of {options}",
    "valid_options": "a list from {options}",
    "valid_text": "text of at most {count} characters",
    "valid_date": "a date between {minimum} and {maximum}",
    "valid_number": "a number between {minimum} and {maximum}",
    "valid_integer": "a whole number between {minimum} and {maximum}",
    "invalid_value": "{name} must be {valid_values}; got {value}",
    "empty_value": "nothing",
    "constant_setting": "{name} is constant",
    "default_in_use": "{reason}. The default is in use.",
    "work_not_restored": "Your stored work could not be restored: {reason}.",
    "state_not_restored": "The link's state was left out: {reason}.",
    "state_mismatch": "it does not fit this figure",
}

#: The site's replacements for strings of ENGLISH. The worker sets them, since all of its players are of one site.
translations: dict[str, str] = {}


def translate(key: str, /, **values: object) -> str:
    """Return the string `key` in the site's language, with its placeholders replaced by `values`."""
    return translations.get(key, ENGLISH[key]).format_map(values)
