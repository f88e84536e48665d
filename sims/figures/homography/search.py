"""Locates a cover in a scene, and records each stage for the timeline."""

from functools import cached_property

import numpy as np

from sims.arrays import F64Matrix
from sims.vision.features import Features, Neighbors
from sims.vision.homography import SAMPLE_SIZE, find_consensus, project_points
from sims.vision.ransac import Trial

from .geometry import is_convex
from .settings import HomographySettings

CONFIDENCE = 0.999
MIN_TRIALS, MAX_TRIALS = 20, 500
#: Wrong matches seldom give this many inliers by chance.
MIN_INLIERS = 15
#: In square pixels, for the triangle at each corner of the cover.
MIN_CORNER_AREA = 200.0
#: The stages before the first trial and after the last, each of which is one step.
INITIAL_STAGES, FINAL_STAGES = ("corners", "neighbors", "ratio_test"), ("refit", "overlay")


class Search:
    """The ratio test, RANSAC and the refit, for each scene feature's nearest neighbour in the cover."""

    def __init__(
        self, cover: Features, scene: Features, neighbors: Neighbors, outline: F64Matrix, settings: HomographySettings
    ) -> None:
        self.cover, self.scene, self.neighbors, self.ratios = cover, scene, neighbors, neighbors.ratios
        #: Indices into `scene`. A limit of 1 turns the ratio test off.
        self.accepted = ((self.ratios <= settings.ratio) & (neighbors.indices >= 0)).nonzero()[0]
        self.source, self.target = cover.points[neighbors.indices[self.accepted]], scene.points[self.accepted]
        self.threshold = settings.tolerance
        self.trials: list[Trial] = []
        self.inliers = np.zeros(len(self.accepted), bool)
        #: The homography and its image of `outline`, or None if the cover is not found.
        self.matrix: F64Matrix | None = None
        self.corners: F64Matrix | None = None
        if len(self.accepted) < SAMPLE_SIZE:
            return
        consensus = find_consensus(
            self.source, self.target, self.threshold, CONFIDENCE, MAX_TRIALS, settings.seed, MIN_TRIALS, self.trials
        )
        if consensus:
            self.inliers, corners = consensus.inliers, project_points(consensus.model, outline)
            # A mirrored or twisted outline is no view of a real cover.
            if self.inliers.sum() >= MIN_INLIERS and is_convex(corners, MIN_CORNER_AREA):
                self.matrix, self.corners = consensus.model, corners

    @cached_property
    def inlier_points(self) -> tuple[F64Matrix, F64Matrix]:
        return self.source[self.inliers], self.target[self.inliers]

    @property
    def last_step(self) -> int:
        return len(INITIAL_STAGES) + len(self.trials) + len(FINAL_STAGES) - 1

    def count_trials(self, step: int) -> int:
        """Return how many trials have run by `step`."""
        return min(max(step + 1 - len(INITIAL_STAGES), 0), len(self.trials))

    def get_stage(self, step: int) -> str:
        if step < len(INITIAL_STAGES):
            return INITIAL_STAGES[step]
        index = step - len(INITIAL_STAGES) - len(self.trials)
        return "trial" if index < 0 else FINAL_STAGES[min(index, len(FINAL_STAGES) - 1)]
