"""Imports a cloud from a reader's table: two columns of numbers, and optionally one of class labels."""

import re
from collections import Counter
from functools import cached_property

import numpy as np

from sims.arrays import F64Vector, I32Vector
from sims.tables.kinds import NUMBER, TEXT, fold_label
from sims.tables.number_parsing import is_missing, parse_numeral
from sims.tables.writer import remove_formula_guard
from sims.toolkit.axis_scaling import MAX_MAGNITUDE, Axis, AxisScaling
from sims.toolkit.table_import.axes import guess_axes
from sims.toolkit.table_import.columns import PairSource
from sims.toolkit.table_import.source import MAX_MENU_COLUMNS, Menu, Usage, format_count

from .cloud import CLASSES, MAX_COORDINATE, Cloud, snap_to_grid

#: The fraction of [-1, 1] that a table's scaled points span.
FILL_FRACTION = 0.95
#: The ratio of two standard deviations beyond which columns are taken to be in different units.
MAX_STD_RATIO = 10
MAX_NAME_LENGTH = 60
#: A column of numbers with more distinct values than this is not offered as classes.
MAX_NUMERIC_CLASSES = 30
#: A column of text with more distinct values than this is offered as classes, but not guessed.
MAX_GUESSED_CLASSES = 10
CLASS_TITLE = re.compile(r"class|label|target|category|group|species|outcome", re.IGNORECASE)
NO_CLASSES = "No classes"
MISSING_CLASSES = {"", "--", "–", "—", "?", ".", "na", "n/a", "n.d.", "nan", "null", "nil", "missing", "\\n"}


class CloudSource(PairSource):
    """A table from which a cloud is imported."""

    @cached_property
    def classes(self) -> tuple[I32Vector, tuple[str, ...]]:
        """Each row's label, which is -1 if missing and len(CLASSES) if its class is too rare, and the class names."""
        return np.zeros(len(self.table), np.int32), CLASSES

    def create_cloud(self, scaling_mode: str) -> Cloud:
        """Return the rows that have every selected value."""
        labels, class_names = self.classes
        is_used = self.is_complete & (labels >= 0) & (labels < len(CLASSES))
        if not is_used.any():
            raise ValueError("no row has both numbers and a class")
        x, y = np.ascontiguousarray(self.pairs[:, is_used])
        x_title, y_title = (column.title[:MAX_NAME_LENGTH] for column in self.axes)
        return Cloud(x, y, labels[is_used], fit_scaling(x_title, x, y_title, y, scaling_mode), class_names)


class LabelledCloudSource(CloudSource):
    """A table that may also have a column of classes."""

    menu_names = (*CloudSource.menu_names, "label_column")

    @cached_property
    def label_entries(self) -> list[str]:
        """NO_CLASSES, and the columns that could hold classes."""
        table = self.table
        names = (
            name
            for name in table.names[:MAX_MENU_COLUMNS]
            if table.kinds[name] == TEXT or len(set(table.sample_texts(name))) <= MAX_NUMERIC_CLASSES
        )
        return [NO_CLASSES, *names]

    @property
    def menus(self) -> dict[str, Menu]:
        return super().menus | {"label_column": Menu("Classes", self.label_entries)}

    def guess_selection(self) -> dict[str, int]:
        scores = [0.5, *map(self._score_class_column, self.label_entries[1:])]
        label_index = max(range(len(scores)), key=lambda index: (scores[index], index))
        class_name = self.label_entries[label_index] if label_index else None
        x_index, y_index = guess_axes(self.table, self.columns, class_name)
        return {"x_column": x_index + 1, "y_column": y_index + 1, "label_column": label_index + 1}

    @cached_property
    def classes(self) -> tuple[I32Vector, tuple[str, ...]]:
        if self._class_name is None:
            return np.zeros(len(self.table), np.int32), CLASSES
        cells = self._class_cells
        keys = {cell: fold_label(cell) for cell in set(cells)}
        spellings = {keys[cell]: cell for cell in reversed(cells)}
        most_common = Counter(keys[cell] for cell in cells if cell).most_common(len(CLASSES))
        names = [spellings[key] for key, _ in sorted(most_common)]
        # Painted classes keep their colours when their file is opened again.
        names = list(CLASSES) if set(names) <= set(CLASSES) else names
        unused_names = [name for name in CLASSES[::-1] if fold_label(name) not in spellings]
        names += unused_names[: len(CLASSES) - len(names)][::-1]
        labels = {fold_label(name): label for label, name in enumerate(names)} | {"": -1}
        return np.array([labels.get(keys[cell], len(CLASSES)) for cell in cells], np.int32), tuple(names)

    def _compute_usage(self) -> Usage:
        roles, excluded, notes, highlights = super()._compute_usage()
        table, name = self.table, self._class_name
        if name is None:
            for unused_name in [other for other in self.label_entries[1:] if table.kinds[other] == TEXT][:3]:
                value_count = len(self._count_values(unused_name))
                notes.append(
                    f"“{unused_name[:40]}”, with {format_count(value_count, 'value')}, is not used as classes."
                )
            return Usage(roles, excluded, notes, [*highlights, "no classes"])
        labels = self.classes[0]
        for index in np.flatnonzero((labels < 0) | (labels == len(CLASSES))).tolist():
            excluded.setdefault(table.lines[index], "missing class" if labels[index] < 0 else "smaller class")
        spellings = set(self._class_cells) - {""}
        class_count = len({fold_label(cell) for cell in spellings})
        if class_count < len(spellings):
            notes.append(f"“{name[:40]}”: names that differ only in case or Unicode form are one class.")
        if class_count > len(CLASSES):
            highlights.append(f"the {len(CLASSES)} largest of {class_count:,} classes")
        return Usage(roles | {name: "Classes"}, excluded, notes, highlights)

    @property
    def _class_name(self) -> str | None:
        position = self.selection["label_column"]
        if position > len(self.label_entries):
            raise ValueError(f"the table has only {len(self.label_entries) - 1} columns that could hold classes")
        return self.label_entries[position - 1] if position > 1 else None

    @cached_property
    def _class_cells(self) -> list[str]:
        """The selected column, with "" for a missing class. As a class, 1.0 is 1."""
        name = self._class_name or ""
        cells = self.table.texts(name)
        names = {
            cell: "" if _is_missing_label(cell) else remove_formula_guard(" ".join(cell.split()))[:MAX_NAME_LENGTH]
            for cell in set(cells)
        }
        if self.table.kinds[name] == NUMBER:
            names |= dict.fromkeys(filter(is_missing, names), "")
            names |= {cell: f"{numeral.estimate:.15g}" for cell in names if (numeral := parse_numeral(cell))}
        return [names[cell] for cell in cells]

    @cached_property
    def _date_names(self) -> set[str]:
        return {name for column in self.columns if column.is_date for name in column.names}

    def _count_values(self, name: str) -> Counter[str]:
        """Return how often each label occurs in a column, without those that are missing."""
        is_missing_value = _is_missing_label if self.table.kinds[name] == TEXT else is_missing
        counts: Counter[str] = Counter()
        for cell, count in Counter(self.table.texts(name)).items():
            if not is_missing_value(cell):
                counts[fold_label(cell)] += count
        return counts

    def _score_class_column(self, name: str) -> int:
        """Prefer a title such as "class", then few values that recur, then text."""
        is_text = self.table.kinds[name] == TEXT
        if not is_text and (name not in self.table.numeric or len(self.table.numeric) < 3):
            return 0
        if name in self._date_names:
            return 0
        if name in {"x", "y"} and {"x", "y"} <= set(self.titles):
            return 0
        counts = self._count_values(name)
        count, value_count = len(counts), counts.total()
        recurs = 2 <= count < value_count
        is_few = recurs and count <= len(CLASSES)
        return (
            4 * bool(CLASS_TITLE.fullmatch(name)) + 2 * is_few + (is_text and recurs and count <= MAX_GUESSED_CLASSES)
        )


def _is_missing_label(cell: str) -> bool:
    """Among classes, words such as "-", "none" and "absent" are more often names than missing values."""
    return fold_label(cell) in MISSING_CLASSES or (cell.startswith("#") and is_missing(cell))


def fit_scaling(x_name: str, x: F64Vector, y_name: str, y: F64Vector, scaling_mode: str) -> AxisScaling:
    """Return the scaling of two columns. `scaling_mode` is one of:

    - "fill": each column spans [-1, 1], as with a min-max scaler;
    - "standard": both get the same standard deviation;
    - "same": both get the same scale factor;
    - "auto": "same" unless the ratio of the standard deviations exceeds MAX_STD_RATIO, else "standard".
    """
    xy = np.array([x, y])
    if (x_name, y_name) == ("x", "y") and np.abs(xy).max() <= MAX_COORDINATE and _is_on_editor_grid(xy):
        return AxisScaling()
    axes = Axis.fit(x_name, x, FILL_FRACTION), Axis.fit(y_name, y, FILL_FRACTION)
    has_range = np.ptp(xy, axis=1) > 2 / MAX_MAGNITUDE
    if scaling_mode == "fill" or not has_range.all():
        return AxisScaling(*axes)
    units = xy.std(axis=1)
    if scaling_mode == "same" or (scaling_mode == "auto" and units.max() <= MAX_STD_RATIO * units.min()):
        units = np.ones(2)
    half_range = max(axis.half_range / unit for axis, unit in zip(axes, units, strict=True))
    return AxisScaling(
        *(axis._replace(half_range=float(half_range * unit)) for axis, unit in zip(axes, units, strict=True))
    )


def _is_on_editor_grid(xy: np.ndarray) -> bool:
    """Return whether the points appear to be a download of painted points, which keep the identity scaling."""
    return bool((snap_to_grid(xy) == xy).all() and (np.round(xy, 2) != xy).any())
