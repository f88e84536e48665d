"""The point editor's table, in data units."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sims.simulation import Layer
from sims.toolkit.export import build_table

if TYPE_CHECKING:
    from .editor import PointEditor


def build_point_table(editor: PointEditor) -> Layer:
    """Return every point with its class name and the columns of `editor.results()`, or {} if there are no points."""
    cloud = editor.cloud
    if not len(cloud):
        return {}
    columns: list[tuple[str, Any]] = [(cloud.scaling.x.name, cloud.x), (cloud.scaling.y.name, cloud.y)]
    if editor.is_labelled:
        columns.append(("class", np.array(cloud.classes)[cloud.labels]))
    return build_table([*columns, *editor.results().items()])
