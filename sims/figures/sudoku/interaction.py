"""Selects a cell or region, and presses the keypad's keys."""

from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .layout import Layout, get_keys
from .race import Race


class EditableProblem(Protocol):
    race: Race
    layout: Layout
    cursor: int | None

    def enter_value(self, value: int) -> None: ...


class SudokuInteraction(Interaction):
    def __init__(self, model: EditableProblem) -> None:
        self.model = model

    def hover(self, event: Pointer) -> Grip:
        if self.find_key(event) is not None:
            return "click"
        return None if self.find_variable(event) is None else "stroke"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        if self.hover(event) != "stroke":
            return None
        drag = CursorDrag(self)
        drag.move(event)
        return drag

    def click(self, event: Pointer) -> None:
        model, race = self.model, self.model.race
        if (value := self.find_key(event)) is not None:
            model.enter_value(value)
            return
        model.cursor = self.find_variable(event)
        if model.cursor is not None and race.problem.is_map:
            model.enter_value((int(race.clues[model.cursor]) + 1) % (race.problem.graph.value_count + 1))

    def find_key(self, event: Pointer) -> int | None:
        """Return the value of the key under `event`. A key's hit area includes the gap around it."""
        layout, point = self.model.layout, complex(event.x, event.y)
        reach = 0.56 * layout.key_size
        for value, center in get_keys(layout, self.model.race.problem.graph.value_count).items():
            if abs((point - center).real) <= reach.real and abs((point - center).imag) <= reach.imag:
                return value
        return None

    def find_variable(self, event: Pointer) -> int | None:
        """Return the variable under `event`, on any of the boards."""
        for board in self.model.layout.boards:
            variable = self.model.race.problem.find_variable(board.from_stage(complex(event.x, event.y)))
            if variable is not None:
                return variable
        return None


class CursorDrag(DragHandler):
    """Moves the selection with the pointer, so that a finger can correct its aim before it lifts."""

    grip = "stroke"

    def __init__(self, interaction: SudokuInteraction) -> None:
        self.interaction, self.initial_cursor = interaction, interaction.model.cursor

    def move(self, event: Pointer) -> None:
        if (variable := self.interaction.find_variable(event)) is not None:
            self.interaction.model.cursor = variable

    def cancel(self) -> None:
        self.interaction.model.cursor = self.initial_cursor
