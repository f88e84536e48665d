"""The 3-D stage in isolation: synthetic frames in, pixels out."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageColor
from scene_harness import (
    BLUE,
    GREEN,
    RED,
    STAGE_PATH,
    create_layer,
    create_sheet,
    get_coverage_mask,
    get_primary_colour,
    open_harness,
    yield_checked_harness,
)

from livefig import theme
from livefig.scene import (
    Arrows,
    Box,
    Camera,
    ColourMap,
    Ellipsoid,
    Floor,
    Follow,
    Globes,
    Labels,
    Lines,
    Look,
    Mesh,
    Points,
    Rod,
    Scene,
    Solids,
    Spheres,
    Weave,
)


@pytest.fixture(scope="module")
def harness(browser):
    yield from yield_checked_harness(browser)


def test_background_matches_theme_surface(harness):
    assert (harness.render(Points("none"), frame={}) == ImageColor.getrgb(theme.SURFACE)).all()
    harness.evaluate("(dark) => stage.setTheme((colour) => dark[colour] ?? colour)", theme.DARK)
    assert (harness.get_pixels() == ImageColor.getrgb(theme.DARK[theme.SURFACE])).all()


def test_properties_are_constants_or_columns(harness):
    balls = create_layer((-0.5, 0, 0), (0.5, 0, 0), size=[0.1, 0.3], dye=[RED, GREEN])
    pixels = harness.render(Spheres("balls", y=0.25, radius="size", colour="dye"), frame={"balls": balls})
    assert [get_primary_colour(pixels[75, 50]), get_primary_colour(pixels[75, 150])] == [RED, GREEN]
    assert get_coverage_mask(pixels)[:, :100].sum() == pytest.approx(math.pi * 10**2, rel=0.06)
    assert get_coverage_mask(pixels)[:, 100:].sum() == pytest.approx(math.pi * 30**2, rel=0.06)


def test_colours_are_names_unless_a_column_has_that_name(harness):
    dots = create_layer((-0.5, 0, 0), (0, 0, 0), (0.5, 0, 0), red=["Lime", "#00f", "rgba(255, 165, 0, 0.5)"])
    marks = Points("dots", size=12, colour="red"), Points("dots", y=0.5, size=12, colour="tomato")
    pixels = harness.render(*marks, frame={"dots": dots}, background="navy")
    assert pixels[100, 50:151:50].tolist() == [[0, 255, 0], [0, 0, 255], [255, 165, 0]]
    assert pixels[[50, 5], 100].tolist() == [[255, 99, 71], [0, 0, 128]]


@pytest.mark.parametrize(("background", "expected"), [(theme.SURFACE, theme.DARK[theme.INK]), ("white", "#000000")])
def test_black_follows_theme_only_if_background_does(harness, background, expected):
    frame = {"dots": create_layer((0, 0, 0))}
    harness.render(Points("dots", size=12, colour="black"), frame=frame, background=background)
    harness.evaluate("(dark) => stage.setTheme((colour) => dark[colour] ?? colour)", theme.DARK)
    assert tuple(harness.get_pixels()[100, 100]) == ImageColor.getrgb(expected)


@pytest.mark.parametrize(
    ("colour", "message"), [("dye", 'holds "gren", which is not'), ("x", "use a ColourMap"), ("oragne", '"orange"?')]
)
def test_invalid_colour_is_reported(harness, colour, message):
    harness.render(Points("dots", colour=colour), frame={"dots": create_layer((0.5, 0, 0), dye=["gren"])})
    assert message in harness.evaluate("Promise.race([failure.promise, 'no failure']).then(String)")


def test_solid_is_transformed_per_row(harness):
    parts = [Rod((0.4, 0, 0), 0.04), Ellipsoid((0.08, 0.08, 0.08), at=(0.4, 0, 0), colour=RED)]
    rows = create_layer((-0.5, 0, 0), (0.5, 0, 0), w=[1, 0.5**0.5], k=[0, 0.5**0.5], size=[1, 2], dye=[GREEN, BLUE])
    pixels = harness.render(
        Solids("rows", parts=parts, qw="w", qz="k", scale="size", colour="dye"), frame={"rows": rows}
    )
    assert [get_primary_colour(pixels[100, 65]), get_primary_colour(pixels[100, 90])] == [GREEN, RED]
    assert [
        get_primary_colour(pixels[70, 150]),
        get_primary_colour(pixels[20, 150]),
        get_primary_colour(pixels[100, 190]),
    ] == [BLUE, RED, None]


def test_solid_casts_shadow(harness):
    overhead_camera = Camera((0, 3, 3), (0, 0, 0), frame=(2, 2))
    lit, shaded = (
        harness.render(
            Floor(), Solids("box", parts=[Box((0.4, 0.1, 0.4))], shadow=has_shadow), frame=frame, camera=overhead_camera
        )
        for frame in [{"box": create_layer((0, 0.6, 0))}]
        for has_shadow in (False, True)
    )
    assert (lit - shaded)[95:110, 95:115].min() > 5


def test_arrow_reaches_tip_and_zero_length_is_hidden(harness):
    rows = create_layer((-0.5, 0, 0), (0, 0.6, 0), dx=[0.5, 0], dy=[0, 0], dz=[0, 0])
    mask = get_coverage_mask(harness.render(Arrows("rows", scale=2, width=0.06, colour=RED), frame={"rows": rows}))
    columns = np.nonzero(mask.any(axis=0))[0]
    assert (columns[0], columns[-1]) == pytest.approx((50, 149), abs=2)
    assert mask[:, 80].sum() == pytest.approx(6, abs=1) and mask[:, 131].sum() > 12
    assert not mask[:80].any()


def test_sphere_intersects_mesh_in_circle(harness):
    marks = Mesh("sheet", faces="faces", colour=BLUE), Spheres("ball", radius=0.5, colour=RED)
    pixels = harness.render(*marks, frame=create_sheet() | {"ball": create_layer((0, 0, -0.4))})
    assert (pixels[..., 0] > pixels[..., 2] + 60).sum() == pytest.approx(math.pi * 30**2, rel=0.06)


@pytest.mark.parametrize("ratio", [1, 1.5, 3])
def test_line_and_point_size_is_independent_of_pixel_ratio(browser, ratio):
    harness = open_harness(browser, device_scale_factor=ratio)
    line = create_layer((-0.9, 0, 0), (-0.3, 0, 0), (math.nan, 0, 0), (0.3, 0, 0), (0.9, 0, 0))
    frame = {"line": line, "dot": create_layer((0, 0.5, 0))}
    mask = get_coverage_mask(
        harness.render(Lines("line", width=8, colour=RED), Points("dot", size=20, colour=RED), frame=frame)
    )
    assert [mask[80:, x].sum() for x in (40, 100, 160)] == [8, 0, 8]
    assert mask[:80].sum() == pytest.approx(math.pi * 10**2, rel=0.06)
    assert harness.evaluate("stage.renderToCanvas().width") >= 200 * ratio
    harness.page.close()


def test_line_is_clipped_at_near_plane(harness):
    mask = get_coverage_mask(
        harness.render(Lines("line", width=4, colour=RED), frame={"line": create_layer((0.2, 0, 0), (0.2, 0, 9))})
    )
    assert mask[100, 120:].all()
    assert not mask[:, :115].any()


def test_mesh_has_front_texture_and_back_colour(harness):
    stripes = Weave([(RED, 1), (BLUE, 1)], [("#000000", 1)], repeats=1)
    mesh = Mesh("sheet", faces="faces", texture=stripes, u="flat.u", v="flat.v", back=GREEN)
    front = harness.render(mesh, frame=create_sheet())
    assert [get_primary_colour(front[90:110, x].mean(axis=0)) for x in (75, 125)] == [RED, BLUE]
    assert get_primary_colour(harness.render(mesh, frame=create_sheet(), camera=Camera((0, 0, -4)))[100, 75]) == GREEN


def test_decimation_preserves_boundaries(harness):
    frame = create_sheet(201, includes_cell=lambda x, y: not (-0.3001 < x < 0.2999 and -0.0001 < y < 0.0199))
    mask = get_coverage_mask(harness.render(Mesh("sheet", faces="faces", colour=RED), frame=frame))
    expected = np.zeros_like(mask)
    expected[50:150, 50:150] = True
    expected[98:100, 70:130] = False
    assert (mask == expected).all()


def test_texture_loads_when_live_and_missing_file_is_reported(harness):
    assert (
        get_primary_colour(
            harness.render(Mesh("sheet", faces="faces", colour=RED, texture=Path("green.png")), frame=create_sheet())[
                99, 99
            ]
        )
        == RED
    )
    with harness.page.expect_response("**/green.png"):
        harness.evaluate("live.resolve()")
    harness.evaluate("waitForIdle()")
    assert get_primary_colour(harness.get_pixels()[99, 99]) == GREEN
    harness.render(Mesh("sheet", faces="faces", texture=Path("lost.png")), frame=create_sheet())
    assert "lost.png" in harness.evaluate("live.resolve(), failure.promise.then(String)")


@pytest.mark.parametrize(("log", "midpoint"), [(False, 50.5), (True, 10)])
def test_settings_show_marks_and_colour_maps(harness, log, midpoint):
    scale = ColourMap("heat", 1, 100, palette=(RED, GREEN, BLUE), log=log, label="<b>Heat", when={"hot": [True]})
    dots = Points("dots", size=12, colour="#000000", colour_map=scale, when={"view": ["dots"]})
    frame = {"dots": create_layer(*[(x, 0, 0) for x in (-0.8, -0.4, 0, 0.4)], heat=[math.nan, -5, midpoint, 1e9])}
    assert not get_coverage_mask(harness.render(dots, frame=frame)).any()
    legend = harness.page.locator("[data-legend]")
    harness.evaluate("stage.applySettings({view: 'dots', hot: true})")
    assert harness.get_pixels()[100, 20:141:40].tolist() == [[255, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert legend.inner_text().split() == ["<b>Heat", "1", "100"]
    harness.evaluate("stage.applySettings({view: 'dots', hot: false})")
    assert not harness.get_pixels()[100, 20:141:40].any()
    assert legend.count() == 0


def test_shadow_follows_sphere_and_fades_with_height(harness):
    def render_shadow(x, height):
        marks = Floor(colour=theme.SURFACE), Spheres("ball", radius=0.15, colour="#ff0000")
        overhead_camera = Camera((0, 6, 1e-3), frame=(3, 3))
        red, green, _ = harness.render(
            *marks, frame={"ball": create_layer((x, height, 0))}, camera=overhead_camera
        ).transpose(2, 0, 1)
        return np.where(red - green < 6, ImageColor.getrgb(theme.SURFACE)[1] - green, 0)

    low, high = render_shadow(-0.6, 0.15), render_shadow(0.6, 1.2)
    assert low[:, :100].max() > 2 * high[:, 100:].max() > 8
    assert low[:, 110:].max() <= 1
    assert high[:, :90].max() <= 1


@pytest.mark.parametrize(("width", "height"), [(320, 640), (900, 200)])
def test_camera_frame_fits_any_aspect_ratio(harness, width, height):
    harness.render(Mesh("sheet", faces="faces", colour=RED), frame=create_sheet())
    harness.evaluate(f"box.style.width = '{width}px', box.style.height = '{height}px', waitForIdle()")
    mask = get_coverage_mask(harness.get_pixels())
    assert mask.any(axis=0).sum() == mask.any(axis=1).sum() == min(width, height) / 2


def test_locate_pointer_inverts_projection(harness):
    ball = np.array([0.3, 0.2, -0.1])
    start = harness.render(
        Spheres("ball", colour=RED, pickable=True), frame={"ball": create_layer((9, 9, 0), ball.tolist())}
    )
    location = harness.evaluate("stage.locatePointer(150, 50, 10)")
    assert [location[name] for name in ("x", "y", "z", "reach")] == pytest.approx([0.5, 0.5, 0, 0.1])
    harness.evaluate("stage.drag(50, 0, false), stage.zoom(2, 0, 0), waitForIdle()")
    assert harness.evaluate("stage.locatePointer(0, 0, 1).eye") == pytest.approx(
        [-math.sqrt(2), 0, math.sqrt(2)], abs=0.01
    )
    harness.evaluate("stage.drag(-15, 20, false), stage.drag(-20, 10, true), waitForIdle()")
    y, x = np.argwhere(get_coverage_mask(harness.get_pixels())).mean(axis=0) + 0.5
    location = harness.evaluate(f"stage.locatePointer({x}, {y}, 5)")
    ray = np.array([location[axis] for axis in "xyz"]) - location["eye"]
    assert np.linalg.norm(np.cross(ray / np.linalg.norm(ray), ball - location["eye"])) < 0.003
    assert (location["layer"], location["row"]) == ("ball", 1)
    assert "row" not in harness.evaluate(f"stage.locatePointer({x + 30}, {y}, 5)")
    harness.evaluate("stage.resetView()")
    assert (harness.get_pixels() == start).all()


def test_renders_only_on_change(harness):
    frame = {"dots": create_layer((0, 0, 0))}
    harness.render(Points("dots"), frame=frame)
    before = harness.evaluate("waitForIdle().then(() => calls.clear)")
    harness.evaluate("(frame) => draw(frame, {chart: {x: [1]}}).then(waitForIdle)", frame)
    assert harness.evaluate("calls.clear") == before
    harness.evaluate("(frame) => draw(frame)", frame)
    assert harness.evaluate("calls.clear") > before


def test_shaders_compile_before_first_frame(harness):
    marks = Floor(), Mesh("sheet", faces="faces"), Spheres("sheet"), Points("sheet"), Lines("sheet")
    before = harness.evaluate("(spec) => mount(spec).then(() => calls.linkProgram)", Scene(*marks).to_spec())
    harness.evaluate("(frame) => draw(frame)", create_sheet())
    assert harness.evaluate("calls.linkProgram") == before


def test_reallocated_buffers_are_freed(harness):
    harness.render(Lines("line", colour=RED), Spheres("line"), frame={"line": create_layer((0, 0, 0), (0.1, 0, 0))})
    buffer_count = harness.evaluate("calls.createBuffer - calls.deleteBuffer")
    for rows in (10, 100, 1000):
        harness.evaluate("(line) => draw({line})", create_layer(*[(k / rows, 0.5, 0) for k in range(rows)]))
    assert harness.evaluate("calls.createBuffer - calls.deleteBuffer") == buffer_count
    assert get_coverage_mask(harness.get_pixels())[50, 100:198].all()


def test_lost_context_is_restored(harness):
    mesh = Mesh("sheet", faces="faces", texture=Weave([(RED, 1), (BLUE, 1)]), u="flat.u", v="flat.v")
    before = harness.render(Floor(y=-0.6), mesh, frame=create_sheet())
    was_redrawn = harness.evaluate("""async () => {
      await waitForIdle();
      const canvas = box.querySelector("canvas"), loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const once = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
      const drawn = calls.clear;
      await (loss.loseContext(), once("webglcontextlost"));
      await (loss.restoreContext(), once("webglcontextrestored"));
      await stage.waitForPaint();
      return calls.clear > drawn;
    }""")
    assert was_redrawn
    assert (harness.get_pixels() == before).all()


def test_missing_webgl_is_reported(browser):
    harness = open_harness(browser)
    harness.evaluate("void (HTMLCanvasElement.prototype.getContext = () => null)")
    assert "WebGL 2, which this browser lacks" in harness.evaluate(
        "(spec) => mount(spec).catch(String)", Scene().to_spec()
    )
    harness.page.close()


@pytest.mark.parametrize(
    ("frame_ms", "min_ratio", "max_ratio"),
    [("16.7", 2, 2), ("33.3", 2, 2), ("Math.max(16.7, 20 * ratio ** 2)", 0.8, 1.15), ("200 * ratio", 0.7, 0.8)],
    ids=["fast", "30 Hz display", "fill-rate bound", "slow at any ratio"],
)
def test_resolution_drops_only_when_fill_rate_bound(browser, frame_ms, min_ratio, max_ratio):
    page = browser.new_page(device_scale_factor=2)
    ratios = page.evaluate(
        f"""async (source) => {{
          const {{ AdaptiveResolution }} = await import(`data:text/javascript,${{encodeURIComponent(source)}}`);
          const resolution = Object.assign(new AdaptiveResolution(), {{ area: 1200 * 700 }});
          return Array.from({{ length: 3000 }}, () => {{
            const {{ ratio }} = resolution;
            resolution.recordFrameTime({frame_ms});
            return ratio;
          }});
        }}""",
        STAGE_PATH.with_name("resolution.js").read_text("utf-8"),
    )
    page.close()
    assert min_ratio <= np.median(ratios) <= max_ratio
    assert np.count_nonzero(np.diff(ratios)) < 16


def create_globes(*looks, **options):
    return Globes("balls", looks=looks or [Look(colour=RED)], radius="radius", **options)


def test_lamp_lights_facing_hemisphere(harness):
    frame = {"balls": create_layer((0, 0, 0), radius=[0.5])}
    for side in (1, -1):
        row = harness.render(create_globes(), frame=frame, lamp=(9 * side, 0, 0))[100, :, 0]
        assert row[100 + 35 * side] > 220 and row[100 - 35 * side] < 60


def test_atmosphere_leaves_night_side_dark(harness):
    frame = {"balls": create_layer((0, 0, 0), radius=[0.5])}
    pixels = harness.render(
        create_globes(Look(colour=RED, air=BLUE)), frame=frame, lamp=(9, 0, 0), background="#000000"
    )
    assert pixels[:, :75].max() < 60 and pixels[100, 150, 2] > 80


def test_globe_map_loads_when_live_and_spins_anticlockwise(harness):
    def render_colour(spin, x, y=100):
        harness.evaluate("(frame) => draw(frame)", {"balls": create_layer((0, 0, 0), radius=[0.5], spin=[spin])})
        return get_primary_colour(harness.get_pixels()[y, x])

    mark = create_globes(Look(colour=RED, map=Path("west-green.png")), spin="spin")
    harness.render(mark, frame={}, lamp=(0, 0, 9))
    assert render_colour(0, 100) == RED
    with harness.page.expect_response("**/west-green.png"):
        harness.evaluate("live.resolve()")
    harness.evaluate("waitForIdle()")
    # Longitude 0 starts along +x, so the camera on +z sees 90° west, and a quarter turn back brings 0 to face it.
    assert render_colour(0, 100) == GREEN
    assert [render_colour(-math.pi / 2, x) for x in (75, 125)] == [GREEN, BLUE]


def test_globe_keeps_minimum_size_unless_overlapping_larger(harness):
    balls = create_layer((0, 0, 0), (0.02, 0, 0), (0.5, 0, 0), (-0.5, 0, 0), radius=[2e-6, 1e-6, 1e-6, 0])
    pixels = harness.render(create_globes(Look(colour=RED, least_px=6), pickable=True), frame={"balls": balls})
    assert get_coverage_mask(pixels).sum() == pytest.approx(2 * math.pi * 6**2, rel=0.15)
    assert [harness.evaluate("(x) => stage.locatePointer(x, 100, 3).row", x) for x in (104, 150, 50)] == [0, 2, None]


def test_labels_are_placed_by_priority_and_pickable(harness):
    names = create_layer(
        *[(0, 0, 0)] * 3,
        (0, 0, 9),
        text=["too long to go beside it", "<b>first</b>", "second", "behind"],
        rank=[1, 3, 2, 4],
    )
    marks = create_globes(), Labels("names", priority="rank", pickable=True)
    harness.render(*marks, frame={"names": names, "balls": create_layer((0, 0, 0), radius=[0.3])})
    assert harness.page.inner_text("#box").split() == ["<b>first</b>", "second"]
    assert [harness.evaluate("(y) => stage.locatePointer(110, y, 2).row", y) for y in (142, 58, 100)] == [1, 2, None]


FOLLOW_CAMERA = Camera((0, 0, 2), frame=(1, 1), follow=Follow("focus", ["subject"]))


def create_follow_frame(x, width):
    """A globe and a dot that fill the same parts of the view at any width."""
    return {
        "focus": create_layer((x, x, x), frame=[width]),
        "balls": create_layer((x - width / 4, x, x), radius=[width / 8]),
        "dots": create_layer((x + width / 4, x, x)),
    }


def test_follow_camera_is_scale_invariant(harness):
    marks = create_globes(), Points("dots", size=12, colour=BLUE)
    expected = harness.render(*marks, frame=create_follow_frame(0, 1), camera=FOLLOW_CAMERA)
    assert [get_primary_colour(expected[100, 50]), get_primary_colour(expected[100, 150])] == [RED, BLUE]
    assert (
        np.abs(harness.render(*marks, frame=create_follow_frame(30.1, 3e-8), camera=FOLLOW_CAMERA) - expected).max()
        <= 2
    )
    assert harness.evaluate("stage.locatePointer(150, 100, 1).x") - 30.1 == pytest.approx(3e-8 / 4, rel=1e-4)


def test_follow_camera_transitions_to_new_target_and_resets_zoom(harness):
    expected = harness.render(create_globes(), frame=create_follow_frame(0, 1), camera=FOLLOW_CAMERA)
    harness.evaluate("stage.zoom(2), stage.waitForPaint()")
    harness.evaluate("(frame) => (stage.applySettings({subject: 1}), draw(frame))", create_follow_frame(3, 0.01))
    assert harness.evaluate("stage.locatePointer(100, 100, 1).x") < 1.5
    harness.evaluate("waitForIdle()")
    assert np.abs(harness.get_pixels() - expected).max() <= 2
