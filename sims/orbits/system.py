"""An N-body system: its state, its choice of integrators and its conserved quantities."""

import copy
import math
from typing import Any, NamedTuple

import numpy as np

from sims.arrays import F64Cube, F64Matrix, F64Vector

from . import fixed_step, radau
from .conserved_quantities import compute_kinetic_energy_and_angular_momentum
from .force_table import INVERSE_SQUARE_TABLE, TABLE_SHAPE
from .forces import count_sources
from .radau_tables import TABLES

FIXED_STEP_METHODS = {
    "euler": fixed_step.EULER,
    "semi-implicit-euler": fixed_step.SEMI_IMPLICIT_EULER,
    "leapfrog": fixed_step.LEAPFROG,
    "rk4": fixed_step.RK4,
}
METHODS = (*FIXED_STEP_METHODS, "adaptive")
STOP_REASONS = (None, "contact", "budget", "singular", "diverged")
#: The default limit on one call's work, in pair interactions: about a second.
MAX_PAIRS_PER_CALL = 1_000_000_000
NO_PATH, NO_RADII = np.zeros((0, 0)), np.zeros(0)


class Outcome(NamedTuple):
    """The result of `System.advance`."""

    #: None if it completed. Otherwise "contact" (`pair` are in contact), "budget" (`max_evaluations` was reached; call
    #: again to continue), "singular" (`pair` are point masses that collide) or "diverged" (the state is not finite).
    stop_reason: str | None
    elapsed: float
    #: The number of completed steps of `dt`.
    steps: int
    #: The bodies that stopped it, lower index first, or (-1, -1).
    pair: tuple[int, int]


class System:
    """N bodies, in any consistent units. Masses are given as GM, so energy and momentum come out multiplied by G.

    `gm` and `radius` have shape (n,), and `pos` and `vel` have shape (3, n). They are copied, and between calls they
    and the options may be changed freely, so long as n stays the same. A massless body is a test particle; these
    are cheapest at the end of the arrays.

    - `radius`: `advance` stops when two bodies touch. With None they are points.
    - `softening`: Plummer's softening length, which bounds the force in a close encounter.
    - `light_speed`: when finite, adds the relativistic term of body 0.
    - `force_table`: another law of force, from `force_table.tabulate_force`. It is summed in float64, and is fixed.
    - `use_float32`: the fixed-step methods sum the forces in float32, twice as fast. The state stays float64.
    - `step_fraction` and `tolerance`: the adaptive method's step size, as a fraction of the shortest pairwise time
      scale, and its predictor-corrector tolerance. With the defaults, round-off dominates the error.
    """

    def __init__(
        self,
        gm: Any,
        pos: Any,
        vel: Any,
        *,
        radius: Any = None,
        softening: float = 0.0,
        light_speed: float = math.inf,
        force_table: F64Matrix = INVERSE_SQUARE_TABLE,
        use_float32: bool = False,
        step_fraction: float = 0.25,
        tolerance: float = 1e-15,
    ) -> None:
        self.gm: F64Vector = np.array(gm, np.float64)
        self.pos: F64Matrix = np.array(pos, np.float64, order="C")
        self.vel: F64Matrix = np.array(vel, np.float64, order="C")
        self.radius: F64Vector | None = None if radius is None else np.array(radius, np.float64)
        self.softening, self.light_speed = softening, light_speed
        self.step_fraction, self.tolerance = step_fraction, tolerance
        if len(force_table) and force_table.shape != TABLE_SHAPE:
            raise ValueError(f"force_table must have shape {TABLE_SHAPE}; got {force_table.shape}.")
        self._force_table = force_table
        self.time = 0.0
        #: The cumulative number of evaluations of all bodies' accelerations.
        self.force_evaluations = 0
        self._body_count = n = self.gm.size
        self._report = np.zeros(5)
        self._pos_gm32, self._acc32 = (np.zeros(rows * n * use_float32, np.float32) for rows in (4, 3))
        self._fixed_work = np.full((fixed_step.WORK_ROW_COUNT, 3 * max(n, 1)), np.nan)
        self._radau_work = np.zeros((radau.WORK_ROW_COUNT, 3 * n))
        self._get_kernel_arguments()

    def __len__(self) -> int:
        return self._body_count

    def copy(self) -> System:
        """Return an independent copy, which evolves identically."""
        duplicate = copy.copy(self)
        vars(duplicate).update(
            {name: value.copy() for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        )
        return duplicate

    def advance(
        self,
        dt: float,
        method: str = "adaptive",
        steps: int = 1,
        *,
        max_evaluations: int | None = None,
        path: F64Cube | None = None,
    ) -> Outcome:
        """Advance by `steps` times `dt`, which may be negative, or until a stop condition in `Outcome`.

        The adaptive method subdivides each `dt`, and stops at the time of a contact. The others stop at the end of the
        step in which it occurred. No step starts after `max_evaluations` force evaluations. `path`, of shape
        (steps, 3, n), receives the positions after each completed step.
        """
        if not math.isfinite(dt * steps):
            raise ValueError(f"dt * steps must be finite; got {dt * steps}.")
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}; got {method!r}.")
        if path is not None and not (path.shape == (steps, 3, self._body_count) and path.flags.c_contiguous):
            raise ValueError(
                f"path must be a contiguous array of shape {(steps, 3, self._body_count)}; got {path.shape}."
            )
        pos, vel, gm, softening_sq, inv_c_sq = self._get_kernel_arguments()
        if not self._body_count:
            self.time += dt * steps
            return Outcome(None, dt * steps, steps, (-1, -1))
        if max_evaluations is None:
            max_evaluations = 1 + MAX_PAIRS_PER_CALL // self.count_pairs_per_evaluation()
        radius = NO_RADII if self.radius is None else self.radius
        path_rows = NO_PATH if path is None else path.reshape(steps, len(pos))
        arguments = (
            pos, vel, gm, radius, softening_sq, inv_c_sq, self._force_table,
            dt, steps, max_evaluations, path_rows, self._report,
        )  # fmt: skip
        if method in FIXED_STEP_METHODS:
            status = fixed_step.take_fixed_steps(
                *arguments, self._fixed_work, self._pos_gm32, self._acc32, FIXED_STEP_METHODS[method]
            )
        else:
            status = radau.take_adaptive_steps(*arguments, self._radau_work, TABLES, self.step_fraction, self.tolerance)
        elapsed, step_count, evaluations, first, second = self._report.tolist()
        self.time += elapsed
        self.force_evaluations += int(evaluations)
        if STOP_REASONS[status] not in (None, "budget"):
            # The adaptive method's stored polynomial may no longer be finite.
            self._radau_work.fill(0)
        pair = (int(first), int(second)) if status else (-1, -1)
        return Outcome(STOP_REASONS[status], elapsed, int(step_count), pair)

    def count_pairs_per_evaluation(self) -> int:
        """Return the cost of one force evaluation in pair interactions, including the integrator's overhead."""
        source_count = count_sources(self.gm)
        return source_count * (2 * self._body_count - source_count) // 2 + 50 * self._body_count + 100

    def acceleration(self) -> F64Matrix:
        """Return each body's acceleration, of shape (3, n)."""
        self.potential_energy()
        return self._fixed_work[fixed_step.ACC, : self.pos.size].reshape(self.pos.shape).copy()

    def potential_energy(self) -> float:
        """Return the softened potential energy. After a leapfrog step it is cached."""
        return fixed_step.compute_potential_energy(
            *self._get_kernel_arguments(), self._force_table, self._fixed_work, self._pos_gm32, self._acc32
        )

    def kinetic_energy(self) -> float:
        return self._compute_kinetic_terms()[0]

    def energy(self) -> float:
        return self.kinetic_energy() + self.potential_energy()

    def momentum(self) -> F64Vector:
        return self.vel @ self.gm

    def angular_momentum(self) -> F64Vector:
        """Return the angular momentum about the origin."""
        return self._compute_kinetic_terms()[1]

    def center_of_mass(self) -> tuple[F64Vector, F64Vector]:
        """Return the position and velocity of the centre of mass, which are zero if no body has mass."""
        mass_fractions = self.gm / (self.gm.sum() or 1.0)
        return self.pos @ mass_fractions, self.vel @ mass_fractions

    def _compute_kinetic_terms(self) -> tuple[float, F64Vector]:
        self._get_kernel_arguments()
        angular_momentum = np.empty(3)
        return compute_kinetic_energy_and_angular_momentum(
            self.pos, self.vel, self.gm, angular_momentum
        ), angular_momentum

    def _get_kernel_arguments(self) -> tuple[F64Vector, F64Vector, F64Vector, float, float]:
        """Return the state as the kernels take it. They check no bounds, so this validates the shapes."""
        n, pos, vel = self._body_count, self.pos, self.vel
        if not (pos.shape == vel.shape == (3, n) and self.gm.shape == (n,)):
            shapes = f"{self.gm.shape}, {pos.shape} and {vel.shape}"
            raise ValueError(f"gm, pos and vel must have shapes ({n},), (3, {n}) and (3, {n}); got {shapes}.")
        if self.radius is not None and self.radius.shape != (n,):
            raise ValueError(f"radius must have shape ({n},); got {self.radius.shape}.")
        if not (pos.flags.c_contiguous and vel.flags.c_contiguous):
            self.pos, self.vel = pos, vel = np.ascontiguousarray(pos), np.ascontiguousarray(vel)
        return pos.ravel(), vel.ravel(), self.gm, self.softening**2, 1 / self.light_speed**2
