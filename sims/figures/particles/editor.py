"""The current rig and its solver, with the reader's edits and their undo stack."""

from collections.abc import Callable
from typing import Any

from sims.particles.rig import Rig
from sims.particles.solver import Solver
from sims.toolkit.undo import UndoStack

from . import scenes
from .serialization import decode_rig, encode_rig
from .settings import DEFAULT_MASS_KG, ParticlesSettings
from .solver_stepper import SolverStepper


class RigEditor:
    """Owns the running rig. It calls `on_load` whenever it replaces that rig."""

    rig: Rig
    solver: Solver
    #: None unless the setting `walkthrough` is on.
    stepper: SolverStepper | None

    def __init__(self, settings: ParticlesSettings, on_load: Callable[[], None]) -> None:
        self.settings, self.on_load = settings, on_load
        #: The rig as of the last edit, from which a reset and a link start. None if the scene is unedited.
        self.edited_rig: Rig | None = None
        self.undo_stack: UndoStack[dict[str, Any]] = UndoStack()
        #: The scene that the rig was built in, and the settings that have presets for scenes.
        self.scene_settings: dict[str, Any] = {}
        #: A link may select a particle that exists only once its state is restored.
        self.initial_selection = settings.selected

    @property
    def displayed_rig(self) -> Rig:
        return self.stepper.rig if self.stepper else self.rig

    def load_rig(self, rig: Rig) -> None:
        """Make `rig` current, with a new solver for the current settings."""
        settings = self.settings
        self.rig, self.solver = rig, Solver(rig, settings.physics)
        names = {"scene"}.union(*settings.presets["scene"].values())
        self.scene_settings = {name: getattr(settings, name) for name in sorted(names)}
        self.stepper = SolverStepper(rig, settings.physics) if settings.walkthrough else None
        if self.stepper and settings.scene == "lesson" and self.edited_rig is None:
            for particle, offset_m in scenes.LESSON_OFFSETS_M.items():
                self.stepper.move_particle(particle, rig.pos_m[:, particle] + (offset_m.real, offset_m.imag))
        self.on_load()

    def load_initial_rig(self) -> None:
        """Load the rig as of the last edit, or else the scene's."""
        self.load_rig(scenes.build_scene(self.settings.scene) if self.edited_rig is None else self.edited_rig.copy())

    def apply_edit(self, rig: Rig, series: object = None, previous_rig: Rig | None = None) -> None:
        """Load `rig`, so that undo restores `previous_rig` or the current one. Edits of a `series` undo together."""
        self._push_undo(self.rig if previous_rig is None else previous_rig, series)
        self.edited_rig = rig.copy()
        self.edited_rig.vel_m_s[:] = 0
        self.load_rig(rig)

    def select_particle(self, particle: int | None) -> None:
        """Set `selected` and `mass` from `particle`, or clear the selection if there is no such particle."""
        if particle is not None and 0 <= particle < len(self.rig):
            self.settings.update(selected=particle + 1, mass=round(float(self.rig.mass_kg[particle]), 6))
        else:
            self.settings.update(selected=0, mass=DEFAULT_MASS_KG)

    def apply_mass(self, edit_id: int) -> None:
        """Give the selected particle the mass in the settings, if that differs from its own."""
        particle, mass_kg = self.settings.selected - 1, self.settings.mass
        if 0 <= particle < len(self.rig) and abs(self.rig.mass_kg[particle] - mass_kg) > 1e-6:
            rig, previous_stepper = self.rig.copy(), self.stepper
            rig.mass_kg[particle] = mass_kg
            self.apply_edit(rig, ("mass", particle, edit_id))
            if self.stepper and previous_stepper:
                self.stepper.rig.pos_m[:] = previous_stepper.rig.pos_m
                self.stepper.restart()

    def toggle_pin(self, particle: int) -> None:
        rig = self.rig.copy()
        rig.pinned[particle] ^= True
        rig.vel_m_s[:, particle] = 0
        self.apply_edit(rig)

    def undo_edit(self) -> None:
        """Restore the previous `edited_rig`, and its scene. The next reset loads it."""
        entry = self.undo_stack.pop()
        self.edited_rig = decode_rig(entry["rig"])
        if entry["settings"]["scene"] != self.settings.scene:
            self.settings.update(**entry["settings"])

    def clear_edits(self) -> None:
        """Discard `edited_rig`, undoably. The next reset loads the scene's rig."""
        if self.edited_rig is not None:
            self._push_undo(self.edited_rig)
        self.edited_rig, self.settings.selected = None, 0

    def restore_edits(self, rig: Rig) -> None:
        """Set `edited_rig` from saved state. The next reset loads it."""
        self.edited_rig, self.settings.selected = rig, self.initial_selection

    def _push_undo(self, rig: Rig, series: object = None) -> None:
        self.undo_stack.push({"rig": encode_rig(rig), "settings": self.scene_settings}, series)
