"""Integrates the bodies from one initial state, applying merges and burns."""

import math
from typing import NamedTuple

import numpy as np

from sims.arrays import F64Cube
from sims.orbits import System

from .bodies import Bodies, Body, Points, to_complex
from .presets import Burn, Scene
from .reference_frames import transform_paths
from .tabulated_law import FORCE_TABLE, IS_INVERSE_SQUARE, NOT_APPLICABLE

#: The most pair interactions in one step. A step that needs more covers less time, so the page never stalls.
MAX_PAIRS_PER_STEP = 3_000_000
#: The resolution of float64. It also keeps 0 off the logarithmic chart.
MIN_RELATIVE_ERROR = 1e-16
#: The limits on a predicted path, in steps and in pair interactions.
MAX_PREDICTION_STEPS, MAX_PREDICTION_PAIRS = 400, 40_000_000
#: A larger cluster is subsampled to this many stars, so its predicted path is an estimate.
MAX_PREDICTION_STARS = 200


class RunConfig(NamedTuple):
    """Everything that a run depends on, besides its bodies."""

    scene: Scene
    integrator: str
    time_step: float
    merge: bool


class Run:
    """A run is determined by its bodies and its `config`, which is what makes a prediction exact."""

    def __init__(self, bodies: Bodies, config: RunConfig) -> None:
        self.config = config
        self.steps = 0
        #: {tag of an absorbed body: tag of the body that absorbed it}
        self.merged_into: dict[int, int] = {}
        self.pending_burns = [burn for burn in config.scene.burns if burn.time > bodies.time]
        self.completed_burns: list[tuple[Burn, complex]] = []
        self._set_bodies(self._merge_coincident(bodies) if config.merge else bodies)
        self.expected_invariants, bodies = self._compute_invariants(), self.bodies
        self.diverged = not math.isfinite(self.expected_invariants[0])
        # Either total may be zero, so errors are relative to the magnitudes of their terms.
        energy = self.system.kinetic_energy() + abs(self.system.potential_energy())
        inertia = float((bodies.mass * np.abs(to_complex(bodies.pos) - bodies.get_center_of_mass()) ** 2).sum())
        self.error_scales = energy or 1.0, math.sqrt(energy * inertia) or 1.0

    def step(self) -> int:
        """Advance by one time step, and return the number of force evaluations."""
        return self._finish_step(self.config.time_step)

    def trace_path(self, tag: int, anchor_tags: list[int], max_steps: int, max_evaluations: int) -> Points:
        """Integrate until body `tag` is absorbed or a limit is reached. Return its positions in the anchors' frame."""
        time_step, tag = self.config.time_step, self.resolve_tag(tag)
        segments = [self._extract_path(self.system.pos[None], tag, anchor_tags)]
        while self.steps < max_steps and max_evaluations > 0 and not self.diverged:
            # The kernel takes every step up to the next merge or burn in one call.
            step_count = min(max_steps - self.steps, max_evaluations)
            if self.pending_burns:
                step_count = min(step_count, int((self.pending_burns[0].time - self.bodies.time) / time_step))
            system, path = self.system, np.empty((step_count, *self.system.pos.shape))
            evaluations_before = system.force_evaluations
            outcome = system.advance(
                time_step, self.config.integrator, step_count, max_evaluations=max_evaluations, path=path
            )
            max_evaluations -= system.force_evaluations - evaluations_before
            self.bodies.time += outcome.elapsed
            # A fixed step that ends in a contact is counted, but its bodies have not yet merged.
            is_overlapping = outcome.stop_reason == "contact" and self.config.integrator != "adaptive"
            completed_steps = outcome.steps - is_overlapping
            self.steps += completed_steps
            segments.append(self._extract_path(path[:completed_steps], tag, anchor_tags))
            if outcome.stop_reason == "contact":
                self._merge_pair(*outcome.pair)
                remaining_time = 0 if is_overlapping else (completed_steps + 1) * time_step - outcome.elapsed
                max_evaluations -= self._finish_step(remaining_time)
            elif outcome.stop_reason or not self.pending_burns:
                break
            else:
                max_evaluations -= self.step()
            if tag not in self.bodies:
                break
            segments.append(self._extract_path(self.system.pos[None], tag, anchor_tags))
        return np.concatenate(segments)

    def _extract_path(self, path: F64Cube, tag: int, anchor_tags: list[int]) -> Points:
        tags = self.bodies.tags
        positions = path[:, 0, : len(tags)] + 1j * path[:, 1, : len(tags)]
        anchor_tags = [self.resolve_tag(anchor) for anchor in anchor_tags]
        return transform_paths(positions, self.bodies, anchor_tags)[:, tags.index(tag)]

    def _finish_step(self, remaining_time: float) -> int:
        evaluation_count = 0
        while remaining_time > 0:
            system, evaluations_before = self.system, self.system.force_evaluations
            is_burn_due = bool(self.pending_burns) and self.pending_burns[0].time - self.bodies.time <= remaining_time
            duration = self.pending_burns[0].time - self.bodies.time if is_burn_due else remaining_time
            outcome = system.advance(duration, self.config.integrator, max_evaluations=self.max_evaluations_per_step)
            evaluation_count += system.force_evaluations - evaluations_before
            self.bodies.time += outcome.elapsed
            remaining_time -= outcome.elapsed
            if outcome.stop_reason == "contact":
                self._merge_pair(*outcome.pair)
            elif outcome.stop_reason:
                self.diverged = outcome.stop_reason != "budget"
                break
            elif is_burn_due:
                self._apply_burn(self.pending_burns.pop(0))
        self.steps += 1
        return evaluation_count

    def compute_errors(self) -> tuple[float, float]:
        """Return the integrator's relative errors in energy and in angular momentum."""
        terms = zip(self._compute_invariants(), self.expected_invariants, self.error_scales, strict=True)
        energy, angular_momentum = (abs(actual - expected) / scale for actual, expected, scale in terms)
        return max(MIN_RELATIVE_ERROR, energy), max(MIN_RELATIVE_ERROR, angular_momentum)

    def compute_virial_ratio(self) -> float | str | None:
        """Return 2K / |U|, which is near 1 for a cluster in equilibrium, or None for a single star."""
        if not IS_INVERSE_SQUARE:
            return NOT_APPLICABLE
        potential = self.system.potential_energy()
        return -2 * self.system.kinetic_energy() / potential if potential else None

    def compute_accelerations(self, bodies: Bodies) -> Points:
        """Return the accelerations of `bodies`, which need not be the run's own, with 0 where undefined."""
        accelerations = (self.system if bodies is self.bodies else self._create_system(bodies)).acceleration()
        return to_complex(np.where(np.isfinite(accelerations), accelerations, 0))

    def resolve_tag(self, tag: int) -> int:
        """Return the tag of the body that `tag` has merged into, or `tag` if it has not merged."""
        while tag in self.merged_into:
            tag = self.merged_into[tag]
        return tag

    def _create_system(self, bodies: Bodies) -> System:
        scene = self.config.scene
        radius = scene.compute_radii(bodies.mass) if self.config.merge else None
        # Softening changes the forces far more than float32 round-off does.
        use_float32 = scene.softening > 0
        return System(
            bodies.mass, bodies.pos, bodies.vel,
            radius=radius, softening=scene.softening, force_table=FORCE_TABLE, use_float32=use_float32,
        )  # fmt: skip

    def _set_bodies(self, bodies: Bodies) -> None:
        self.system = system = self._create_system(bodies)
        self.bodies = Bodies(list(bodies.tags), system.gm, system.pos, system.vel, bodies.time)
        self.max_evaluations_per_step = 1 + MAX_PAIRS_PER_STEP // system.count_pairs_per_evaluation()

    def _compute_invariants(self) -> tuple[float, float]:
        return self.system.energy(), float(self.system.angular_momentum()[2])

    def _apply_discontinuity(self, bodies: Bodies) -> None:
        """Replace the bodies after a merge or a burn. Its change to the invariants is physical, and not an error."""
        before = self._compute_invariants()
        self._set_bodies(bodies)
        after, expected = self._compute_invariants(), self.expected_invariants
        self.expected_invariants = expected[0] + after[0] - before[0], expected[1] + after[1] - before[1]

    def _merge_pair(self, first_index: int, second_index: int) -> None:
        tags = self.bodies.tags
        self._apply_discontinuity(self._record_merge(self.bodies, tags[first_index], tags[second_index]))

    def _merge_coincident(self, bodies: Bodies) -> Bodies:
        """Merge bodies with identical positions, since the force between them is undefined."""
        first_tag_by_position: dict[complex, int] = {}
        for tag, position in zip(bodies.tags, bodies.get_positions().tolist(), strict=True):
            if first_tag_by_position.setdefault(position, tag) != tag:
                bodies = self._record_merge(bodies, self.resolve_tag(first_tag_by_position[position]), tag)
        return bodies

    def _record_merge(self, bodies: Bodies, *pair: int) -> Bodies:
        bodies = bodies.with_merged_pair(*pair)
        absorbed, survivor = sorted(pair, key=bodies.__contains__)
        self.merged_into[absorbed] = survivor
        return bodies

    def _apply_burn(self, burn: Burn) -> None:
        if burn.tag in self.bodies and (craft := self.bodies[burn.tag]).velocity:
            velocity = craft.velocity * (1 + burn.delta_v / abs(craft.velocity))
            self._apply_discontinuity(self.bodies.with_body(craft._replace(velocity=velocity)))
            self.completed_burns.append((burn, craft.position))


def predict_path(run: Run, body: Body, anchor_tags: list[int]) -> Points:
    """Return the path of `body` if it were added to `run`, by integrating the same run that the edit would start."""
    prediction = Run(run.bodies.with_body(body).subsample_stars(MAX_PREDICTION_STARS), run.config)
    max_evaluations = 1 + MAX_PREDICTION_PAIRS // len(prediction.bodies.mass) ** 2
    return prediction.trace_path(body.tag, anchor_tags, MAX_PREDICTION_STEPS, max_evaluations)
