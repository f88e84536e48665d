// Paints the side charts, one in each animation frame. Together they would take longer than a frame.

/** The views that await a paint, oldest first. @type {Map<any, PromiseWithResolvers<void>>} */
const pendingPaints = new Map();

function paintNextChart() {
  const [[view, { resolve }]] = pendingPaints;
  pendingPaints.delete(view);
  if (pendingPaints.size) requestAnimationFrame(paintNextChart);
  resolve();
  if (!view.is_destroyed) view.repaint();
}

/** Replace the throttle by which a chart schedules its paints. @param {any} view A Bokeh plot's view. */
export function staggerPaints(view) {
  view.throttled_paint = Object.assign(() => {
    if (!pendingPaints.size) requestAnimationFrame(paintNextChart);
    const paint = pendingPaints.get(view) ?? Promise.withResolvers();
    pendingPaints.set(view, paint);
    return paint.promise;
  }, { stop() {} });
}
