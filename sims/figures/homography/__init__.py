"""A plane seen in perspective, located by four corners or by RANSAC."""

from .model import Homography

__all__ = ["Homography"]
