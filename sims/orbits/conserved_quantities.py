"""Kinetic energy and angular momentum, summed over all bodies in one pass."""

from sims.arrays import F64Matrix, F64Vector
from sims.kernels import kernel


@kernel(reorder=True, boundscheck=False)
def compute_kinetic_energy_and_angular_momentum(
    pos: F64Matrix, vel: F64Matrix, gm: F64Vector, angular_momentum: F64Vector
) -> float:
    """Set the angular momentum about the origin, and return the kinetic energy."""
    kinetic = lx = ly = lz = 0.0
    for i in range(len(gm)):
        px, py, pz = gm[i] * vel[0, i], gm[i] * vel[1, i], gm[i] * vel[2, i]
        kinetic += px * vel[0, i] + py * vel[1, i] + pz * vel[2, i]
        lx += pos[1, i] * pz - pos[2, i] * py
        ly += pos[2, i] * px - pos[0, i] * pz
        lz += pos[0, i] * py - pos[1, i] * px
    angular_momentum[0], angular_momentum[1], angular_momentum[2] = lx, ly, lz
    return kinetic / 2
