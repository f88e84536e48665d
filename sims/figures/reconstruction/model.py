"""Structure from two views. The whole run is computed at once, and a step shows its next stage."""

from sims import Frame, Grip, Pointer, Readouts, Simulation, View
from sims.arrays import F64Matrix
from sims.toolkit.memo import LastValueCache

from .export import build_tables
from .interaction import ReconstructionInteraction
from .island import Island
from .layout import Layout
from .run import MAX_ITERATIONS, TRIANGULATION, Run
from .settings import ReconstructionSettings
from .view import Board, build_readouts


class Reconstruction(Simulation):
    settings = ReconstructionSettings()
    glides = True

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return 0.8 if self.steps <= TRIANGULATION else 2.0

    def setup(self) -> None:
        self.island = Island()
        self.board, self.interaction = Board(self.island), ReconstructionInteraction(self)
        self.point_cache: LastValueCache[F64Matrix] = LastValueCache()

    def reset(self) -> None:
        self.run = self.compute_run()
        self.seek(0)

    def compute_run(self) -> Run:
        key = self.settings.seed, self.settings.count
        return Run(self.settings, self.island, self.point_cache.get(key, self.island.sample_points, *key))

    def step(self) -> None:
        self.halted = self.get_status(self.steps + 1)

    def last_step(self) -> int:
        return self.run.last_step

    def seek(self, step: int) -> None:
        self.steps, self.halted = step, self.get_status(step)

    def get_status(self, step: int) -> str | None:
        if step < self.run.last_step:
            return None
        return self.run.failure or ("finished" if len(self.run.history) > MAX_ITERATIONS else "converged")

    def changed(self, names: set[str]) -> None:
        """Stay at the same stage, or at the end, so that the result follows a slider or a camera as it moves."""
        if "seed" in names:
            self.restart()
            return
        was_finished, self.run = self.steps >= self.run.last_step, self.compute_run()
        self.seek(self.run.last_step if was_finished else min(self.steps, self.run.last_step))
        if self.halted:
            self.partway = 0.0

    def move_camera(self, values: dict[str, float]) -> None:
        self.settings.update(**values)
        self.changed(set(values))

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        if view.is_narrow != self.board.layout.is_narrow:
            self.board.layout = Layout(view.is_narrow)

    def frame(self) -> Frame:
        return self.board.build_frame(self.run, self.steps, self.partway, self.interaction.probe)

    def export_tables(self) -> Frame:
        return build_tables(self.run, self.steps)

    def readouts(self) -> Readouts:
        return build_readouts(self.run, self.steps)
