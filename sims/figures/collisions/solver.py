"""One step: move the discs, find those that overlap, and give each such pair an impulse."""

import math

import numpy as np

from sims.arrays import F32Matrix, I32Matrix, I32Vector
from sims.kernels import inline, kernel

from .broad_phase import DISC_COUNT, LARGE_COUNT, PAIRS, find_overlapping_pairs
from .discs import FIELD_COUNT, HEIGHT_M, INV_MASS, MARK, RADIUS, VX, VY, WALL_X, WIDTH_M, Index, Real, X, Y
from .pairs import INDEX_BITS, INDEX_MASK

RESPONSES = ("bounce", "colour", "freeze", "vanish")
BOUNCE, COLOUR, FREEZE, VANISH = range(4)
STEP_S = 1 / 60
#: When the fastest disc needs more substeps than this, time slows down instead.
MAX_SUBSTEPS = 12
#: A held disc has infinite mass and could compress others without bound, so the speed that it imparts is limited.
MAX_IMPARTED_SPEED_M_S = np.float32(4)
REMOVED = -1


@kernel(boundscheck=False)
def run_substeps(
    discs: F32Matrix,
    header: I32Vector,
    points: F32Matrix,
    buffers: I32Matrix,
    nodes: I32Matrix,
    boxes: F32Matrix,
    radius_m: float,
    restitution: float,
    response: int,
    spreading: bool,
) -> float:
    """Run substeps in which no disc, at its initial speed, moves more than `radius_m`. Return the elapsed time."""
    required_substeps = get_max_speed(discs, header[DISC_COUNT]) * STEP_S / radius_m
    substeps = int(required_substeps) + 1 if required_substeps < MAX_SUBSTEPS else MAX_SUBSTEPS
    dt_s = STEP_S / max(required_substeps, substeps)
    for _ in range(substeps):
        move_discs(discs, header[DISC_COUNT], np.float32(dt_s))
        pair_count = find_overlapping_pairs(discs, header, points, buffers, nodes, boxes)
        for pair in buffers[PAIRS, :pair_count]:
            i, j = np.uint32(pair >> INDEX_BITS), np.uint32(pair & INDEX_MASK)
            if resolve_collision(discs, i, j, np.float32(restitution)) and response != BOUNCE:
                apply_response(discs, i, j, header[LARGE_COUNT], response, spreading)
        if response == VANISH:
            header[DISC_COUNT] = compact_discs(discs, header[DISC_COUNT])
    return substeps * dt_s


@inline
def get_max_speed(discs: F32Matrix, count: int) -> float:
    vx, vy, max_bits = discs[VX], discs[VY], np.int32(0)
    for i in range(count):
        # Positive floats are ordered as their bits are, and an integer maximum vectorises.
        max_bits = max(max_bits, np.float32(vx[i] * vx[i] + vy[i] * vy[i]).view(np.int32))
    return math.sqrt(np.int32(max_bits).view(np.float32))


@inline
def move_discs(discs: F32Matrix, count: int, dt_s: Real) -> None:
    """Move each disc along its velocity, with elastic reflection at the walls."""
    for axis in range(2):
        pos, vel, wall_impulse, radii = discs[X + axis], discs[VX + axis], discs[WALL_X + axis], discs[RADIUS]
        side_m = np.float32(HEIGHT_M if axis else WIDTH_M)
        for i in range(count):
            position, old_velocity, low, high = pos[i] + vel[i] * dt_s, vel[i], radii[i], side_m - radii[i]
            is_reflected = (position < low) & (old_velocity < 0) | (position > high) & (old_velocity > 0)
            new_velocity = -old_velocity if is_reflected else old_velocity
            position = low if position < low else position
            pos[i], vel[i] = high if position > high else position, new_velocity
            wall_impulse[i] += old_velocity - new_velocity


@inline
def resolve_collision(discs: F32Matrix, i: Index, j: Index, restitution: Real) -> bool:
    """Separate two discs and, if they are closing, apply Newton's law of restitution. Return whether they were.

    Along the normal n, the impulse is J = (1 + e) u / (1/m_i + 1/m_j), where u is the closing speed.
    """
    w_i, w_j, one = discs[INV_MASS, i], discs[INV_MASS, j], np.float32(1)
    if w_i + w_j == 0:
        return False
    dx, dy = discs[X, j] - discs[X, i], discs[Y, j] - discs[Y, i]
    distance_m = np.sqrt(dx * dx + dy * dy)
    nx, ny = (dx / distance_m, dy / distance_m) if distance_m > 0 else (one, one - one)
    closing_m_s = (discs[VX, i] - discs[VX, j]) * nx + (discs[VY, i] - discs[VY, j]) * ny
    # Rounding leaves n not quite of unit length, which would leak energy unless it were divided out.
    impulse = (one + restitution) * max(closing_m_s, one - one) / ((w_i + w_j) * (nx * nx + ny * ny))
    separation = max(discs[RADIUS, i] + discs[RADIUS, j] - distance_m, one - one) / (w_i + w_j)
    apply_impulse(discs, i, -w_i * nx, -w_i * ny, impulse, separation)
    apply_impulse(discs, j, w_j * nx, w_j * ny, impulse, separation)
    if w_i * w_j == 0:
        free, fixed = (i, j) if w_i else (j, i)
        speed_m_s = np.sqrt(discs[VX, free] * discs[VX, free] + discs[VY, free] * discs[VY, free])
        if speed_m_s > MAX_IMPARTED_SPEED_M_S and (discs[VX, fixed] or discs[VY, fixed]):
            discs[VX, free] *= MAX_IMPARTED_SPEED_M_S / speed_m_s
            discs[VY, free] *= MAX_IMPARTED_SPEED_M_S / speed_m_s
    return closing_m_s > 0


@inline
def apply_impulse(discs: F32Matrix, i: int, weight_x: Real, weight_y: Real, impulse: Real, separation: Real) -> None:
    """Add `impulse` to the velocity and `separation` to the position, along the inverse mass times the normal."""
    radius_m = discs[RADIUS, i]
    discs[VX, i] += impulse * weight_x
    discs[VY, i] += impulse * weight_y
    discs[X, i] = min(max(discs[X, i] + separation * weight_x, radius_m), np.float32(WIDTH_M) - radius_m)
    discs[Y, i] = min(max(discs[Y, i] + separation * weight_y, radius_m), np.float32(HEIGHT_M) - radius_m)


@inline
def apply_response(discs: F32Matrix, i: Index, j: Index, large_count: int, response: int, spreading: bool) -> None:
    """Mark, freeze or remove the small discs of a collision. If `spreading`, only a large or marked disc does so."""
    mark_i, mark_j = discs[MARK, i], discs[MARK, j]
    for side in range(2):
        disc, other, disc_mark, other_mark = (j, i, mark_j, mark_i) if side else (i, j, mark_i, mark_j)
        is_infected = disc_mark == 0 and (other < large_count or other_mark > 0)
        if disc < large_count or discs[INV_MASS, disc] == 0 or (spreading and not is_infected):
            continue
        discs[MARK, disc] = REMOVED if response == VANISH else (other_mark if spreading else disc_mark) + 1
        if response == FREEZE:
            discs[VX, disc] = discs[VY, disc] = discs[INV_MASS, disc] = 0


@inline
def compact_discs(discs: F32Matrix, count: int) -> int:
    """Replace each removed disc with the last one, and return the new count."""
    for i in range(count - 1, -1, -1):
        if discs[MARK, i] == REMOVED:
            count -= 1
            for row in range(FIELD_COUNT):
                discs[row, i] = discs[row, count]
    return count
