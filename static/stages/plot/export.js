// Renders a Bokeh plot to a canvas at any pixel ratio.

/**
 * @param {any} view A Bokeh plot's view.
 * @param {number} ratio Pixels of the canvas per CSS pixel.
 * @returns {HTMLCanvasElement}
 */
export function exportPlot(view, ratio) {
  // Each symbol in a legend has a canvas of its own, which is copied pixel for pixel.
  const paintLegends = () => view.computed_renderer_views.forEach((/** @type {any} */ v) => v._paint_glyphs?.());
  // Bokeh exports only at `devicePixelRatio`, so that is overridden for the duration.
  const descriptor =
    /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(globalThis, "devicePixelRatio"));
  Object.defineProperty(globalThis, "devicePixelRatio", { value: Math.max(1, ratio), configurable: true });
  try {
    paintLegends();
    return view.export("png").canvas;
  } finally {
    Object.defineProperty(globalThis, "devicePixelRatio", descriptor);
    paintLegends();
  }
}

/**
 * As `exportPlot`, for plots that are laid out in `container`.
 * @param {any[]} views
 * @param {HTMLElement} container
 * @param {number} ratio
 */
export function exportPlots(views, container, ratio) {
  if (views[0].el.parentElement === container) return exportPlot(views[0], ratio);
  const scale = Math.max(1, ratio), canvas = document.createElement("canvas");
  canvas.width = scale * container.offsetWidth;
  canvas.height = scale * container.offsetHeight;
  for (const view of views) {
    const { offsetLeft, offsetTop } = view.el.parentElement;
    canvas.getContext("2d")?.drawImage(
      exportPlot(view, ratio),
      Math.round(scale * offsetLeft),
      Math.round(scale * offsetTop),
    );
  }
  return canvas;
}
