"""A quadcopter: a rigid body, four rotors and a cascaded controller."""

from .model import Drone

__all__ = ["Drone"]
