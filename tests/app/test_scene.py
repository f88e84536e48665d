"""The JSON description of a scene, and its validation."""

import json
import math
from pathlib import Path

import pytest

from livefig import theme
from livefig.scene import Axes, Camera, ColourMap, FittedCamera, Floor, Mesh, Points, Scene, Solids, Spheres, Weave
from livefig.support.errors import BuildError


def test_scene_lists_layers_and_files():
    mesh = Mesh("sheet", faces="faces", u="flat.u", texture=Path("maps/earth.jpg"), colour_map=ColourMap("a.b", 0, 1))
    scene = Scene(Floor(), mesh, Spheres("balls", radius="sizes.radius"))
    assert scene.layers == {"sheet", "faces", "flat", "a", "balls", "sizes"}
    assert scene.files == [Path("maps/earth.jpg")]
    assert json.loads(json.dumps(scene.to_spec()))["marks"][1]["texture"] == "earth.jpg"


@pytest.mark.parametrize(
    ("colour", "expected"),
    [
        ("grey", "grey"),
        ("#f80", "#f80"),
        ((255, 0, 16), "#ff0010"),
        ("rgb(0 127.6 0)", "#008000"),
        ("hsl(240, 100%, 50%)", "#0000ff"),
    ],
)
def test_colour_forms_are_accepted(colour, expected):
    marks = Floor(colour=colour), Points("dots", colour=colour, colour_map=ColourMap("x", palette=[colour, "red"]))
    floor, points = Scene(*marks).to_spec()["marks"]
    assert {floor["colour"].lower(), points["colour"].lower(), points["colour_map"]["palette"][0].lower()} == {expected}
    assert Scene(*marks).layers == {"dots"}


def test_themed_colour_keeps_its_dark_value():
    spec = Scene(Floor(colour=theme.pair("#112233", "#445566"))).to_spec()
    assert theme.collect_dark_colours(spec)["#112233"] == "#445566"


@pytest.mark.parametrize(
    ("scene", "has_axes"),
    [
        (Scene(Points("dots")), True),
        (Scene(Points("dots"), camera=FittedCamera((1, 1, 1))), True),
        (Scene(Points("dots"), axes=False), False),
        (Scene(Points("dots"), camera=Camera()), False),
        (Scene(Points("dots"), Floor()), False),
        (Scene(Points("dots"), Floor(), axes=True), True),
    ],
)
def test_axes_are_default_without_camera_or_scenery(scene, has_axes):
    assert bool(scene.axes) == has_axes


@pytest.mark.parametrize(
    ("create_invalid", "message"),
    [
        (lambda: Floor(colour="oragne"), 'Did you mean "orange"'),
        (lambda: Points("dots", colour="#f0"), "#rrggbb"),
        (lambda: Points("dots", colour=(1.0, 0.5, 0.0)), "from 0 to 255"),
        (lambda: Points("dots", colour="#ff000080"), "opacity"),
        (lambda: ColourMap("heat", palette="magma"), "Magma256"),
        (lambda: Axes(z=(1, 0)), "z axis needs limits with low < high"),
        (lambda: Axes(x=(0, math.inf)), "finite"),
        (lambda: Axes(box=True), "three sides"),
        (lambda: Scene(Axes(), Axes()), "one Axes"),
        (lambda: Scene(axes=Axes()), "among the marks"),
        (lambda: Scene(Axes(box=(1, 1, 1)), camera=Camera()), "FittedCamera"),
        (lambda: Scene(up="x"), '"y" or "z"'),
        (lambda: FittedCamera((0, 0, 0)), "not all zero"),
        (lambda: ColourMap("heat", 1, 1), "low < high"),
        (lambda: ColourMap("heat", 0, 1, log=True), "above zero"),
        (lambda: Solids("box", parts=[]), "need parts"),
        (lambda: Weave([]), "at least one band"),
        (lambda: Camera((0, 0, 0)), "away from its target"),
        (lambda: Scene(Floor(), light=(1, 0, 0)), "light above"),
    ],
)
def test_invalid_description_is_named(create_invalid, message):
    with pytest.raises(BuildError, match=message):
        create_invalid()
