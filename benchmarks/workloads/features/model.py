"""A model whose step runs one stage of the homography figure, so that the browser can time it with nothing drawn."""

import base64
from typing import Any

import numpy as np

from sims import Frame, Simulation, command
from sims.vision.fast import detect_corners
from sims.vision.features import search_descriptors
from sims.vision.homography import find_consensus


class FeatureKernelsWorkload(Simulation):
    def reset(self) -> None:
        self.stage = ""

    @command
    def set_job(self, job: dict[str, Any]) -> None:
        """Store the parameters, and the arrays as benchmarks/vision_peers.py encodes them."""
        self.job: dict[str, Any] = job | {
            name: np.frombuffer(base64.b64decode(item["data"]), item["dtype"]).reshape(item["shape"]).copy()
            for name, item in job.items()
            if isinstance(item, dict)
        }

    @command
    def set_stage(self, stage: str) -> list[float]:
        """Choose the stage that a step runs, and return its result."""
        self.stage = stage
        return list(self.run_stage().ravel().tolist())

    def run_stage(self) -> np.ndarray:
        job = self.job
        if self.stage == "corners":
            return detect_corners(job["image"], job["contrast"], 0)[:, :2]
        if self.stage == "matching":
            descriptors = job["queries"].view(np.uint64), job["candidates"].view(np.uint64)
            return search_descriptors(*descriptors, job["candidatePoints"])[1]
        consensus = find_consensus(job["source"], job["target"], job["tolerance"], job["confidence"], 2000, 0)
        assert consensus
        return np.asarray(consensus.model)

    def step(self) -> None:
        if self.stage:
            self.run_stage()

    def frame(self) -> Frame:
        return {}
