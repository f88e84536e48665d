"""The 3-D stage's fitted camera, axes and colour limits."""

import itertools
import math

import numpy as np
import pytest
from scene_harness import (
    BLUE,
    GREEN,
    RED,
    STAGE_PATH,
    create_layer,
    create_sheet,
    get_primary_colour,
    yield_checked_harness,
)

from livefig import runtime
from livefig.scene import (
    Arrows,
    Axes,
    Box,
    Camera,
    ColourMap,
    FittedCamera,
    Floor,
    Lines,
    Mesh,
    Points,
    Scene,
    Solids,
    Spheres,
)

CORNERS = np.array([*itertools.product((-2, 2), repeat=3)], float)
GET_LABELS = """() => [...box.querySelectorAll("[data-axis]")].filter((label) => label.style.visibility !== "hidden")
  .map((label) => ({ ...label.dataset, text: label.textContent, ...label.getBoundingClientRect().toJSON() }))"""


@pytest.fixture(scope="module")
def harness(browser):
    yield from yield_checked_harness(browser)


@pytest.fixture(scope="module")
def run_range(harness):
    """Feeds extents to a FittedRange at 50 Hz, and returns its limits by [frame, side]."""
    [script] = runtime.bundle_scripts([STAGE_PATH.with_name("fitted-range.js")], split=False).values()
    harness.page.route("**/fitted-range.js", lambda route: route.fulfill(path=script))
    source = """async ([extents, limits]) => {
      const range = new (await import("./fitted-range.js")).FittedRange(limits);
      return extents.map((extent) => (range.include(extent, 20), range.advance(20), range.current));
    }"""
    return lambda extents, limits=None: np.array(harness.evaluate(source, [np.array(extents).tolist(), limits]))


def get_red_mask(pixels):
    return pixels[..., 0] > pixels[..., 1] + 60


def get_label_texts(harness, axis, role="number"):
    """`axis` is the stage's, where 1 is vertical."""
    return [item["text"] for item in harness.evaluate(GET_LABELS) if (item["axis"], item["role"]) == (str(axis), role)]


def resize_stage(harness, width, height):
    harness.evaluate(f"box.style.width = '{width}px', box.style.height = '{height}px', waitForIdle()")


def test_range_grows_promptly_and_shrinks_after_delay(run_range):
    high = run_range([(0, 1)] * 5 + [(0, 10)] * 50 + [(0, 1)] * 550)[:, 1]
    assert high[4] == 1 and 1 < high[5] < 4 and high[20] > 9.5
    assert (high[54:440] == 10).all() and high[-1] == 1
    assert np.abs(np.diff(high)).max() < 2


def test_range_settles_on_noisy_and_slowly_periodic_data(run_range):
    noise = np.sort(np.random.default_rng(0).normal(size=(2000, 200)))[:, [0, -1]]
    assert len(np.unique(run_range(noise)[::100], axis=0)) <= 5
    position = np.sin(np.arange(15000) * 2 * math.pi / 3000)
    limits = run_range(np.c_[position - 0.05, position + 0.05])
    assert np.ptp(limits[-6000:], axis=0).max() == 0


def test_range_keeps_given_limit(run_range):
    limits = run_range([(-9, -5), (-9, 3e-9)], [0, None])
    assert limits.tolist() == [[0, 1], [0, pytest.approx(3e-9, abs=1e-20)]]


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1e25, 0), (1, 1e9)])
def test_fit_is_independent_of_scale_and_offset(harness, scale, offset):
    def render(scale, offset):
        frame = create_sheet()
        frame["sheet"] = {name: [offset + 8 * scale * v for v in values] for name, values in frame["sheet"].items()}
        marks = (
            Mesh("sheet", faces="faces", colour=BLUE),
            Spheres("sheet", radius=scale, colour=RED),
            Lines("sheet", rod=True, width=scale / 2, colour=GREEN),
            Arrows("sheet", dx=0, dy=0, dz=3 * scale, width=scale / 4),
            Solids("sheet", parts=[Box((1, 0.2, 1), at=(0, 1, 0))], scale=scale),
        )
        return harness.render(*marks, frame=frame, camera=(), axes=False)

    expected = render(1, 0)
    assert get_red_mask(expected).sum() > 300
    assert np.abs(render(scale, offset) - expected).mean() < 0.1


@pytest.mark.parametrize("has_axes", [False, True])
def test_fit_ignores_missing_values_on_any_stage_shape(harness, has_axes):
    points = [*(30 * CORNERS + 500).tolist(), (math.nan, 0, 0), (None, 0, 0), (1e6, math.inf, 0)]
    harness.render(Points("dots", size=6, colour=RED), frame={"dots": create_layer(*points)}, camera=(), axes=has_axes)
    for size in [(300, 640), (900, 260)]:
        resize_stage(harness, *size)
        mask = get_red_mask(harness.get_pixels())
        assert mask.sum() == pytest.approx(8 * math.pi * 3**2, rel=0.3)
        assert np.ptp(np.argwhere(mask), axis=0).max() > 0.6 * min(size)


def test_unit_scale_scene_keeps_default_view(harness):
    marks, frame = (Floor(), Spheres("ball", radius=0.1, colour=RED)), {"ball": create_layer((0.3, 0.8, 0))}
    expected = harness.render(*marks, frame=frame, camera=Camera())
    assert np.abs(harness.render(*marks, frame=frame, camera=()) - expected).max() <= 2
    harness.evaluate("(frame) => draw(frame).then(waitForIdle)", {"ball": create_layer((0.3, 4, 0))})
    assert get_red_mask(harness.get_pixels()).any()


@pytest.mark.parametrize("scale", [1, 1000])
def test_single_object_does_not_fill_stage(harness, scale):
    frame = {"ball": create_layer((0.5 * scale, 0, 0))}
    mask = get_red_mask(harness.render(Spheres("ball", radius=0.1 * scale, colour=RED), frame=frame, camera=()))
    assert 0 < mask.any(axis=0).sum() < 30


def test_refit_keeps_orbit_and_zoom(harness):
    def draw_scaled(scale):
        harness.evaluate("(dots) => draw({dots}).then(waitForIdle)", create_layer(*(scale * CORNERS).tolist()))
        return harness.get_pixels()

    marks = [Points("dots", size=8, colour=RED)]
    initial = harness.render(*marks, frame={"dots": create_layer(*CORNERS.tolist())}, camera=(), axes=False)
    harness.evaluate("stage.drag(20, 10, false), stage.zoom(0.7)")
    expected = draw_scaled(1)
    assert np.abs(expected - initial).mean() > 1
    assert np.abs(draw_scaled(10) - expected).mean() < 0.1
    harness.evaluate("stage.applySettings({scale: 1})")
    draw_scaled(1)
    harness.page.wait_for_function("Math.hypot(...stage.locatePointer(0, 0, 1).eye) < 25")
    assert np.abs(draw_scaled(1) - expected).mean() < 0.1


def test_z_up_pointer_is_in_data_coordinates(harness):
    target = np.array([10.0, 200.0, 3.0])
    frame = {"ends": create_layer((0, 0, 0), (40, 900, 4)), "dot": create_layer(target.tolist())}
    marks = Axes(box=(1, 1, 1)), Points("ends"), Points("dot", size=8, colour=RED, pickable=True)
    pixels = harness.render(*marks, frame=frame, camera=FittedCamera((0, -1, 0)), up="z")
    y, x = np.argwhere(get_red_mask(pixels)).mean(axis=0) + 0.5
    assert x < 100 and y < 90
    location = harness.evaluate(f"stage.locatePointer({x}, {y}, 2)")
    eye, point = np.array(location["eye"]), np.array([location[axis] for axis in "xyz"])
    hit = eye + (point - eye) * (target[1] - eye[1]) / (point[1] - eye[1])
    assert hit == pytest.approx(target, rel=0.02) and location["layer"] == "dot"


def test_z_up_rotates_solids_arrows_and_camera(harness):
    half = 0.5**0.5
    marks = (
        # A quarter turn about y takes x to -z.
        Solids("origin", parts=[Box((0.4, 0.1, 0.1), at=(0.5, 0, 0))], qw=half, qy=half, colour=RED),
        Arrows("origin", dx=0.9, dy=0, dz=0, width=0.06, colour=GREEN),
    )
    pixels = harness.render(*marks, frame={"origin": create_layer((0, 0, 0))}, camera=Camera((0, -4, 0)), up="z")
    assert [get_primary_colour(pixels[y, x]) for y, x in [(165, 100), (100, 140), (40, 100)]] == [RED, GREEN, None]


def test_axes_have_round_numbers_that_never_overlap(harness):
    frame = {"ends": create_layer((-3, 0, 0), (3, 1000, 4e-9))}
    axes = Axes(box=(1, 1, 1), x_label="<b>Position", y_label="Temperature (K)", z_label="Energy")
    harness.render(Points("ends"), axes, frame=frame, camera=(), up="z")
    resize_stage(harness, 320, 305)
    assert [get_label_texts(harness, axis, "title") for axis in (2, 1)] == [["<b>Position"], ["Energy (×10−9)"]]
    assert get_label_texts(harness, 2) == ["−2", "0", "2"]
    assert get_label_texts(harness, 1) == ["0", "1", "2", "3", "4"]
    harness.page.emulate_media(reduced_motion="reduce")
    harness.evaluate("stage.resetView()")
    stage_box = harness.page.locator("#box").bounding_box()
    for _ in range(12):
        harness.evaluate("stage.drag(47, -5, false), stage.waitForPaint()")
        labels = harness.evaluate(GET_LABELS)
        assert len(labels) >= 8
        for a, b in itertools.combinations(labels, 2):
            assert (
                max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"]) > 0
            )
        assert all(-1 <= item["left"] - stage_box["x"] <= 321 - item["width"] for item in labels)
    harness.page.emulate_media(reduced_motion="no-preference")


def test_formulas_in_titles_are_typeset(harness):
    marks = Points("ends", colour_map=ColourMap("x", label=r"$\omega$")), Axes(y_label=r"Angle $\theta_1$")
    harness.render(*marks, frame={"ends": create_layer(*CORNERS.tolist())}, camera=())
    assert get_label_texts(harness, 1, "title") == ["Angle "]
    formulas = harness.page.locator("#box svg:visible").all()
    assert [formula.get_attribute("aria-label") for formula in formulas] == [r"\theta_1", r"\omega"]


def test_surface_with_axes_interpolates_through_palette(harness):
    mesh = Mesh("sheet", faces="faces", colour_map=ColourMap("x", palette=(RED, GREEN, BLUE)))
    pixels = harness.render(mesh, Axes(), frame=create_sheet())
    assert [get_primary_colour(pixels[100, x]) for x in (55, 100, 145)] == [RED, GREEN, BLUE]


def test_marks_are_clipped_at_given_limits(harness):
    marks = Axes(x=(-1, 1), y=(0, 1), z=(-1, 1)), Mesh("sheet", faces="faces", colour=RED), Points("sheet", colour=RED)
    rows, columns = np.nonzero(get_red_mask(harness.render(*marks, frame=create_sheet())))
    assert (rows.min(), rows.max(), columns.min()) == pytest.approx((48, 99, 48), abs=1)


@pytest.mark.parametrize(
    ("options", "values", "ends"),
    [({}, [-2, 3, 8], ["−2", "8"]), ({"low": 0}, [-5, 4, 8], ["0", "8"]), ({"log": True}, [1, 10, 100], ["1", "100"])],
)
def test_colour_map_fits_missing_limits(harness, options, values, ends):
    colour_map = ColourMap("heat", palette=("red", "lime", "blue"), label="Heat", **options)
    dots = create_layer(*[(x, 0, 0) for x in (-0.4, 0, 0.4, 0.8)], heat=[*values, math.nan])
    pixels = harness.render(Points("dots", size=12, colour_map=colour_map), frame={"dots": dots})
    assert pixels[100, 60:141:40].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert harness.page.inner_text("[data-legend]").split() == ["Heat", *ends]


def test_fitted_scene_stops_rendering(harness):
    harness.evaluate("(spec) => mount(spec)", Scene(Lines("line", colour_map=ColourMap("x"))).to_spec())
    for scale in (0, 1, 3):
        harness.evaluate("(line) => draw({line})", create_layer(*(scale * CORNERS).tolist()))
    render_count = harness.evaluate("waitForIdle().then(() => calls.clear)")
    assert harness.evaluate("sleep(800).then(() => calls.clear)") == render_count
