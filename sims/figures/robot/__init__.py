"""A robot that localises itself in a maze from the floor colours that it senses."""

from .model import Robot

__all__ = ["Robot"]
