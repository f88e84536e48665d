"""A model whose step runs one of the tracking kernels, so that the browser can time it with nothing drawn."""

import base64
from typing import Any

import numpy as np

from sims import Frame, Simulation, command
from sims.vision import track_points
from sims.vision.regions import grow_spans
from sims.vision.warps import warp_gray


class TrackerWorkload(Simulation):
    def reset(self) -> None:
        image = (np.arange(64 * 64).reshape(64, 64) ** 2 % 251).astype(np.uint8)
        rgb = np.zeros((8, 8, 3), np.uint8)
        self._set_arrays(first=image, second=image, points=np.full((1, 2), 4.0), matrix=np.eye(3), rgb=rgb)
        for name in ("flow", "warp", "region"):
            self.select_job(name)
            self.step()

    def _set_arrays(self, **arrays: Any) -> None:
        self.arrays, self.gray = arrays, arrays["first"].astype(np.float32)
        self.warped = np.empty_like(self.gray)

    @command
    def set_inputs(self, inputs: dict[str, Any]) -> None:
        """Store the arrays that `encode_array` encoded."""
        self._set_arrays(
            **{
                name: np.frombuffer(base64.b64decode(array["data"]), array["dtype"]).reshape(array["shape"]).copy()
                for name, array in inputs.items()
            }
        )

    @command
    def select_job(self, name: str) -> None:
        """Choose the kernel that a step runs."""
        self.job = name

    @command
    def get_result(self, stride: int) -> list[float]:
        """Return every `stride`-th number of the last step's result, with -1 for NaN."""
        return list(np.nan_to_num(self.result.ravel()[::stride], nan=-1).tolist())

    def step(self) -> None:
        arrays = self.arrays
        self.result: np.ndarray
        if self.job == "flow":
            self.result = track_points(arrays["first"], arrays["second"], arrays["points"])
        elif self.job == "warp":
            warp_gray(self.gray, arrays["matrix"], self.warped)
            self.result = self.warped
        else:
            y, x = arrays["rgb"].shape[0] // 2, arrays["rgb"].shape[1] // 2
            spans = grow_spans(arrays["rgb"], x, y, arrays["rgb"][y, x], 40)
            self.result = (spans[:, 2] - spans[:, 1]).sum(keepdims=True)

    def frame(self) -> Frame:
        return {}
