"""The figure's headline, messages and fact cards."""

import datetime

from sims.orbits.solar.bodies import ALL_BODIES, EARTH, INTEGRATED_BODIES, RADIUS_KM, ROGUE
from sims.orbits.solar.time_scale import DAY_S

from ..body_states import BodyStates

FACTS = ("day", "year", "moons", "temperature", "note")
EMPTY_CARD = {f"card_{name}": "" for name in ("title", "size", *FACTS)}


def build_card(index: int) -> dict[str, str]:
    """Return a body's fact card, as readouts."""
    body, ratio = ALL_BODIES[index], RADIUS_KM[index] / RADIUS_KM[EARTH]
    if index == EARTH:
        size = f"{2 * RADIUS_KM[index]:,.0f} km across"
    else:
        size = f"{ratio:.3g} × Earth's width" if ratio > 1 else f"{100 * ratio:.2g}% of Earth's width"
    return {"card_title": body["title"], "card_size": size} | {f"card_{name}": body["facts"][name] for name in FACTS}


def format_date(moment: datetime.datetime, ticks_per_step: int) -> str:
    """Format `moment` with as much precision as is legible at `ticks_per_step`."""
    time = ", %H:%M:%S UTC" if ticks_per_step <= 60 else ", %H:%M UTC" if ticks_per_step <= DAY_S else ""
    return f"{moment.day} {moment:%B %Y{time}}"


def describe_experiment(mercury_shift_km: float) -> str:
    """Return the headline of an experiment, with Mercury's displacement from its real position."""
    if mercury_shift_km < 0.5:
        return "Not the real sky"
    distance = f"{mercury_shift_km:,.0f}" if mercury_shift_km < 1e6 else f"{mercury_shift_km / 1e6:,.1f} million"
    return f"Not the real sky: Mercury is {distance} km out of place"


def describe_end(backwards: bool) -> str:
    """Return the message for the end of the date range."""
    return f"The dates {'begin with 1900' if backwards else 'end with 2050'}. Pick another, or turn time round."


def describe_absent(states: BodyStates, followed: int) -> str:
    """Return the message that lists absent bodies, if there are any."""
    if followed == ROGUE and not states.present[ROGUE]:
        return "There is no rogue star to follow. Send one."
    present = states.present.tolist()
    absorbed = [body["title"] for index, body in enumerate(INTEGRATED_BODIES) if not present[index]]
    return f"Swallowed: {', '.join(absorbed)}" if absorbed else ""
