"""The river's gestures: tapping or dragging an animal, tapping the boat, and tapping a state in the graph."""

import math
from typing import Protocol

from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import DragHandler, Interaction

from .animal_positions import choose_crew, get_right_bank
from .timeline import Crossing, Timeline
from .view.scene import VIEWPORT, Scene
from .view.state_graph import StateGraph

#: The hit-test result for the boat and the water. Animals are numbered from 0.
BOAT = -1


class PlayableRiver(Protocol):
    timeline: Timeline
    scene: Scene
    state_graph: StateGraph
    finishing: bool

    @property
    def crossing(self) -> Crossing: ...
    def switch_to_game(self) -> None: ...
    def cross(self) -> None: ...


class RiverInteraction(Interaction):
    def __init__(self, river: PlayableRiver) -> None:
        self.river = river

    @property
    def dragged_animal(self) -> tuple[int, Pointer] | None:
        """The animal that follows the pointer, and the pointer in scene coordinates."""
        drag = self.drag
        return (drag.animal, drag.pointer) if isinstance(drag, AnimalDrag) and drag.pointer else None

    def hover(self, event: Pointer) -> Grip:
        target = self._hit_test(event)
        if target == BOAT or self._find_successor(event) is not None:
            return "click"
        return None if target is None else "hold"

    def begin_drag(self, event: Pointer) -> DragHandler | None:
        target = self._hit_test(event)
        if target is None:
            return None
        if target == BOAT:
            return BoatPress(self.river)
        self.river.switch_to_game()
        return AnimalDrag(self.river, target, event)

    def click(self, event: Pointer) -> None:
        if (node := self._find_successor(event)) is not None:
            self.river.switch_to_game()
            timeline = self.river.timeline
            timeline.aboard = choose_crew(timeline.puzzle, get_right_bank(timeline.crews), timeline.puzzle.states[node])
            self.river.cross()

    def _hit_test(self, event: Pointer) -> int | None:
        """Return the animal under `event`, or BOAT, or None."""
        river, scene, pointer = self.river, self.river.scene, VIEWPORT.event_to_world(event)
        placements, boat_x = scene.get_placements(river.crossing)
        animal = None if scene.is_on_hull(pointer, boat_x) else scene.find_animal(pointer, placements)
        # A stray tap on the water must not end a search, and a double tap must not interrupt a crossing.
        can_row = not (river.timeline.trace or river.finishing)
        return BOAT if animal is None and can_row and scene.is_on_water(pointer) else animal

    def _find_successor(self, event: Pointer) -> int | None:
        """Return the graph node under `event`, if it is one crossing from the current state."""
        node, timeline = self.river.state_graph.find_node(event), self.river.timeline
        return node if not self.river.finishing and node in timeline.puzzle.neighbours[timeline.path[-1]] else None


class BoatPress(DragHandler):
    # With this grip, a swipe over the water still scrolls the page.
    grip = "stroke"

    def __init__(self, river: PlayableRiver) -> None:
        self.river = river

    def commit(self, event: Pointer) -> None:
        self.river.cross()


class AnimalDrag(DragHandler):
    """A tap toggles whether `animal` is aboard. A drag boards it if it ends on the water."""

    def __init__(self, river: PlayableRiver, animal: int, press: Pointer) -> None:
        self.river, self.animal, self.press = river, animal, press
        #: In scene coordinates. It is None until the pointer has moved too far for a tap.
        self.pointer: Pointer | None = None

    def move(self, event: Pointer) -> None:
        if self.pointer or math.hypot(event.x - self.press.x, event.y - self.press.y) > event.reach:
            self.pointer = VIEWPORT.event_to_world(event)

    def commit(self, event: Pointer) -> None:
        timeline = self.river.timeline
        if self.pointer:
            timeline.set_aboard(self.animal, self.river.scene.is_on_water(VIEWPORT.event_to_world(event)))
        else:
            timeline.set_aboard(self.animal, self.animal not in timeline.aboard)
