// Builds the geometry of a solid from its parts.

import * as three from "./three.js";

const UP = new three.Vector3(0, 1, 0);
/**
 * Triangles are expensive in a software renderer, so a smaller part gets fewer segments.
 * @param {number} relativeSize
 */
const getSegmentCount = (relativeSize) => Math.round(three.MathUtils.clamp(56 * Math.sqrt(relativeSize), 6, 40));

/**
 * `boundingRadius` is that of the whole solid.
 * @type {Record<string, (part: any, boundingRadius: number) => three.BufferGeometry>}
 */
const GEOMETRY_FACTORIES = {
  box: ({ size: [x, y, z], rounding }) =>
    rounding ? new three.RoundedBoxGeometry(x, y, z, 2, rounding) : new three.BoxGeometry(x, y, z),
  ellipsoid({ radii: [x, y, z] }, boundingRadius) {
    const segmentCount = getSegmentCount([x, y, z].sort((a, b) => a - b)[1] / boundingRadius / 2);
    return new three.SphereGeometry(1, segmentCount, Math.ceil(segmentCount / 2)).scale(x, y, z);
  },
  hoop: ({ radius, wire_radius: wireRadius }, boundingRadius) =>
    new three.TorusGeometry(
      radius,
      wireRadius,
      getSegmentCount(wireRadius / boundingRadius / 2),
      getSegmentCount(radius / boundingRadius),
    ).rotateX(Math.PI / 2),
  rod({ at, to, radius, end_radius: endRadius }, boundingRadius) {
    const span = new three.Vector3().fromArray(to).sub(new three.Vector3().fromArray(at)), length = span.length();
    return new three.CylinderGeometry(
      endRadius ?? radius,
      radius,
      length,
      getSegmentCount(Math.max(radius, endRadius ?? 0) / boundingRadius),
    )
      .translate(0, length / 2, 0).applyQuaternion(new three.Quaternion().setFromUnitVectors(UP, span.normalize()));
  },
};

/**
 * Merge `parts` into one indexed geometry, and return it with each part's vertex count.
 * @param {any[]} parts The fields of each part's class in `livefig.scene`.
 */
export function mergeParts(parts) {
  const boundingRadius = Math.max(
    ...parts.map(({ at, radius = 0, radii = [], size = [] }) =>
      Math.hypot(...at) + Math.max(radius, ...radii, ...size)
    ),
  );
  const geometries = parts.map((part) => {
    const shape = GEOMETRY_FACTORIES[part.kind](part, boundingRadius).translate(part.at[0], part.at[1], part.at[2])
      .deleteAttribute("uv");
    return shape.index ? shape : three.mergeVertices(shape, 1e-5 * boundingRadius);
  });
  return {
    geometry: three.mergeGeometries(geometries),
    vertexCounts: geometries.map((geometry) => geometry.getAttribute("position").count),
  };
}
