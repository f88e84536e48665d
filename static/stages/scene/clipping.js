// Clips marks at the limits that an author has given to the axes.

/** A mark that lies on a limit is kept, in spite of rounding. As a fraction of the axis's length. */
const TOLERANCE = 2e-3;
const NO_LIMIT = 1e30;

/** GLSL. A scene with no given limits does not define CLIP, and so has no cost for each fragment. */
export const CLIPPING_GLSL = `
  #ifdef CLIP
    uniform vec3 clipLow, clipHigh;
    bool isClipped(vec3 point) { return any(lessThan(point, clipLow)) || any(greaterThan(point, clipHigh)); }
    #define CLIP_VERTEX(point) if (isClipped(point)) gl_Position = vec4(0.0, 0.0, 2.0, 1.0)
    #define CLIP_FRAGMENT(point) if (isClipped(point)) discard
  #else
    #define CLIP_VERTEX(point)
    #define CLIP_FRAGMENT(point)
  #endif
`;

/** @param {any} axesSpec @returns {(number | null)[][]} */
export const getClipLimits = (axesSpec) => ["x", "y", "z"].map((name) => axesSpec?.[name] ?? [null, null]);

/** @param {(number | null)[][]} clipLimits @param {import("./mark.js").SceneContext} context */
export function updateClipUniforms(clipLimits, { uniforms, orbit, box }) {
  [uniforms.clipLow.value, uniforms.clipHigh.value].forEach((corner, side) => {
    const sign = side ? 1 : -1;
    orbit.transform.toStage(corner.fromArray(clipLimits.map((limits) => limits[side] ?? 0))).sub(orbit.origin);
    if (box) corner.addScaledVector(box.halfSize, 2 * sign * TOLERANCE);
    clipLimits.forEach((limits, axis) => limits[side] === null && corner.setComponent(axis, sign * NO_LIMIT));
  });
}
