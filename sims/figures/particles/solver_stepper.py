"""Runs the solver one constraint at a time, without advancing time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix
from sims.particles.constraints import (
    EFFECTIVE_MASS,
    MULTIPLIER,
    REST_GAP,
    REST_LENGTH,
    compute_ring_area,
    get_offset_from_link,
    project_areas,
    project_contacts,
    project_links,
    project_walls,
)
from sims.particles.graph_colouring import PADDING
from sims.particles.rig import HALF_WIDTH_M, HEIGHT_M, Kind, Rig
from sims.particles.solver import STEP_S, Physics, Solver
from sims.trace import Trace

#: Corrections are scaled up until the largest of a pass is about this long.
TARGET_ARROW_LENGTH_M = 0.2


class Correction(NamedTuple):
    """One constraint's projection. Its error C is in metres or, for an area, a fraction of the rest area."""

    kind: str
    particles: list[int]
    previous_m: F64Matrix
    delta_m: F64Matrix
    error_before: float
    error_after: float


class SolverStepper:
    """Works on a copy of a rig that is predicted a whole step ahead, so that its constraints are violated."""

    def __init__(self, rig: Rig, physics: Physics) -> None:
        self.rig = rig = rig.copy()
        self.solver = solver = Solver(rig, physics._replace(substeps=1))
        self.previous_m = rig.pos_m.copy()
        rig.pos_m += (rig.vel_m_s + solver.acc_m_s2 * STEP_S) * STEP_S
        self.restart()

    def move_particle(self, particle: int, position_m: np.ndarray) -> None:
        """Move `particle` alone, and restart."""
        self.rig.pos_m[:, particle] = self.previous_m[:, particle] = position_m
        self.restart()

    def restart(self) -> None:
        """Return to the first pass, from the current positions."""
        self.link_table = self.solver.build_link_table(STEP_S)
        self.pass_number, self.history = 0, Trace("pass", "correction_mm", size=200)
        self.begin_pass()

    def begin_pass(self) -> None:
        """Measure the size of the next pass's corrections with a dry run, and start that pass."""
        solver = self.solver
        self.contacts = solver.contacts.find(0.0)
        self.gaps_m = solver.contacts.gaps_m[REST_GAP]
        before_m, link_table = self.rig.pos_m.copy(), self.link_table.copy()
        for kind in self.list_constraints():
            self.project_constraints(kind)
        self.max_correction_m = float(np.hypot(*(self.rig.pos_m - before_m)).max(initial=0))
        self.rig.pos_m[:], self.link_table = before_m, link_table
        exponent = math.floor(math.log2(TARGET_ARROW_LENGTH_M / max(self.max_correction_m, 1e-9)))
        self.arrow_scale = 2 ** max(0, min(exponent, 12))
        self.pass_number += 1
        self.history.add(self.pass_number, max(1000 * self.max_correction_m, 1e-3))
        self.corrections: list[Correction] = []
        self.pending = self._generate_corrections()

    def advance(self) -> None:
        """Project the next constraint, or begin another pass if this one is complete."""
        if correction := next(self.pending, None):
            self.corrections.append(correction)
        else:
            self.begin_pass()

    def finish_pass(self) -> None:
        """Project the rest of this pass or, if it is complete, all of the next."""
        if not (remaining := list(self.pending)):
            self.begin_pass()
            remaining = list(self.pending)
        self.corrections += remaining

    def list_constraints(self) -> dict[str, list[int]]:
        """Return the constraints of each kind, as indices into the solver's order."""
        return {
            "distance": np.flatnonzero(self.solver.link_order != PADDING).tolist(),
            "area": list(range(len(self.rig.blobs))),
            "collision": np.flatnonzero(self.gaps_m).tolist(),
            "wall": np.flatnonzero(self.solver.inv_mass).tolist(),
        }

    def _generate_corrections(self) -> Iterator[Correction]:
        """Run one pass. Collisions and walls are inequalities, so those that are satisfied are skipped."""
        pos_m = self.rig.pos_m
        for kind, indices in self.list_constraints().items():
            for k in indices:
                particles, error = self.evaluate_constraint(kind, k)
                if error < -1e-9 or kind in {"distance", "area"}:
                    previous_m = pos_m[:, particles]
                    self.project_constraints(kind, k)
                    is_elastic = kind == "distance" and self.rig.kinds[self.solver.link_order[k]] == Kind.ELASTIC
                    name = "elastic" if is_elastic else kind
                    delta_m = pos_m[:, particles] - previous_m
                    yield Correction(name, particles, previous_m, delta_m, error, self.evaluate_constraint(kind, k)[1])

    def project_constraints(self, kind: str, index: int | None = None) -> None:
        """Run the solver's kernel on all constraints of one `kind`, or with all but `index` disabled."""
        rig, solver, friction = self.rig, self.solver, self.solver.physics.friction
        points, previous = rig.pos_m.T.flatten(), self.previous_m.T.flatten()

        def get_mask(count: int) -> np.ndarray:
            return np.full(count, True) if index is None else np.arange(count) == index

        if kind == "distance":
            link_table = self.link_table.copy()
            link_table[EFFECTIVE_MASS] *= get_mask(len(solver.links))
            project_links(points, solver.links, link_table)
            self.link_table[MULTIPLIER] = link_table[MULTIPLIER]
        elif kind == "area":
            mask = get_mask(len(rig.blobs))
            project_areas(points, solver.inv_mass, rig.blobs[mask], rig.rest_area_m2[mask], solver.scratch[0])
        elif kind == "collision":
            mask = get_mask(len(self.contacts))
            contacts = self.contacts * mask[:, None]
            project_contacts(
                points, previous, solver.inv_mass, contacts, np.outer([1, 1, 0], self.gaps_m * mask), friction, 0
            )
        else:
            project_walls(
                points, previous, np.where(get_mask(len(rig)).repeat(2), solver.max_offsets_m, np.inf), friction
            )
        rig.pos_m[:] = points.reshape(-1, 2).T

    def evaluate_constraint(self, kind: str, k: int) -> tuple[list[int], float]:
        """Return the particles of constraint `k`, and its error."""
        rig, pos_m = self.rig, self.rig.pos_m
        if kind == "distance":
            a, b = self.solver.links[k].tolist()
            return [a, b], math.dist(pos_m[:, a], pos_m[:, b]) - self.link_table[REST_LENGTH, k]
        if kind == "area":
            first, end, _ = rig.blobs[k].tolist()
            return list(range(first, end)), compute_ring_area(pos_m, first, end) / rig.rest_area_m2[k] - 1
        if kind == "collision":
            p, a, b, side = self.contacts[k].tolist()
            _, dx, dy = get_offset_from_link(pos_m, p, a, b)
            ex, ey = pos_m[:, b] - pos_m[:, a]
            sign = -1 if side < 0 and dx * ey < dy * ex else 1
            return list(dict.fromkeys([p, a, b])), sign * math.hypot(dx, dy) - self.gaps_m[k]
        x, y = pos_m[:, k]
        return [k], min(HALF_WIDTH_M - abs(x), y, HEIGHT_M - y) - self.solver.contacts.radius_m[k]
