"""Training messages as a table: a label and a message in each row."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import Any

from sims.tables import AmbiguousTableError, write_table
from sims.tables.kinds import Vocabulary, fold_label
from sims.tables.writer import remove_formula_guard
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS, Menu, TableSource, Usage

#: The family of each label, and whether it is the positive one.
LABELS = {
    **dict.fromkeys(("ham", "not spam", "not_spam"), ("spam", False)),
    **dict.fromkeys(("spam", "junk"), ("spam", True)),
    **dict.fromkeys(("no", "false"), ("boolean", False)),
    **dict.fromkeys(("yes", "true"), ("boolean", True)),
}
#: 0 and 1 as a spreadsheet may format them.
BINARY_NUMBER = re.compile(r"([01])([.,]0*)?(e[-+]?0+)?")
#: Titles of a column of messages, and other titles that mark a row as a header.
MESSAGE_TITLES = {"message", "text", "body", "content", "sms"}
TITLES = {*MESSAGE_TITLES, "email", "mail", "subject"}
#: Titles under which 1, yes and true mean spam, and titles under which they mean ham.
SPAM_TITLE = re.compile(r"spam|junk|label|class|categor|target|^(y|v1)$", re.IGNORECASE)
HAM_TITLE = re.compile(r"(?<![a-z])ham|isham|no[nt]?.?spam|legit", re.IGNORECASE)
#: Cells that have letters but no message: a date or a time, and an address.
DATE_OR_ADDRESS = re.compile(
    r"""(?=.*\d) (?: [\W\d_年月日] | [ap]m | [tz] | utc | gmt | st | [nr]d | th
        | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b )+
      | [^\s@]+@\S+""",
    re.IGNORECASE | re.VERBOSE,
)
NO_LABELS_ERROR = "the table has no column of labels. Each row needs one of two, such as spam or ham"
MAX_LABEL_LENGTH = 40
MAX_LABEL_CHOICES = 2


def write_message_table(ham: str, spam: str) -> str:
    """Return CSV that MessageSource reads back."""
    messages_by_class = ("spam", spam), ("ham", ham)
    rows = [(label, line) for label, text in messages_by_class for line in text.split("\n") if line.strip()]
    return write_table({"label": [label for label, _ in rows], "message": [line for _, line in rows]})


def _parse_label(cell: str) -> tuple[str, bool] | None:
    """Return the family of a standard label and whether it is the positive one, or None."""
    return _parse_short_label(cell) if len(cell) <= 20 else None


@lru_cache(maxsize=256)
def _parse_short_label(cell: str) -> tuple[str, bool] | None:
    word = fold_label(cell).removesuffix(".")
    number = BINARY_NUMBER.fullmatch(word)
    return ("number", number[1] == "1") if number else LABELS.get(word)


def _get_family(cell: str) -> str | None:
    label = _parse_label(cell)
    return label[0] if label else None


class MessageSource(TableSource):
    """A table of training messages."""

    vocabulary = Vocabulary(_get_family, TITLES)
    menu_names = ("message_column", "label_column", "spam_label")

    @property
    def menus(self) -> dict[str, Menu]:
        names = self.table.names[:MAX_MENU_COLUMNS]
        menus = {"message_column": Menu("Messages", names), "label_column": Menu("Labels", names)}
        if self._label_name:
            menus["spam_label"] = Menu("Spam is labelled", self._labels[1])
        return menus

    def guess_selection(self) -> dict[str, int]:
        names = self.table.names[:MAX_MENU_COLUMNS]
        if not self._label_name:
            raise ValueError(NO_LABELS_ERROR)
        scores = {name: self._score_message_column(name) for name in names if name != self._label_name}
        scores = {name: score for name, score in scores.items() if score[1]}
        if not scores and "message_column" not in self.options:
            raise ValueError(
                "the table has labels, but no column of messages. Dates, numbers and addresses do not count"
            )
        return {
            "message_column": names.index(max(scores, key=scores.__getitem__, default=names[0])) + 1,
            "label_column": names.index(self._label_name) + 1,
            "spam_label": self.options.get("spam_label") or self._guess_spam_label(self._label_name),
        }

    def pin_selection(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A change of `label_column` resets `spam_label`."""
        return self.selection | ({"spam_label": None} if "label_column" in changes else {}) | changes

    @cached_property
    def messages(self) -> tuple[str, str]:
        """The ham and the spam, one message to a line."""
        spam_index = self.selection["spam_label"] - 1
        if spam_index >= len(self._labels[1]):
            raise ValueError(f"spam_label is {spam_index + 1}, but the column has {len(self._labels[1])} labels")
        messages_by_class: tuple[list[str], list[str]] = [], []
        for index, text in zip(self._labels[0], self._texts, strict=True):
            if index is not None and text:
                messages_by_class[index == spam_index].append(text)
        if not all(messages_by_class):
            raise ValueError(
                f"no message is labelled {'spam' if messages_by_class[0] else 'ham'}, and a filter needs both kinds"
            )
        return "\n".join(messages_by_class[0]), "\n".join(messages_by_class[1])

    @cached_property
    def usage(self) -> Usage:
        indices, spellings = self._labels
        excluded = {
            line: "no message" if index is not None else "missing or unknown label"
            for line, index, text in zip(self.table.lines, indices, self._texts, strict=True)
            if index is None or not text
        }
        roles = {self._get_name(self.selection["message_column"]): "Messages", self._label_name or "": "Labels"}
        spam_label = dict(enumerate(spellings, 1)).get(self.selection["spam_label"], "")
        return Usage(roles, excluded, [], [] if spam_label.casefold() == "spam" else [f"“{spam_label}” is spam"])

    @cached_property
    def _texts(self) -> list[str]:
        cells = self.table.texts(self._get_name(self.selection["message_column"]))
        return [remove_formula_guard(" ".join(cell.split())) for cell in cells]

    @cached_property
    def _label_name(self) -> str | None:
        """The selected column of labels, or else the likeliest, if there is one."""
        if "label_column" in self.options:
            return self._get_name(self.options["label_column"])
        scores = {name: self._score_label_column(name) for name in self.table.names[:MAX_MENU_COLUMNS]}
        name = max(scores, key=scores.__getitem__)
        return name if scores[name][1] else None

    @cached_property
    def _labels(self) -> tuple[list[int | None], list[str]]:
        """Each row's index among the two labels, or None, and their spellings. A standard positive label is first."""
        if not self._label_name:
            raise ValueError(NO_LABELS_ERROR)
        cells = self.table.texts(self._label_name)
        keys: list[Any]
        if self._has_standard_labels(self._label_name):
            keys = [label and label[1] for label in map(_parse_label, cells)]
            order, spellings = [True, False], {True: "spam", False: "ham"}
        else:
            keys = [fold_label(cell) or None for cell in cells]
            order, spellings = [key for key, _ in Counter(filter(None, keys)).most_common(MAX_LABEL_CHOICES)], {}
        spellings |= dict(zip(reversed(keys), reversed(cells), strict=True))
        indices = {key: index for index, key in enumerate(order)}
        return list(map(indices.get, keys)), [spellings[key][:MAX_LABEL_LENGTH] for key in order]

    def _guess_spam_label(self, name: str) -> int:
        spellings = self._labels[1]
        if self._has_standard_labels(name):
            if any(_get_family(cell) == "spam" for cell in self.table.sample_texts(name)):
                return 1
            # A title such as "spam_or_ham" does not say which is 1.
            is_ham, is_spam = HAM_TITLE.search(name), SPAM_TITLE.search(HAM_TITLE.sub("", name))
            if is_ham and not (is_spam and "spam" in is_spam[0].lower()):
                return 2
            if not is_ham and (is_spam or not self.table.header_line):
                return 1
        elif "spam" in (lowered := [spelling.casefold() for spelling in spellings]):
            return lowered.index("spam") + 1
        raise AmbiguousTableError(
            f"either label under “{name[:40]}” could mean spam",
            {f"{spelling} is spam": {"spam_label": position} for position, spelling in enumerate(spellings, 1)},
        )

    def _has_standard_labels(self, name: str) -> bool:
        """Whether a column has both standard labels, or only one and nothing else. A row's number is no label."""
        cells = self.table.sample_texts(name)
        labels = [label[1] for label in map(_parse_label, cells) if label]
        has_two_others = len(set(labels)) == 1 and len({fold_label(cell) for cell in cells}) == 2
        return 2 * len(labels) > len(cells) and not has_two_others

    def _score_label_column(self, name: str) -> tuple[int, int]:
        """Prefer spam and ham, then a title such as "label", then other standard labels, then any two short values."""
        cells = self.table.sample_texts(name)
        has_title = bool(SPAM_TITLE.search(name) or HAM_TITLE.search(name))
        if self._has_standard_labels(name):
            families = list(filter(None, map(_get_family, cells)))
            return 2 + 2 * has_title + 4 * ("spam" in families), len(families)
        distinct = {fold_label(cell) for cell in cells}
        is_binary = len(distinct) == 2 and max(map(len, distinct)) <= MAX_LABEL_LENGTH
        if is_binary and (len(cells) > 2 or "spam" in distinct):
            return 1 + 2 * has_title + 4 * ("spam" in distinct), len(cells)
        return 0, 0

    def _score_message_column(self, name: str) -> tuple[bool, int]:
        """Prefer a title such as "message", then the most letters. Repeated cells count once."""
        cells = {
            cell for cell in self.table.sample_texts(name) if not (len(cell) < 60 and DATE_OR_ADDRESS.fullmatch(cell))
        }
        letter_count = sum(sum(map(str.isalpha, cell[:1000])) for cell in cells if not _parse_label(cell))
        return name.casefold() in MESSAGE_TITLES, letter_count

    def _get_name(self, position: int) -> str:
        if position > len(self.table.names):
            raise ValueError(f"the table has only {len(self.table.names)} columns")
        return self.table.names[position - 1]
