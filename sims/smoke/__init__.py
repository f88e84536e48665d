"""A stable-fluids solver: incompressible flow on a staggered grid."""

from .boundaries import Boundaries, Sides
from .fluid import Fluid
from .grid import Grid

__all__ = ["Boundaries", "Fluid", "Grid", "Sides"]
