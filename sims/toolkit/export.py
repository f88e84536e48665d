"""Helpers for building the result of `Simulation.export_tables`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from sims.simulation import Layer

from .axis_scaling import AxisScaling


def build_table(columns: Iterable[tuple[str, Any]]) -> Layer:
    """Return a table of (heading, values) pairs. A repeated heading, as from a reader's file, gets the suffix (2)."""
    table: Layer = {}
    for heading, values in columns:
        while heading in table:
            heading += " (2)"
        table[heading] = values
    return table


def concatenate_tables(heading: str, tables: Mapping[Any, Layer]) -> Layer:
    """Concatenate tables that have the same columns. A first column named `heading` holds each row's key."""
    row_counts = {key: len(next(iter(table.values()), ())) for key, table in tables.items()}
    parts = [table for key, table in tables.items() if row_counts[key]]
    if not parts:
        return {}
    keys = [key for key, row_count in row_counts.items() for _ in range(row_count)]
    return build_table(
        [(heading, keys), *((name, np.concatenate([part[name] for part in parts])) for name in parts[0])]
    )


def rename_columns(table: Layer, **headings: str) -> Layer:
    """Return `table` with each column that is named in `headings` renamed, as in `time="time_s"`."""
    return {headings.get(name, name): values for name, values in table.items()}


def build_unscaled_table(scaling: AxisScaling, x: Any, y: Any, **other_columns: Any) -> Layer:
    """Convert scaled `x` and `y` to the data's units, under the axes' names, and append `other_columns`."""
    positions = [(axis.name, axis.unscale(values)) for axis, values in zip(scaling, (x, y), strict=True)]
    return build_table([*positions, *other_columns.items()])
