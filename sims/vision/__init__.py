"""Classical computer vision. Images are 2-D arrays with row 0 at the top, and points are (x, y) in pixels."""

import importlib
from typing import Any

#: {attribute: defining module}, imported on first access. The build ships these only with a model that imports them.
LAZY_EXPORTS = {
    "Pose": ".epipolar",
    "adjust_bundle": ".bundle",
    "canny_edges": ".canny",
    "detect_features": ".features",
    "estimate_fundamental_matrix": ".fundamental",
    "estimate_homography": ".homography",
    "fast_corners": ".fast",
    "gaussian_blur": ".filters",
    "grow_region": ".regions",
    "halve_image": ".filters",
    "harris_corners": ".harris",
    "harris_response": ".harris",
    "hough_lines": ".hough",
    "match_features": ".features",
    "recover_pose": ".epipolar",
    "sobel_gradients": ".filters",
    "track_points": ".optical_flow",
    "triangulate_points": ".epipolar",
    "warp_image": ".warps",
}
__all__ = [*LAZY_EXPORTS]


def __getattr__(name: str) -> Any:
    if name in LAZY_EXPORTS:
        return getattr(importlib.import_module(LAZY_EXPORTS[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *LAZY_EXPORTS})
