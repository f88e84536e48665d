"""OpenCV.js and jsfeat, as the peers of the kernels in `sims.vision`.

Call `install_peers(site)` once. A baseline then imports `loadPeers` and `measureMs` from ./vision_peers.js, and is
called with `harness.call_baseline`. Arrays travel through `encode_array` and `decode_array`, whose JavaScript
counterparts are in the same file. benchmarks/edges.py is an example.
"""

import base64
import shutil
from typing import Any

import numpy as np

from livefig.runtime.javascript import fetch_npm_package

from .harness import BenchmarkSite

#: {npm package: (version, script)}
PEER_SCRIPTS = {
    "@techstark/opencv-js": ("5.0.0-release.1", "dist/opencv.js"),
    "jsfeat": ("0.0.8", "build/jsfeat.js"),
}


def install_peers(site: BenchmarkSite) -> None:
    """Copy the peers' scripts next to the baselines."""
    for package, (version, script) in PEER_SCRIPTS.items():
        shutil.copy(fetch_npm_package(package, version) / script, site.directory / "baselines")


def encode_array(array: np.ndarray) -> dict[str, Any]:
    """Return `array`, of uint8, int16, int32, float32 or float64, as JSON for `decodeArray`."""
    return {"dtype": array.dtype.name, "shape": list(array.shape), "data": base64.b64encode(array.tobytes()).decode()}


def decode_array(encoded: dict[str, Any]) -> np.ndarray:
    """Return the array that `encodeArray` or `encode_array` encoded."""
    return np.frombuffer(base64.b64decode(encoded["data"]), encoded["dtype"]).reshape(encoded["shape"])
