"""A hover highlights a body, and a click follows it. Every drag is left to the camera."""

from sims.orbits.solar.bodies import NAMES, SUN
from sims.pointer import Grip, Pointer
from sims.toolkit.gestures import Interaction

from .settings import SolarSystemSettings


class SolarSystemInteraction(Interaction):
    def __init__(self, settings: SolarSystemSettings) -> None:
        self.settings = settings
        self.hovered_body: int | None = None
        self.is_sun_card_open = False
        #: The body index for each row of the last frame's "labels" layer.
        self.labelled_bodies: list[int] = []

    def hover(self, event: Pointer) -> Grip:
        self.hovered_body = self._get_picked_body(event)
        return None if self.hovered_body is None else "click"

    def leave(self, event: Pointer) -> None:
        self.hovered_body = None

    def click(self, event: Pointer) -> None:
        body = self._get_picked_body(event)
        # A click on the Sun returns to the overview. Only in the overview does it toggle the Sun's card.
        self.is_sun_card_open = body == SUN and self.settings.follow == "sun" and not self.is_sun_card_open
        if body is not None:
            self.settings.follow = NAMES[body]

    def _get_picked_body(self, event: Pointer) -> int | None:
        """Return the index of the body whose globe or label is under the pointer."""
        bodies = {"bodies": range(len(NAMES)), "labels": self.labelled_bodies}.get(event.layer or "", ())
        return bodies[event.row] if event.row is not None and 0 <= event.row < len(bodies) else None
