// Vertex buffers that grow with their data.

import { BufferAttribute, InstancedBufferAttribute } from "./three.js";

/**
 * Return an attribute's array, with capacity for `count` items, to be filled before the next render.
 * @param {import("./three.js").BufferGeometry} geometry
 * @param {string} name "index" is the geometry's index.
 * @param {number} count
 * @param {number} itemSize
 * @param {boolean} [instanced]
 */
export function getWritableArray(geometry, name, count, itemSize, instanced = false) {
  const isIndex = name === "index";
  let attribute = /** @type {BufferAttribute | null} */ (isIndex ? geometry.index : geometry.getAttribute(name));
  if (!attribute || attribute.count < count) {
    // three.js frees only the buffers that a geometry still holds, so dispose of them before one is replaced.
    geometry.dispose();
    const capacity = Math.max(count, 2 * (attribute?.count ?? 0)) * itemSize;
    const array = isIndex ? new Uint32Array(capacity) : new Float32Array(capacity);
    attribute = instanced ? new InstancedBufferAttribute(array, itemSize) : new BufferAttribute(array, itemSize);
    if (isIndex) geometry.setIndex(attribute);
    else geometry.setAttribute(name, attribute);
  }
  attribute.clearUpdateRanges();
  attribute.addUpdateRange(0, count * itemSize);
  attribute.needsUpdate = true;
  return attribute.array;
}

/**
 * Copy a column, or repeat a constant, into one component of each item.
 * @param {{[index: number]: number}} out
 * @param {number | ArrayLike<number>} values
 * @param {number} count
 * @param {number} itemSize
 * @param {number} component
 * @param {number} [origin] Subtracted from each value before it is rounded to the buffer's precision.
 * @param {number} [scale] Applied after `origin`.
 */
export function interleave(out, values, count, itemSize, component, origin = 0, scale = 1) {
  if (typeof values === "number") {
    for (let row = 0; row < count; row++) out[row * itemSize + component] = (values - origin) * scale;
  } else {
    // NaN in a list arrives as null.
    for (let row = 0; row < count; row++) out[row * itemSize + component] = ((values[row] ?? NaN) - origin) * scale;
  }
}
