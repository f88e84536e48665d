"""The 2-D stage's cached layers and its hairline rasteriser, against Bokeh's and the canvas's own painting."""

import pytest

FIND_VIEW = """Bokeh.index.roots.find((view) => view.el.closest("[data-stage]"))"""
#: Repaints for a change of the first renderer until the others are cached, and returns the count of bitmaps copied.
FILL_CACHE = f"""() => {{
  const view = {FIND_VIEW}, {{ ctx }} = view.canvas_view.primary;
  let bitmapCount = 0;
  ctx.drawImage = (image, ...position) => {{
    bitmapCount += image.className === "bk-layer";
    CanvasRenderingContext2D.prototype.drawImage.call(ctx, image, ...position);
  }};
  for (let paintIndex = 0; paintIndex < 12; paintIndex++) {{
    bitmapCount = 0;
    view.invalidate_painters(view.computed_renderer_views[0]);
    view.repaint();
  }}
  delete ctx.drawImage;
  return bitmapCount;
}}"""
#: Returns the greatest difference of a premultiplied channel between the canvas and Bokeh's export, which has no cache.
COMPARE_WITH_EXPORT = f"""() => {{
  const view = {FIND_VIEW}, {{ left, top, right, bottom }} = view.frame.bbox;
  const [cached, expected] = [view.canvas_view.compose(), view.export("png")].map(({{ ctx, canvas }}) =>
    ctx.getImageData(0, 0, canvas.width, canvas.height)
  );
  const getChannel = ({{ data }}, index) => data[index] * (index % 4 === 3 ? 1 : data[index | 3] / 255);
  let maxDifference = 0;
  for (let index = 0; index < cached.data.length; index++) {{
    const x = (index >> 2) % cached.width, y = Math.floor((index >> 2) / cached.width);
    // Bokeh's clip covers half of these pixels.
    if (x === left || x === right || y === top || y === bottom) continue;
    maxDifference = Math.max(maxDifference, Math.abs(getChannel(cached, index) - getChannel(expected, index)));
  }}
  return maxDifference;
}}"""
#: Returns the names of the constant visual properties whose stored value or row count differs from Bokeh's evaluation.
FIND_STALE_CONSTANTS = f"""() => {FIND_VIEW}.computed_renderer_views.filter((view) => view.glyph).flatMap(
  ({{ glyph, model }}) => [...glyph._iter_visuals()].filter((property) => {{
    const expected = property.uniform(model.data_source).select(model.view.indices), actual = glyph[property.attr];
    return expected.is_scalar && (String(actual.value) !== String(expected.value) || actual.length !== expected.length);
  }}).map((property) => property.attr)
)"""
#: Blending in another order rounds differently.
MAX_ROUNDING_ERROR = 12


def assert_cache_follows(driver, actions):
    """After each action on a stage whose layers are cached, the picture has changed, and equals a full repaint."""
    page = driver.page
    read_picture = f"{FIND_VIEW}.canvas_view.compose().canvas.toDataURL()"
    for name, action in actions.items():
        driver.flush()
        assert page.evaluate(FILL_CACHE) > 0, name
        previous_picture = page.evaluate(read_picture)
        action()
        driver.flush()
        assert page.evaluate(read_picture) != previous_picture, name
        assert page.evaluate(COMPARE_WITH_EXPORT) <= MAX_ROUNDING_ERROR, name
        assert page.evaluate(FIND_STALE_CONSTANTS) == [], name


def test_step_neither_lays_out_nor_paints_contours(open_figure):
    driver = open_figure("descent")
    driver.step()
    driver.flush()
    driver.page.evaluate(
        f"""() => {{
          const view = {FIND_VIEW}, {{ ctx }} = view.canvas_view.primary;
          globalThis.clearCount = 0;
          ctx.clearRect = (...box) => (clearCount++, CanvasRenderingContext2D.prototype.clearRect.call(ctx, ...box));
        }}"""
    )
    driver.step()
    driver.flush()
    assert driver.page.evaluate("clearCount") == 0
    driver.set_settings(surface="bowl")
    driver.flush()
    assert driver.page.evaluate("clearCount") > 0


def test_cache_follows_data_ranges_theme_and_size(open_figure):
    driver = open_figure("descent")
    page, corner = driver.page, driver.stage_to_window(0.85, 0.2)
    actions = {
        "step": lambda: driver.step(5),
        "surface": lambda: driver.set_settings(surface="bowl"),
        "pan": lambda: driver.drag(corner, (corner[0] - 60, corner[1] + 30)),
        "theme": lambda: page.emulate_media(color_scheme="dark"),
        "size": lambda: page.set_viewport_size({"width": 700, "height": 720}),
    }
    assert_cache_follows(driver, actions)


def test_cache_follows_one_renderer_among_cached_ones(open_figure):
    driver = open_figure("draw-a-curve")

    def edit_models(statement):
        find_dots = "plot.renderers.find(({ data_source }) => data_source.name === 'dots')"
        return lambda: driver.page.evaluate(
            f"() => {{ const plot = {FIND_VIEW}.model, dots = {find_dots}; {statement} }}"
        )

    actions = {
        "step": lambda: driver.step(20),
        "glyph": edit_models("dots.glyph.fill_color = 'red'"),
        "hide": edit_models("dots.visible = false"),
        "show": edit_models("dots.visible = true"),
        "axis": edit_models("plot.left[0].major_label_text_font_size = '30px'"),
        "stroke": lambda: driver.drag(driver.stage_to_window(0.3, 0.3), driver.stage_to_window(0.6, 0.5)),
    }
    assert_cache_follows(driver, actions)


def test_hairlines_match_canvas_strokes(open_figure):
    driver = open_figure("hair")
    driver.step(20)
    driver.flush()
    relative_error, buffered_stroke_count = driver.page.evaluate(
        f"""() => {{
          const view = {FIND_VIEW};
          const {{ glyph }} = view.computed_renderer_views.find((r) => r.model.tags[0] === "strands");
          const indices = [...Array(glyph.data_size).keys()];
          let strokeCount = 0;
          // Up to 100 fibres are stroked as paths. The offset moves some beyond the left and top edges.
          const [expected, actual] = [50, indices.length].map((batchSize) => {{
            const ctx = new OffscreenCanvas(view.bbox.width, view.bbox.height).getContext("2d");
            strokeCount = 0;
            ctx.stroke = () => (strokeCount++, OffscreenCanvasRenderingContext2D.prototype.stroke.call(ctx));
            ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
            ctx.translate(-250.5, -110.5);
            for (let start = 0; start < indices.length; start += batchSize) {{
              glyph._paint(ctx, indices.slice(start, start + batchSize));
            }}
            return ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height).data.filter((_, index) => index % 4 < 3);
          }});
          const error = expected.reduce((sum, value, index) => sum + Math.abs(value - actual[index]), 0);
          return [error / expected.reduce((sum, value) => sum + value, 0), strokeCount];
        }}"""
    )
    assert buffered_stroke_count == 0
    assert relative_error == pytest.approx(0, abs=0.04)
