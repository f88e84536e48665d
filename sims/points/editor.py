"""A simulation whose points the reader can paint, drag, erase, import and download."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sims.pointer import View
from sims.simulation import Frame, Readouts, command
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.memo import LayerCache

from . import serialization, view
from .base import BaseEditor
from .cloud import CLASSES, Cloud, snap_to_grid
from .data import Data
from .datasets import GENERATORS, Generator
from .export import build_point_table
from .interaction import PointInteraction
from .settings import PRESET_SETTING_NAMES, LabelledSettings, PointSettings
from .table_import import CloudSource, LabelledCloudSource, fit_scaling
from .view import MAX_VISIBLE_POINTS, MIN_HALF_EXTENT, build_extent_layer


class CloudData(Data[Cloud, CloudSource]):
    points_type = Cloud
    preset_setting_names = PRESET_SETTING_NAMES

    @cached_property
    def link_state(self) -> dict[str, Any] | None:
        return serialization.encode_cloud(self.points)

    @cached_property
    def needs_notes_at_bottom(self) -> bool:
        """Whether the points are from a table, and notes in the top right corner would cover more of them."""
        return bool(self.source) and view.is_top_right_denser(self.points)


class PointEditor(BaseEditor[CloudData, CloudSource]):
    """A subclass reads `cloud`, and overrides `points_changed`. The pointer and all layers use scaled coordinates."""

    settings = PointSettings()
    data_type = CloudData
    drawing_tool = "paint"
    generators: ClassVar[dict[str, Generator]] = GENERATORS
    is_labelled: ClassVar[bool] = False
    #: How a table's columns are scaled: see `fit_scaling`. A subclass may make this a setting.
    scaling: Any = "standard"

    interaction: PointInteraction[Any]

    def setup(self) -> None:
        super().setup()
        self.interaction = PointInteraction(self)
        self.view = View(-MIN_HALF_EXTENT, MIN_HALF_EXTENT, -MIN_HALF_EXTENT, MIN_HALF_EXTENT)
        #: The region that the stage must show. It stays fixed during an edit.
        self.extent = build_extent_layer(self.cloud)
        self._editor_layer_cache = LayerCache()

    # For subclasses

    @property
    def cloud(self) -> Cloud:
        """The current points, including the changes of a drag in progress."""
        return self.data.points

    @property
    def brush_label(self) -> int:
        """The label of new points."""
        return 0

    def results(self) -> dict[str, Any]:
        """Return more columns for the download, with a value for each point."""
        return {}

    def get_notes(self) -> list[str]:
        """Return lines of text for the corner of the stage."""
        return ["All the points count, but only some are drawn"] if len(self.cloud) > MAX_VISIBLE_POINTS else []

    # Data

    @property
    def source_type(self) -> type[CloudSource]:
        return LabelledCloudSource if self.is_labelled else CloudSource

    def _generate_preset(self) -> CloudData:
        preset, count, noise = self.settings.preset, self.settings.count, self.settings.noise
        x, y, labels = self.generators[preset](count, noise, self.settings.seed)
        cloud = Cloud(snap_to_grid(x), snap_to_grid(y), np.asarray(labels, np.int32) * np.int32(self.is_labelled))
        return CloudData(cloud, (preset, count, noise))

    def _import_table(self, source: CloudSource) -> CloudData:
        return CloudData(source.create_cloud(self.scaling), source=source)

    def _update_data(self, changed_names: set[str]) -> None:
        data = self.committed_data
        cloud = data.points
        if not data.is_custom and changed_names & {"seed", *PRESET_SETTING_NAMES}:
            self._replace_data(self._get_selected_data(), series=("preset", self.edit_id))
        elif "scaling" in changed_names and cloud.scaling != AxisScaling() and len(cloud):
            scaling = fit_scaling(cloud.scaling.x.name, cloud.x, cloud.scaling.y.name, cloud.y, self.scaling)
            self._replace_data(CloudData(replace(cloud, scaling=scaling), source=data.source))

    def _use_undone_data(self, data: CloudData) -> None:
        are_both_presets = not (data.is_custom or self.data.is_custom)
        self._use_data(data, is_new_data=are_both_presets or data.points.scaling != self.cloud.scaling)
        self.extent = build_extent_layer(self.cloud)

    def _use_data(self, data: CloudData, is_new_data: bool) -> None:
        if data.source and not data.source.has_same_sheet(self.custom_data.source):
            # Consent to share one file does not extend to another.
            self.settings.share_file = False
        if is_new_data:
            self.steps, self.extent = 0, build_extent_layer(data.points)
        super()._use_data(data, is_new_data)

    # Saving

    @command
    def download(self) -> str:
        """Save the points as CSV, in their own units. "Your data" opens the file again."""
        return self._write_csv(lambda: build_point_table(self))

    def save(self) -> Any:
        """A link reaches the site's host, so it includes a reader's file only with `share_file`."""
        data = self.committed_data
        if not data.is_custom or not len(data.points) or (data.source and not self.settings.share_file):
            return None
        return None if data.link_state is None else {"points": data.link_state}

    def restore(self, saved: Any) -> None:
        if not isinstance(saved, dict):
            raise ValueError(f"the state must be an object; got {saved!r:.40}")
        if "points" in saved:
            self._use_data(CloudData(serialization.parse_cloud(saved["points"])), is_new_data=True)

    def get_link_note(self) -> str:
        data = self.committed_data
        if data.source and not self.settings.share_file:
            return f"Your file is left out. To include its points, turn on “{self.param.share_file.label}”."
        if data.is_custom and data.link_state is None:
            return "Your points are too many for a link, and are left out. Download them to pass them on."
        return ""

    def save_work(self) -> Any:
        return super().save_work() | {"scaling": self.scaling}

    def restore_work(self, work: Any) -> None:
        super().restore_work(work)
        if work["scaling"] != self.scaling:
            self.changed({"scaling"})

    def export_tables(self) -> Frame:
        return {"points": build_point_table(self)}

    # Output

    def look(self, view: View) -> None:
        self.view = view

    def frame(self) -> Frame:
        cloud, cache = self.cloud, self._editor_layer_cache
        notes = self.get_notes(), self.view, self.committed_data.needs_notes_at_bottom
        layers = {
            "view": self.extent,
            **cache.get("points", (cloud, self.view), self._build_point_layers),
            **cache.get("ticks", (cloud.scaling, self.view), self._build_tick_layers),
            "cursor": self.interaction.cursor,
            **cache.get("notes", notes, lambda: {"notes": view.build_note_layer(*notes)}),
        }
        # A subclass may add or replace columns in the result.
        return {name: layer.copy() for name, layer in layers.items()}

    def _build_point_layers(self) -> Frame:
        return {"points": view.build_cloud_layer(self.cloud, self.cloud.labels, self.view)}

    def _build_tick_layers(self) -> Frame:
        return {"ticks": view.build_tick_layer(self.cloud.scaling, self.view)}

    def readouts(self) -> Readouts:
        source = self.data.source
        column_titles = source.titles if source else []
        hint = "Paint some here." if self.settings.tool == "paint" else "Click or tap to add some."
        return self.get_table_readouts() | {
            "points": len(self.cloud),
            "x_column_options": column_titles,
            "y_column_options": column_titles,
            "message": "" if len(self.cloud) or self.edit else f"No points yet. {hint}",
        }


class LabelledEditor(PointEditor):
    """Each point is in one of up to four classes."""

    settings = LabelledSettings()
    is_labelled = True

    @property
    def brush_label(self) -> int:
        return CLASSES.index(self.settings.brush)

    def readouts(self) -> Readouts:
        source, cloud = self.data.source, self.cloud
        counts = np.bincount(cloud.labels, minlength=len(CLASSES)).tolist()
        entries = source.menus["label_column"].entries if source else []
        readouts = super().readouts() | {"label_column_options": entries}
        readouts["brush_labels"] = list(cloud.classes)
        for label, (letter, name, count) in enumerate(zip(CLASSES, cloud.classes, counts, strict=True)):
            readouts[f"class_{label}"] = (f"{count:,}" if name == letter else f"{name} ({count:,})") if count else ""
        return readouts
