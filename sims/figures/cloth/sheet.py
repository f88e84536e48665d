"""The state of a sheet, and the stages of one step."""

import math

import numpy as np
from numpy.typing import NDArray

from sims.arrays import F32Vector, I32Matrix
from sims.spatial_hash import SpatialHash
from sims.toolkit.dragging import Point

from . import forces, tearing
from .constraints import compute_scale_factors
from .contacts import remove_adjacent_pairs
from .gravity import compute_gravity
from .mesh import SIDE_LENGTH_M, ClothMesh
from .scenes import BALL_RADIUS_M, Scene
from .solver import run_substeps

STEP_S = 1 / 60
MAX_PINS = 24
#: Woven cloth shears far more easily than it stretches, which is what lets it drape.
SHEAR_COMPLIANCE_M_PER_N = 0.05
#: Tethers allow the stretch that this load would cause, so that they do not stiffen a compliant sheet.
TETHER_LOAD_N = 20.0
#: The distance that particles keep from the ball and the floor.
COLLISION_MARGIN_M = 0.004
#: The distance between layers of cloth, in particle spacings. Below 0.71, a particle can pass through a cell.
SELF_COLLISION_DISTANCE = 1.1
#: The broad phase's search radius, in particle spacings.
BROAD_PHASE_RADIUS = 1.9
MAX_BROAD_PHASES_PER_STEP = 3
MAX_ANCHOR_SPEED_M_S, MAX_BALL_SPEED_M_S = 5.0, 2.0
#: How fast lengthened tethers shorten again, in lengths per second. An instant change would jolt the sheet.
TETHER_RECOVERY_PER_S = 0.5
#: How long the strain must exceed the threshold before a new tear starts.
TEAR_DELAY_S = 0.12
#: A piece that is further than this from the origin along any axis is removed.
WORLD_LIMIT_M = 20.0


class Sheet:
    """The particles of a scene, in slot order. Anchors are the kinematic ones: the pins and the grabbed particle."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.mesh = mesh = ClothMesh(scene.pos_m.shape[1])
        self.particle_mass_kg = forces.FABRIC_DENSITY_KG_M2 * SIDE_LENGTH_M**2 / mesh.resolution**2
        self.pos_m = mesh.reorder_by_slot(scene.pos_m.astype(np.float32), 0)
        self.predicted_m, self.vel_m_s, self.acc_m_s2 = (np.zeros_like(self.pos_m) for _ in range(3))
        self.scale_factors = np.zeros(6 * mesh.slot_count, np.float32)
        self.wind_m_s = np.zeros((3, mesh.resolution), np.float32)
        self.spatial_hash = SpatialHash(mesh.slot_count, capacity=24 * mesh.slot_count)
        self.torn_edge_count, self.overload_duration_s = 0, 0.0

        self.ball_target_m = None if scene.ball_m is None else np.array(scene.ball_m)
        # Flat triangles intersect the ball between their vertices, so a coarse sheet needs a larger collision radius.
        radius_m = math.hypot(BALL_RADIUS_M + COLLISION_MARGIN_M, mesh.spacing_m / math.sqrt(2))
        #: A row for each ball: its centre, its velocity and its collision radius.
        self.balls = np.array([[*scene.ball_m, 0, 0, 0, radius_m]] if scene.ball_m else np.zeros((0, 7)), np.float32)
        #: A view of the ball's centre as a column, or the origin if there is no ball.
        self.ball_m = self.balls[0, :3, None] if scene.ball_m else np.zeros((3, 1), np.float32)

        #: By slot.
        self.anchor_targets_m: dict[int, Point] = {
            int(mesh.slot_grid[pin]): scene.pos_m[:, *pin].copy() for pin in scene.pins
        }
        self.grabbed_slot: int | None = None
        #: Lengthens the tethers while two anchors are further apart than the fabric between them is long.
        self.anchor_stretch = 1.0
        self.set_compliances(0, 0)
        self.rebuild_attachments()

    @property
    def pinned_slots(self) -> list[int]:
        return [slot for slot in self.anchor_targets_m if slot != self.grabbed_slot]

    def get_grid_positions_m(self) -> NDArray[np.float32]:
        """Return positions by [axis, row, column]."""
        return self.pos_m.take(self.mesh.slot_grid, axis=1)

    def set_compliances(self, stretch_m_per_n: float, bend_per_n_m: float) -> None:
        """Derive each constraint's compliance from the whole sheet's, so that resolution does not change the fabric."""
        self.fabric_compliances = stretch_m_per_n, bend_per_n_m
        threads_per_cell = self.mesh.resolution / (self.mesh.resolution - 1)
        self.constraint_compliances: F32Vector = self.mesh.build_compliances(
            stretch=stretch_m_per_n * threads_per_cell,
            shear=SHEAR_COMPLIANCE_M_PER_N + 100 * stretch_m_per_n,
            bend=bend_per_n_m * self.mesh.spacing_m**2 * threads_per_cell,
        )
        self.tether_scale = 1 + stretch_m_per_n * TETHER_LOAD_N / SIDE_LENGTH_M
        #: The substep for which `scale_factors` is valid, or 0 if it is stale.
        self.cached_dt_s = 0.0

    def add_anchor(self, slot: int) -> None:
        """Fix particle `slot` at its current position."""
        self.anchor_targets_m[slot] = self.pos_m[:, slot].astype(np.float64)
        self.rebuild_attachments()

    def remove_anchor(self, slot: int) -> None:
        """Free particle `slot`. It keeps its velocity, so the cloth can be thrown."""
        del self.anchor_targets_m[slot]
        self.rebuild_attachments()

    def grab_particle(self, slot: int) -> None:
        """Make particle `slot` an anchor until `release_particle`."""
        self.grabbed_slot = slot
        self.add_anchor(slot)

    def release_particle(self) -> None:
        if self.grabbed_slot is not None:
            self.remove_anchor(self.grabbed_slot)
            self.grabbed_slot = None

    def rebuild_attachments(self) -> None:
        """Recompute the inverse masses and the tethers, after a change to the anchors or the mesh."""
        mesh = self.mesh
        self.anchors = np.array(list(self.anchor_targets_m), np.int32)
        self.inv_mass = np.zeros(mesh.slot_count, np.float32)
        self.inv_mass[mesh.active_slots] = 1 / self.particle_mass_kg
        self.inv_mass[self.anchors] = 0
        self.vel_m_s[:, self.inv_mass == 0] = 0
        lengths_m = [mesh.compute_geodesic_distances_m(slot) for slot in self.anchor_targets_m]
        self.tether_lengths_m = np.array(lengths_m, np.float32).reshape(-1, mesh.slot_count)
        #: The geodesic distance between each pair of anchors.
        self.anchor_distances_m = self.tether_lengths_m[:, self.anchors]
        np.fill_diagonal(self.anchor_distances_m, np.inf)
        self.tether_lengths_m[:, self.anchors] = np.inf
        self.is_driving, self.cached_dt_s = True, 0.0

    def apply_forces(self, gravity_m_s2: float, damping_per_s: float, wind_m_s: float, time_s: float) -> None:
        """Compute the external accelerations, which are constant over the next step."""
        rate_per_s = -math.expm1(-damping_per_s * STEP_S) / STEP_S
        acc_m_s2 = self.acc_m_s2
        acc_m_s2[0], acc_m_s2[1], acc_m_s2[2] = compute_gravity(self.pos_m, self.ball_m, time_s, gravity_m_s2)
        forces.add_damping(acc_m_s2, self.vel_m_s, self.inv_mass, rate_per_s)
        if wind_m_s:
            forces.sample_wind(self.wind_m_s, wind_m_s, self.scene.wind_heading_rad, time_s)
            forces.add_aerodynamic_forces(
                self.acc_m_s2, self.pos_m, self.vel_m_s, self.inv_mass,
                self.mesh.neighbours, self.mesh.grid_indices, self.wind_m_s, STEP_S,
            )  # fmt: skip

    def drive_kinematic_bodies(self) -> None:
        """Set the velocities of the anchors and the ball towards their targets. Clear `is_driving` once all arrive."""
        if not self.is_driving:
            return
        for slot, target_m in self.anchor_targets_m.items():
            self.vel_m_s[:, slot] = compute_approach_velocity(target_m - self.pos_m[:, slot], MAX_ANCHOR_SPEED_M_S)
        for ball in self.balls:
            ball[3:6] = compute_approach_velocity(self.ball_target_m - ball[:3], MAX_BALL_SPEED_M_S)
        # Anchors that overstretch the fabric lengthen the tethers, so that the distance constraints take the load.
        next_m = self.pos_m[:, self.anchors] + self.vel_m_s[:, self.anchors] * STEP_S
        separations_m = np.sqrt(np.square(next_m[:, :, None] - next_m[:, None, :]).sum(axis=0))
        stretch = float((separations_m / self.anchor_distances_m).max(initial=1))
        self.anchor_stretch = max(stretch, self.anchor_stretch - TETHER_RECOVERY_PER_S * STEP_S)
        self.is_driving = bool(
            self.anchor_stretch > stretch or self.vel_m_s[:, self.anchors].any() or self.balls[:, 3:6].any()
        )

    def solve(self, substeps: int, friction: float, self_collision: bool) -> None:
        """Run one step's substeps, divided among one or more broad phases if `self_collision`."""
        mesh, phase_count = self.mesh, min(self._count_broad_phases(), substeps) if self_collision else 1
        if self.cached_dt_s != (dt_s := STEP_S / substeps):
            self.cached_dt_s, alpha_tilde = dt_s, self.constraint_compliances * np.float32(dt_s**-2)
            compute_scale_factors(
                self.scale_factors, self.inv_mass, mesh.distance_batches, mesh.bending_batches,
                alpha_tilde, self.particle_mass_kg,
            )  # fmt: skip
        for phase in range(phase_count):
            pairs = self._find_collision_pairs() if self_collision else self.spatial_hash.pairs[:0]
            run_substeps(
                (substeps + phase) // phase_count, dt_s,
                self.pos_m, self.predicted_m, self.vel_m_s, self.acc_m_s2, self.inv_mass,
                mesh.distance_batches, mesh.rest_m, mesh.bending_batches, self.scale_factors,
                self.anchors, self.tether_lengths_m, max(self.tether_scale, self.anchor_stretch),
                pairs, SELF_COLLISION_DISTANCE * mesh.spacing_m,
                self.balls, self.scene.floor_m + COLLISION_MARGIN_M, friction,
            )  # fmt: skip

    def solve_quasistatic(self, max_steps: int, substeps: int, friction: float, self_collision: bool) -> None:
        """Step without inertia or external forces until the kinematic bodies arrive. Velocities are preserved."""
        vel_m_s = self.vel_m_s.copy()
        self.acc_m_s2[:] = 0
        for _ in range(max_steps):
            self.vel_m_s[:] = 0
            self.drive_kinematic_bodies()
            self.solve(substeps, friction, self_collision)
            if not self.is_driving:
                break
        self.vel_m_s[:], self.is_driving = vel_m_s, True

    def compute_max_strain(self) -> float:
        return tearing.compute_max_strain(self.pos_m, self.mesh.neighbours, self.mesh.spacing_m)

    def tear_threads(self, max_strain: float, threshold: float) -> None:
        """Break threads whose strain exceeds `threshold`. An overload shorter than TEAR_DELAY_S starts no tear."""
        self.overload_duration_s = self.overload_duration_s + STEP_S if max_strain > threshold else 0
        can_nucleate = self.overload_duration_s > TEAR_DELAY_S
        if not can_nucleate and not (self.torn_edge_count and max_strain > threshold):
            return
        radii_m = np.where(self.anchors == self.grabbed_slot, tearing.GRAB_REINFORCEMENT_M, tearing.PIN_REINFORCEMENT_M)
        load_factors = (self.tether_lengths_m / radii_m.astype(np.float32)[:, None]).min(axis=0, initial=1)
        load_factors[self.anchors] = 0
        strains = tearing.compute_thread_strains(self.mesh, self.get_grid_positions_m())
        load = strains * load_factors[self.mesh.slot_grid] / threshold
        self.cut_edges(tearing.find_breaking_edges(self.mesh, load, can_nucleate))

    def cut_edges(self, edges: NDArray[np.bool]) -> None:
        """Remove `edges`, a mask by [direction, row, column], and add them to `torn_edge_count`."""
        previous_count = np.count_nonzero(self.mesh.intact_edges)
        self._remove_edges(edges)
        self.torn_edge_count += int(previous_count - np.count_nonzero(self.mesh.intact_edges))

    def cull_distant_pieces(self) -> None:
        """Remove the edges of particles beyond WORLD_LIMIT_M, which also stops those particles."""
        if max(self.pos_m.max(), -self.pos_m.min()) > WORLD_LIMIT_M:
            is_distant = (np.abs(self.get_grid_positions_m()) > WORLD_LIMIT_M).any(axis=0)
            self._remove_edges(np.broadcast_to(is_distant, self.mesh.intact_edges.shape))

    def _remove_edges(self, edges: NDArray[np.bool]) -> None:
        if (edges & self.mesh.intact_edges).any():
            self.mesh.remove_edges(edges)
            self.set_compliances(*self.fabric_compliances)
            self.rebuild_attachments()

    def _count_broad_phases(self) -> int:
        """Return how many broad phases this step needs for layers seldom to meet between one and the next."""
        closing_m = 2 * math.sqrt(np.square(self.vel_m_s).sum(axis=0).max()) * STEP_S
        ratio = closing_m / ((BROAD_PHASE_RADIUS - SELF_COLLISION_DISTANCE) * self.mesh.spacing_m)
        return 1 + int(ratio) if ratio < MAX_BROAD_PHASES_PER_STEP else MAX_BROAD_PHASES_PER_STEP

    def _find_collision_pairs(self) -> I32Matrix:
        """Return the pairs of particles that are close in space but not adjacent in the mesh."""
        mesh = self.mesh
        pairs = self.spatial_hash.find_close_pairs(self.pos_m, mesh.active_slots, BROAD_PHASE_RADIUS * mesh.spacing_m)
        return pairs[: remove_adjacent_pairs(pairs, mesh.grid_indices)]


def compute_approach_velocity(offset_m: Point, max_speed_m_s: float) -> Point:
    """Return the velocity that covers half of `offset_m` in one step, which smooths the pointer's motion."""
    distance_m = math.hypot(*offset_m)
    return offset_m * (min(0.5 / STEP_S, max_speed_m_s / distance_m) if distance_m > 1e-4 else 0)
