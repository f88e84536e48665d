"""Pinhole cameras that look at the island. The world is in metres with z up, and an image in pixels with y down."""

import math

import numpy as np

from sims.arrays import F64Matrix, F64Vector

TARGET_HEIGHT_M = 2.3


class Camera:
    def __init__(
        self,
        angle_deg: float,
        distance_m: float,
        height_m: float,
        focal_px: float = 440.0,
        size_px: tuple[int, int] = (640, 480),
    ) -> None:
        self.key, self.distance_m, self.size_px = (angle_deg, distance_m, height_m), distance_m, size_px
        self.pitch_rad = math.atan2(height_m - TARGET_HEIGHT_M, distance_m)
        sin, cos = math.sin(math.radians(angle_deg)), math.cos(math.radians(angle_deg))
        sin_pitch, cos_pitch = math.sin(self.pitch_rad), math.cos(self.pitch_rad)
        self.position = np.array([distance_m * sin, -distance_m * cos, height_m])
        #: The camera's right, down and forward directions, as rows.
        self.rotation = np.array(
            [
                [cos, sin, 0],
                [sin * sin_pitch, -cos * sin_pitch, -cos_pitch],
                [-sin * cos_pitch, cos * cos_pitch, -sin_pitch],
            ]
        )
        self.intrinsics = np.array([[focal_px, 0, size_px[0] / 2], [0, focal_px, size_px[1] / 2], [0, 0, 1]])
        self._projection = (self.intrinsics @ self.rotation).T

    def project(self, points: np.ndarray) -> np.ndarray:
        """Return the pixels of `points`, along their last axis. A point behind the camera is far outside the image."""
        rays = (points - self.position) @ self._projection
        return np.where(rays[..., 2:] > 0, rays[..., :2] / np.maximum(rays[..., 2:], 1e-9), -1e9)

    def contains(self, pixels: F64Matrix) -> np.ndarray:
        """Return which of `pixels` are in the image."""
        return ((pixels >= 0) & (pixels <= self.size_px)).all(axis=1)

    def compute_ray(self, x: float, y: float) -> F64Vector:
        """Return the direction in the world through a pixel, with a depth of 1."""
        (width, height), focal_px = self.size_px, self.intrinsics[0, 0]
        return np.array([(x - width / 2) / focal_px, (y - height / 2) / focal_px, 1]) @ self.rotation
