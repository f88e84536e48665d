"""Records OpenCV's FAST corners and homographies in tests/reference/homography.json. It needs opencv-python."""

import json
from pathlib import Path

import cv2
import numpy as np

OUTPUT_PATH = Path(__file__).parents[2] / "tests" / "reference" / "homography.json"
MATRIX = np.array([[0.9, -0.2, 60], [0.15, 1.1, -20], [4e-4, -3e-4, 1]])
MATCH_COUNT, OUTLIER_COUNT = 50, 20


def record_homography(generator: np.random.Generator) -> dict[str, object]:
    source = generator.uniform(0, 640, (MATCH_COUNT, 2)).round(2)
    target = cv2.perspectiveTransform(source[None], MATRIX)[0] + generator.normal(0, 0.5, source.shape)
    target[:OUTLIER_COUNT] = generator.uniform(0, 640, (OUTLIER_COUNT, 2))
    target = target.round(2)
    matrix, _ = cv2.findHomography(source[OUTLIER_COUNT:], target[OUTLIER_COUNT:], 0)
    return {"source": source.tolist(), "target": target.tolist(), "matrix": matrix.tolist()}


def record_corners(image: np.ndarray, threshold: int) -> list[list[int]]:
    keypoints = cv2.FastFeatureDetector.create(threshold).detect(image)
    return [[int(point.pt[0]), int(point.pt[1]), int(point.response)] for point in keypoints]


def main() -> None:
    generator = np.random.default_rng(0)
    image = generator.integers(0, 256, (24, 45), np.uint8)
    reference = {
        "package": "opencv-python",
        "version": cv2.__version__,
        "method": "FastFeatureDetector (9 of 16, with suppression); findHomography by least squares on true inliers",
        "image": [row.tobytes().hex() for row in image],
        "corners": {threshold: record_corners(image, threshold) for threshold in (1, 20, 70)},
        "homographies": [record_homography(generator) for _ in range(3)],
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
