"""Drags a cluster's center. Other gestures go to the point editor."""

from typing import Protocol

import numpy as np

from sims.arrays import F64Matrix
from sims.pointer import Grip, Pointer
from sims.points.cloud import MAX_COORDINATE
from sims.points.interaction import EditorModel, PointInteraction
from sims.toolkit.dragging import GrabTarget, find_nearest
from sims.toolkit.gestures import DragHandler
from sims.toolkit.undo import EditTransaction

from .run import KMeansRun

#: A dragged center is rounded to this many decimals, which keeps the link short.
CENTER_DECIMALS = 4

type RunState = tuple[KMeansRun, str | None]


class ClustersModel(EditorModel, Protocol):
    run: KMeansRun
    halted: str | None

    def begin_run(self, centers: F64Matrix) -> None: ...
    def keep_initial_centers(self) -> None: ...
    def interpolate_centers(self) -> tuple[F64Matrix, F64Matrix]: ...


class CenterDrag(DragHandler):
    """Begins a new run at each move of center `index`."""

    transaction: EditTransaction[RunState]

    def __init__(self, model: ClustersModel, index: int, event: Pointer) -> None:
        self.model, view = model, model.view
        self.transaction = EditTransaction(lambda: (model.run, model.halted), self._set_run_state)
        # Centers that are grabbed during their animation stay where they are displayed.
        displayed_centers = model.interpolate_centers()[0]
        if (displayed_centers != model.run.centers).any():
            model.begin_run(displayed_centers.round(CENTER_DECIMALS))
        low, high = np.clip([[view.left, view.bottom], [view.right, view.top]], -MAX_COORDINATE, MAX_COORDINATE)
        self.target = GrabTarget(index, model.run.centers[index], (event.x, event.y), low, high)

    def move(self, event: Pointer) -> None:
        target = self.target
        target.set_goal((event.x, event.y))
        if np.abs(target.goal - target.position).max() > 1e-9:
            centers = self.model.run.centers.copy()
            centers[target.index] = target.snap_to_goal()
            self.model.begin_run(centers.round(CENTER_DECIMALS))

    def commit(self, event: Pointer) -> None:
        self.move(event)
        if self.transaction.has_changes:
            self.model.keep_initial_centers()

    def _set_run_state(self, state: RunState) -> None:
        self.model.run, self.model.halted = state


class ClustersInteraction(PointInteraction[ClustersModel]):
    @property
    def is_dragging_center(self) -> bool:
        return isinstance(self.drag, CenterDrag)

    def discard_center_drag(self) -> None:
        """End any drag of a center without a rollback, since the run that it began from is obsolete."""
        if self.is_dragging_center:
            self.drag = None

    def hover(self, event: Pointer) -> Grip:
        return super().hover(event) if self._find_center(event) is None else "hold"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        index = self._find_center(event)
        return super().begin_drag(event) if index is None else CenterDrag(self.model, index, event)

    def _find_center(self, event: Pointer) -> int | None:
        if self._get_tool(event) == "erase":
            return None
        return find_nearest(self.model.interpolate_centers()[0].T, (event.x, event.y), 1.2 * event.reach)
