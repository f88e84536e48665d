"""The solar system: real gravity, right to the date."""

from typing import Any

from sims.figures.solar_system import SolarSystem, model, universe
from sims.orbits.solar import bodies, ephemeris, integrator, trajectory

from .. import Button, Card, Exercise, Figure, Poster, Readout, theme
from ..scene import Camera, ColourMap, Follow, Globes, Labels, Lines, Look, Rings, Scene, Stars
from ..support.templates import STATIC_DIRECTORY

TEXT = r"""
## How it works

The planets do not run on rails here. The Sun, the eight planets and our Moon start from where NASA's
Jet Propulsion Laboratory puts them at noon on 1 January 2000. From then on, forwards or backwards, each simply falls
towards all the others:

$$\mathbf{a}_i = \sum_{j \ne i} G m_j \,
\frac{\mathbf{x}_j - \mathbf{x}_i}{\lVert \mathbf{x}_j - \mathbf{x}_i \rVert^3}$$

Einstein adds a little to Newton. A body at $\mathbf{r}$ from the Sun, with velocity $\mathbf{v}$, also feels

$$\Delta\mathbf{a} = \frac{GM}{c^2 r^3} \left[ \left( \frac{4GM}{r} - v^2 \right) \mathbf{r}
+ 4\,(\mathbf{r} \cdot \mathbf{v})\,\mathbf{v} \right]$$

where $M$ is the Sun's mass and $c$ the speed of light. It turns Mercury's orbit by an extra 43 arcseconds a century.

The Moon also feels the bulge of the Earth's equator. That is enough to keep every planet within a ten-thousandth of the
Earth's distance from the Sun of JPL's own ephemeris, DE421, from 1900 to 2050.
The speed changes only which dates you see, never the sky on those dates.

The major moons of Mars, Jupiter, Saturn, Uranus and Neptune ride on *mean elements*: each circles at its average
distance and pace, and feels no force. Spins and moons that would flicker at the chosen speed are shown slower.
The idealised view enlarges the bodies, most of all from afar, and compresses the distances, but keeps every direction
true. At true scale, a body too small to see is drawn as a dot.

## Things to try

- [See it at true scale](?scale=true), then click a name and fly there. Nearly all of it is nothing.
- [Watch night fall on the Earth](?follow=earth&speed=hour). The tilt, the hour and the Moon are those of the date.
- [Find Galileo's moons](?follow=jupiter&speed=day). Io goes round four times, and Europa twice, for each turn of
  Ganymede.
- [See Saturn's rings wide open to the Sun](?follow=saturn&date=2017-05-24&speed=hour), with the planet's shadow
  across them.
- [Go back to Voyager 2's launch](?date=1977-08-20&speed=year), and watch the four giants gather on one side of the
  Sun, as they do once in 175 years.
- [Make Jupiter a star](?mass_of=jupiter&mass=1000&speed=year), as heavy as the Sun. Or press *Rogue star*, and see
  which planets it steals. *Real sky* puts everything back.
- [Switch relativity off](?relativity=false&date=1900-01-01&speed=five_years), and watch Mercury drift from its real
  place.

## The pictures

The maps of the Earth are NASA's, from [Visible Earth](https://visibleearth.nasa.gov/). The Moon's is from the USGS and
Clementine, and those of Dione and Enceladus from Cassini. Mercury, Venus, Saturn, Uranus, Neptune and most other moons
are by Oleg Pluton, with Kexitt, Snowfall, FarGetaNik and Magenta Meteorite, under
[CC BY 4.0](https://creativecommons.org/licenses/by/4.0/). All are adjusted in tone; see the
[full credits](../licences/planet-maps.txt). The Sun, Mars, Jupiter, Saturn's rings, Phobos, Callisto, Triton and the
stars are generated impressions, not photographs.
"""

EXERCISES = [
    Exercise(
        "Stop the Earth",
        r"""
        The Earth is always falling towards the Sun, and misses only because it also moves sideways. Subtract its
        velocity relative to the Sun, from it and from the Moon. How long do we have? The fall is half of a very thin
        ellipse, half as long as our orbit is wide, so Kepler's third law gives the answer. Check it against the date.
        """,
        target="return bodies",
        solution="""
        # The fall takes half of a year / 2 ** 1.5, which is about 65 days.
        velocity = bodies["earth"][3:6] - bodies["sun"][3:6]
        bodies["earth"][3:6] -= velocity
        bodies["moon"][3:6] -= velocity
        return bodies
        """,
        settings={"speed": "week"},
    ),
    Exercise(
        "Slow down light",
        r"""
        Relativity turns Mercury's ellipse by $6 \pi G M / (c^2 a (1 - e^2))$ in each orbit, which is a tenth of an
        arcsecond. Make light 500 times slower. By how much should it turn now? Zoom in on the innermost orbit, and
        watch it swing round the Sun.
        """,
        target="return LIGHT_SPEED_AU_DAY",
        solution="""
        # 0.1″ × 500² is 7° in each orbit, or a full turn in 12 years.
        return LIGHT_SPEED_AU_DAY / 500
        """,
        settings={"speed": "year"},
    ),
]

MAP_DIRECTORY = STATIC_DIRECTORY / "pictures" / "planets"
ATMOSPHERE_COLOURS = {
    "venus": "#6b5a38",
    "earth": "#4a8fe6",
    "mars": "#573524",
    "uranus": "#2c5a66",
    "neptune": "#2f4c99",
    "titan": "#7a5520",
}
#: More saturated than the planets' own colours, so that the orbits are distinguishable.
ORBIT_COLOURS = {"venus": "#f2cf6b", "earth": "#45a5ff", "mars": "#ff6b42", "jupiter": "#f5a25d", "uranus": "#62e0dc"}
#: The Milky Way's north pole.
GALACTIC_POLE = (-0.868, 0.497, 0.0)


def build_look(body: dict[str, Any]) -> Look:
    name, radius_km, rings_km = body["name"], body["radius_km"], body["rings_km"]
    if body["parent"] is None:
        colour = "#ff9d3c" if name == "sun" else "#ff5a3c"
        return Look(colour=colour, map=MAP_DIRECTORY / "sun.webp", glow=6, least_px=4)
    return Look(
        colour=body["colour"],
        map=MAP_DIRECTORY / f"{name}.webp",
        night=MAP_DIRECTORY / "earth-night.webp" if name == "earth" else None,
        air=ATMOSPHERE_COLOURS.get(name),
        rings=rings_km
        and Rings(MAP_DIRECTORY / f"{name}-rings.webp", rings_km[0] / radius_km, rings_km[1] / radius_km),
        least_px=3 if body["parent"] == "sun" else 1.0,
    )


def figure() -> Figure:
    colours = [ORBIT_COLOURS.get(body["name"], body["colour"]) for body in bodies.ALL_BODIES]
    by_body = ColourMap("body", low=0, high=len(colours) - 1, palette=colours)
    stage = Scene(
        Stars(count=9000, pole=GALACTIC_POLE),
        Globes(
            "bodies",
            looks=[build_look(body) for body in bodies.ALL_BODIES],
            radius="radius",
            pole_x="pole_x",
            pole_y="pole_y",
            pole_z="pole_z",
            spin="spin_rad",
            highlight="highlight",
            far_radius="far_radius",
            far=125,
            pickable=True,
        ),
        Lines("orbits", colour_map=by_body, width="weight", opacity="fade", glow=3),
        Lines("moon_orbits", colour="#6b7898", width=0.6, opacity="fade"),
        Labels("labels", priority="priority", size=12, colour="#dbe2f0", pickable=True),
        camera=Camera(
            (-1.7, 1.08, -0.1),
            frame=(1.04, 0.66),
            zoom=(0.03, 8),
            narrow_position=(-1.15, 1.58, 0.5),
            follow=Follow("focus", ["follow", "scale"]),
        ),
        lamp=(0, 0, 0),
        background=theme.SPACE,
    )
    facts = {"day": "Day", "year": "Year", "moons": "Moons", "temperature": "Temperature", "size": "Size"}
    return Figure(
        SolarSystem,
        title="The solar system",
        summary="Visit the planets on any date from 1900 to 2050. Nothing but gravity moves them.",
        subjects=["Orbits", "Symplectic integrators", "General relativity"],
        hint="Click a planet to visit it, and the Sun to pull back. Drag to look around.",
        description="The Sun, the eight planets and their major moons in three dimensions, on their orbits against the "
        "stars. Choose a body under Follow to fly to it and read its facts.",
        stage=stage,
        headline=["date", "experiment"],
        card=Card(
            "card_title",
            [Readout(f"card_{name}", label) for name, label in facts.items()],
            note="card_note",
            close={"follow": "sun"},
        ),
        controls=["follow", "scale", "speed", "date", Button("today"), Button("rogue_star"), Button("real_sky")],
        pause_on=["date", "time"],
        text=TEXT,
        exercises=EXERCISES,
        notices=[MAP_DIRECTORY / "planet-maps.txt"],
        source=[universe, model, integrator, trajectory, ephemeris],
        poster=Poster(steps=0, settings={"date": "2027-07-01", "show_labels": False}),
    )
