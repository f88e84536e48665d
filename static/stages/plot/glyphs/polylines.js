// Paints a MultiLine without the vertices that add no pixels. A converging path has hundreds, each with a join to stroke.

/** Vertices that are closer than this along both axes count as one, in device pixels. */
const TOLERANCE_PX = 0.125;

/**
 * Add a polyline to the current path. It omits a vertex that repeats the last, and a pair that retraces the last segment.
 * @param {Pick<CanvasPath, "moveTo" | "lineTo">} path
 * @param {ArrayLike<number>} xs A value that is not finite breaks the line.
 * @param {ArrayLike<number>} ys
 * @param {number} tolerance In the units of `xs` and `ys`. With 0, every vertex is added.
 */
export function tracePolyline(path, xs, ys, tolerance) {
  const vertexCount = Math.min(xs.length, ys.length);
  /** @param {number} i */
  const isVertex = (i) => i < vertexCount && isFinite(xs[i] + ys[i]);
  /** @param {number} i @param {number} j */
  const isNear = (i, j) => j >= 0 && Math.abs(xs[i] - xs[j]) < tolerance && Math.abs(ys[i] - ys[j]) < tolerance;
  // The indices of the last two vertices that were added, or -1.
  let last = -1, previous = -1;
  for (let i = 0; i < vertexCount; i++) {
    if (!isVertex(i)) last = previous = -1;
    else if (last < 0) path.moveTo(xs[last = i], ys[i]);
    else if (isNear(i, last) && isVertex(i + 1)) continue;
    else if (isNear(i, previous) && isVertex(i + 2) && isNear(i + 1, last)) i++;
    else {
      path.lineTo(xs[i], ys[i]);
      previous = last;
      last = i;
    }
  }
}

/** @this {any} A Bokeh MultiLine's view. @param {any} ctx @param {number[]} indices @param {any} [data] */
export function paintPolylines(ctx, indices, data) {
  const { sxs = this.sxs, sys = this.sys } = data ?? {};
  const { backend, pixel_ratio: pixelRatio } = ctx.layer;
  for (const i of indices) {
    // A dash's phase depends on the length before it, and a retraced hairline is darker.
    const isExact = backend === "svg" || this.line_dash.get(i).length || this.line_width.get(i) * pixelRatio <= 1;
    ctx.beginPath();
    tracePolyline(ctx, sxs.get(i), sys.get(i), isExact ? 0 : TOLERANCE_PX / pixelRatio);
    this.visuals.line.set_vectorize(ctx, i);
    ctx.stroke();
  }
}
