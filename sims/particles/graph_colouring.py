"""Orders constraints by greedy graph colouring.

Constraints of one colour share no particle. So two that are adjacent in the order can be projected in parallel, with
the same result as in sequence.
"""

import numpy as np

from sims.arrays import I32Matrix, I32Vector
from sims.kernels import kernel

#: A no-op constraint, which pads a colour to an even length.
PADDING = -1


@kernel(boundscheck=False)
def colour_greedily(
    constraints: I32Matrix, arity: int, last_colour: I32Vector, pending: I32Vector, order: I32Vector
) -> int:
    """Write `pending` to `order` by colour, and return its length. A constraint starts with its `arity` particles."""
    last_colour[:] = 0
    pending_count, length, colour = len(pending), 0, 0
    while pending_count:
        colour, deferred_count = colour + 1, 0
        for k in pending[:pending_count]:
            particles, has_conflict = constraints[k, :arity], False
            for i in particles:
                has_conflict |= last_colour[np.uint32(i)] == colour
            if has_conflict:
                pending[deferred_count], deferred_count = k, deferred_count + 1
            else:
                order[length], length = k, length + 1
                for i in particles:
                    last_colour[np.uint32(i)] = colour
        if length % 2:
            order[length], length = PADDING, length + 1
        pending_count = deferred_count
    return length


def order_constraints(
    constraints: I32Matrix, arity: int, particle_count: int, queue: np.ndarray | None = None
) -> I32Vector:
    """Return constraint indices, grouped by colour: all of them, or those in `queue`, in its order of priority."""
    pending = np.arange(len(constraints), dtype=np.int32) if queue is None else queue.astype(np.int32)
    order = np.empty(2 * len(pending), np.int32)
    return order[: colour_greedily(constraints, arity, np.empty(particle_count, np.int32), pending, order)]
