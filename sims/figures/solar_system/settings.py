"""The solar system figure's settings."""

import param

from sims.orbits.solar import time_scale
from sims.orbits.solar.bodies import ALL_BODIES, INTEGRATED_BODIES
from sims.orbits.solar.time_scale import DAY_S
from sims.setting_group import SettingGroup
from sims.settings import Logarithmic, Notation

#: {option: (label, simulated seconds per wall-clock second)}. That number is also the ticks per step.
SPEEDS = {
    "real_time": ("Real time", 1),
    "minute": ("1 minute a second", 60),
    "hour": ("1 hour a second", 3600),
    "day": ("1 day a second", DAY_S),
    "week": ("1 week a second", 7 * DAY_S),
    "month": ("1 month a second", 30 * DAY_S),
    "year": ("1 year a second", 31_557_600),
    "five_years": ("5 years a second", 5 * 31_557_600),
}


class SolarSystemSettings(SettingGroup):
    date = param.CalendarDate(
        None,
        bounds=(time_scale.FIRST_DATE, time_scale.LAST_DATE),
        doc="The day on show. It runs with the figure. With none given, the figure opens on today.",
    )
    time = Notation("12:00:00", label="Time (UTC)", doc="The time of day on show, such as 20:17.")
    speed: param.Selector[str] = param.Selector(
        objects={label: name for name, (label, _) in SPEEDS.items()},
        default="month",
        doc="How fast the date runs. Spins and moons that would flicker are shown slower.",
    )
    backwards = param.Boolean(False, doc="Run the date backwards.")
    scale: param.Selector[str] = param.Selector(
        objects={"Idealised": "ideal", "True": "true"},
        doc="Idealised enlarges the bodies and compresses their distances. Directions from the Sun stay true.",
    )
    follow: param.Selector[str] = param.Selector(
        objects={body["title"]: body["name"] for body in ALL_BODIES},
        doc="The body that the camera follows. The Sun shows them all.",
    )
    relativity = param.Boolean(True, doc="The Sun's relativistic term, which turns Mercury's orbit by 43″ a century.")
    mass_of: param.Selector[str] = param.Selector(
        objects={body["title"]: body["name"] for body in INTEGRATED_BODIES},
        default="jupiter",
        label="Change the mass of",
        doc="The body whose mass the slider changes.",
    )
    mass = Logarithmic(1.0, bounds=(0.1, 1000.0), label="Mass (× real)", doc="Its mass, from the date on show.")
    show_orbits = param.Boolean(True, label="Orbits", doc="Draw the ellipse that each body is on at present.")
    show_labels = param.Boolean(True, label="Labels", doc="Name the bodies.")

    work_settings = {"date", "time", "relativity", "mass_of", "mass"}

    @property
    def ticks_per_step(self) -> int:
        return SPEEDS[self.speed][1]
