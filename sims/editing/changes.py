"""Compares an edited model with the original, for which the page was built."""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from sims.settings import get_settings
from sims.simulation import Frame, Readouts, Simulation

from .controls import describe_control, is_adjustable
from .model_source import list_interact_keywords
from .notices import Notice, create_notice
from .source_files import SourceFile, SourceFiles

MAX_LISTED_NAMES = 6


def compare_controls(original: type[Simulation], edited: type[Simulation]) -> dict[str, Any]:
    """Return all of the "controls" of `edited`, and the names of those "added", "changed" and "removed"."""
    old, new = (
        {name: describe_control(item) for name, item in get_settings(model).items() if is_adjustable(item)}
        for model in (original, edited)
    )
    return {
        "controls": [*new.values()],
        "added": [name for name in new if name not in old],
        "changed": [name for name in new if old.get(name, new[name]) != new[name]],
        "removed": [name for name in old if name not in new],
    }


def list_output_names(frame: Frame, readouts: Readouts) -> set[str]:
    """Return the name of each readout, and "layer.column" for each column."""
    return {f"{layer}.{column}" for layer, columns in frame.items() for column in columns}.union(readouts)


def compare_outputs(original_names: set[str], edited_names: set[str]) -> Iterator[Notice]:
    # Every figure shows the readout "message".
    differences = {"edit_not_drawn": edited_names - original_names, "edit_not_returned": original_names - edited_names}
    for key, difference in differences.items():
        if names := sorted(map(str, difference - {"message"})):
            yield create_notice(
                key, names=", ".join(names[:MAX_LISTED_NAMES] + ["…"] * (len(names) > MAX_LISTED_NAMES))
            )


def find_inactive_edits(files: SourceFiles, option_names: Collection[str]) -> Iterator[Notice]:
    """Yield a notice for each file with a change that does not run. `option_names` are options of `interact`."""
    for name, file in files.edited.items():
        if not files.is_model_module(name):
            yield create_notice("edit_fixed_file", (file.path, None), file=file.path)
        elif not file.entry["is_shipped"]:
            yield create_notice("edit_dashboard", (file.path, None))
        elif file.entry["model_name"]:
            original = files.originals[name]
            if node := _find_unique_node(file, original, option_names):
                yield create_notice("edit_dashboard", file.locate_line(node.lineno))
            elif _find_unique_node(original, file, option_names):
                yield create_notice("edit_dashboard", (file.path, None))


def _find_unique_node(file: SourceFile, other: SourceFile, option_names: Collection[str]) -> Any:
    """Return the first dashboard node of `file` that `other` does not have, or None."""
    other_dumps = {ast.dump(node) for node in (*other.tree.body, *list_interact_keywords(other.tree))}
    return next((node for node in file.list_dashboard_nodes(option_names) if ast.dump(node) not in other_dumps), None)
