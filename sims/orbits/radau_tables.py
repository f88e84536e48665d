"""The weights that integrate a polynomial from its values at the eight Gauss-Radau nodes."""

import numpy as np

from sims.arrays import F64Cube, F64Vector

#: Fractions of a step: 0 and the roots of (P₇ + P₈)(2t - 1) / t, where P are Legendre's polynomials.
NODES = np.array(
    [
        0.0,
        0.05626256053692215,
        0.18024069173689236,
        0.35262471711316964,
        0.5471536263305554,
        0.7342101772154105,
        0.8853209468390958,
        0.9775206135612875,
    ]
)
#: The end of the step counts as one more node.
END = len(NODES)
#: The tables. The first two have a row of weights for each node, and the last has the two rows named below.
POSITION, VELOCITY, NODE = range(3)
SPACING, BARYCENTRIC = range(2)


def compute_quadrature_weights() -> F64Vector:
    """Return the Gauss-Radau weights on [0, 1] (Abramowitz and Stegun 1964, 25.4.31)."""
    x = 2 * NODES - 1
    previous, legendre = np.ones(END), x
    for degree in range(1, END - 1):
        previous, legendre = legendre, ((2 * degree + 1) * x * legendre - degree * previous) / (degree + 1)
    return (1 - NODES) / (END * legendre) ** 2


def build_tables() -> F64Cube:
    """Integrate each Lagrange basis polynomial once and twice up to each node, by Gauss-Radau quadrature."""
    off_diagonal = ~np.eye(END, dtype=bool)
    barycentric = 1 / np.prod(NODES[:, None] - NODES, axis=1, where=off_diagonal)
    upper_limits, quadrature_weights = np.append(NODES, 1.0)[:, None], compute_quadrature_weights()[:, None]
    offsets = (upper_limits * NODES)[..., None, None] - NODES
    basis = barycentric * np.where(off_diagonal, offsets, 1).prod(axis=-1)
    # Column 0 is the weight of the initial acceleration, and the others are the weights of the changes from it.
    tables = np.zeros((3, END + 1, END))
    tables[POSITION] = upper_limits**2 * (basis * quadrature_weights * (1 - NODES[:, None])).sum(axis=1)
    tables[VELOCITY] = upper_limits * (basis * quadrature_weights).sum(axis=1)
    tables[POSITION, :, :1], tables[VELOCITY, :, :1] = upper_limits**2 / 2, upper_limits
    tables[NODE, SPACING], tables[NODE, BARYCENTRIC] = NODES, barycentric
    return tables


TABLES = build_tables()
