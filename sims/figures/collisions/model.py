"""A box of discs to throw, pour and search."""

import math
from typing import Any

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.layers import clip_for_log_axis
from sims.toolkit.memo import LayerCache
from sims.trace import Trace

from . import metrics, scenes, serialization, view
from .box import Box
from .broad_phase import DISC_COUNT, METHOD, PAIR_COUNT, QUADTREE, ROW_COUNT, TEST_COUNT, QueryResult
from .editor import BoxEditor
from .export import build_tables
from .interaction import CollisionsInteraction
from .settings import CollisionsSettings

HISTORY_INTERVAL_STEPS = 10


class Collisions(Simulation):
    """Hard discs that exchange impulses."""

    settings = CollisionsSettings()
    #: The cache of `_get_measurements`.
    _measurements: tuple[QueryResult, metrics.SpeedHistogram] | None = None

    @property
    def box(self) -> Box:
        return self.editor.box

    def setup(self) -> None:
        self._layer_cache = LayerCache()
        self.editor = BoxEditor(self.settings, on_change=self._invalidate_measurements)

    def reset(self) -> None:
        self.editor.rebuild_box()
        self.interaction = CollisionsInteraction(self.editor)
        self.history = Trace("time", "tests", "all_pairs", "touching", size=200)
        self.box.broad_phase.find_pairs(self.box.table)
        self._record_history()

    def step(self) -> None:
        self.interaction.advance_drag()
        self.box.step()
        self._invalidate_measurements()
        if self.steps % HISTORY_INTERVAL_STEPS == HISTORY_INTERVAL_STEPS - 1:
            self._record_history()

    def changed(self, names: set[str]) -> None:
        if "scene" in names:
            self.editor.large_disc_states = scenes.get_large_discs(self.settings.scene)
        super().changed(names)
        self._invalidate_measurements()
        box, settings = self.box, self.settings
        box.set_rules(settings.restitution, settings.response, settings.spreading)
        if names & {"method", "response", "spreading"}:
            self.interaction.cancel_drag()
            if "response" in names:
                box.clear_marks()
            box.configure(box.radius_m, settings.method)
            box.broad_phase.find_pairs(box.table)
        if names & {"restitution", "response"}:
            self.editor.reset_reference_totals()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    @command
    def heat(self) -> None:
        """Double the energy of every disc."""
        self.editor.heat_discs()

    @command
    def cool(self) -> None:
        """Halve the energy of every disc."""
        self.editor.cool_discs()

    @command
    def start_over(self) -> None:
        """Put the large discs and the ring back where the scene has them, and begin again."""
        self.setup()
        self.restart()

    def frame(self) -> Frame:
        settings, (query, histogram) = self.settings, self._get_measurements()
        return {
            **view.build_disc_layers(self.box, settings.response in {"bounce", "vanish"}, settings.spreading),
            **view.build_search_layers(self.box, query, self.editor.ring_m, settings.query_radius),
            **self._get_cell_layers(),
            **view.build_speed_layers(histogram),
            "history": clip_for_log_axis(self.history.columns(), 1, "tests", "all_pairs", "touching"),
        }

    def _get_cell_layers(self) -> Frame:
        """Only a quadtree's cells depend on the discs' positions."""
        header, show_cells = self.box.broad_phase.header.tolist(), self.settings.cells
        if header[METHOD] == QUADTREE:
            return view.build_cell_layers(self.box, show_cells)
        key = header[METHOD], header[ROW_COUNT], show_cells
        return self._layer_cache.get("cells", key, view.build_cell_layers, self.box, show_cells)

    def export_tables(self) -> Frame:
        return build_tables(self.box, self._get_measurements()[1], self.history)

    def readouts(self) -> Readouts:
        box, reference = self.box, self.editor.reference_totals
        totals = metrics.compute_totals(box.table, box.disc_count)
        query, histogram = self._get_measurements()
        drift = math.hypot(totals.momentum_x - reference.momentum_x, totals.momentum_y - reference.momentum_y)
        # A held disc does work on the others, so nothing is conserved.
        is_isolated = not self.interaction.is_holding_disc and reference.energy > 0
        return {
            "discs": box.disc_count - box.large_count,
            "pair_tests": int(box.broad_phase.header[TEST_COUNT]),
            "touching": int(box.broad_phase.header[PAIR_COUNT]),
            "in_ring": len(query.indices),
            "ring_tests": query.test_count if self.settings.query_radius else 0,
            "energy_kept": 100 * totals.energy / reference.energy if is_isolated else None,
            "momentum_error": drift / math.sqrt(2 * reference.energy * reference.mass) if is_isolated else None,
            "misfit": 100 * histogram.ks_distance if histogram.rms_m_s else None,
            "time": box.time_s,
            "message": self.editor.message,
        }

    def save(self) -> Any:
        return serialization.encode_edits(self.editor)

    def restore(self, saved: Any) -> None:
        self.editor.ring_m, self.editor.large_disc_states = serialization.parse_edits(saved)
        self.restart()

    def _record_history(self) -> None:
        header = self.box.broad_phase.header.tolist()
        all_pair_count = header[DISC_COUNT] * (header[DISC_COUNT] - 1) // 2
        self.history.add(self.box.time_s, header[TEST_COUNT], all_pair_count, header[PAIR_COUNT])

    def _get_measurements(self) -> tuple[QueryResult, metrics.SpeedHistogram]:
        """Return the ring's range query and the histogram of speeds, which the frame and the readouts share."""
        if self._measurements is None:
            box, (x, y) = self.box, self.editor.ring_m
            query = box.broad_phase.query_range(box.table, x, y, self.settings.query_radius)
            self._measurements = query, metrics.build_speed_histogram(box.discs[:, box.large_count :])
        return self._measurements

    def _invalidate_measurements(self) -> None:
        self._measurements = None
