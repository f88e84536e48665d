"""A model whose step runs one stage of edge detection, so that the browser can time it with nothing drawn."""

import base64
from typing import Any

import numpy as np
from numba import njit

from sims import Frame, Simulation
from sims.arrays import I32Matrix, U8Matrix
from sims.simulation import command
from sims.vision.canny import suppress_non_maxima, trace_edges
from sims.vision.filters import compute_gaussian_weights, compute_sobel, convolve_symmetric
from sims.vision.harris import compute_harris
from sims.vision.hough import HoughSpace


@njit(boundscheck=False)
def list_edge_points(edges: U8Matrix) -> I32Matrix:
    """The figure has this list from `trace_edges`. OpenCV starts from the mask, so here livefig does too."""
    points, count = np.empty((edges.size + 1, 2), np.int32), 0
    for y in range(edges.shape[0]):
        for x in range(edges.shape[1]):
            points[count, 0], points[count, 1] = x, y
            count += edges[y, x] != 0
    return points[:count]


class FiltersWorkload(Simulation):
    def reset(self) -> None:
        self.stage = ""

    @command
    def set_job(self, job: dict[str, Any]) -> None:
        """Store the image, its edges and the parameters of each stage."""
        self.job = job
        self.image, self.edges = (
            np.frombuffer(base64.b64decode(job[name]["data"]), np.uint8).reshape(job[name]["shape"]).copy()
            for name in ("image", "edges")
        )
        self.pixels = self.image.astype(np.float32)
        self.blurred, self.gradients = np.empty_like(self.pixels), np.empty((2, *self.image.shape), np.float32)
        self.gradient_x, self.gradient_y = self.gradients

    @command
    def set_stage(self, stage: str) -> None:
        """Choose the stage that a step runs."""
        self.stage = stage

    @command
    def get_result(self) -> dict[str, Any]:
        """Run the stage, and return its result as benchmarks/vision_peers.py encodes arrays."""
        result = self.run_stage()
        return {"dtype": result.dtype.name, "shape": result.shape, "data": base64.b64encode(result.tobytes()).decode()}

    def run_stage(self) -> np.ndarray:
        job = self.job
        if self.stage == "blur":
            convolve_symmetric(self.pixels, compute_gaussian_weights(job["sigma"]), self.blurred)
            return self.blurred
        if self.stage == "hough":
            space = HoughSpace(self.edges.shape, (0, 0), job["angleCount"], 1.0)
            points = list_edge_points(self.edges)
            columns, rows = space.find_lines(space.count_votes(points), job["minVotes"], 0.0, 10_000).T
            return np.column_stack([space.rhos[columns], space.thetas[rows]])
        compute_sobel(self.pixels, self.gradient_x, self.gradient_y)
        if self.stage == "canny":
            ridges = suppress_non_maxima(self.gradient_x, self.gradient_y)
            return trace_edges(ridges, job["low"] / 8, job["high"] / 8)[0]
        return compute_harris(self.gradient_x, self.gradient_y, 0.04) if self.stage == "harris" else self.gradients

    def step(self) -> None:
        if self.stage:
            self.run_stage()

    def frame(self) -> Frame:
        return {}
