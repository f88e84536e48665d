// Solid arrows. The shaft stretches, and the head keeps its shape.

import { CLIPPING_GLSL } from "./clipping.js";
import { getUnion, isFittable } from "./fitted-range.js";
import { Mark } from "./mark.js";
import { createInstancedGeometry, fragmentShader } from "./solids.js";
import * as three from "./three.js";

/** The head's length and radius, in widths of the shaft. */
const HEAD_LENGTH = 3.6, HEAD_RADIUS = 1.4;

// In the shape, y is -1 at the tail, 0 at the base of the head and HEAD_LENGTH at the tip.
const vertexShader = `
  ${CLIPPING_GLSL}
  uniform vec3 dataScale;
  attribute vec4 tail; // x, y, z, width
  attribute vec4 span; // dx, dy, dz, scale
  attribute vec3 colour;
  varying vec3 vNormal;
  varying vec4 vColour;

  void main() {
    vec3 arrow = span.xyz * span.w * dataScale;
    float size = length(arrow), width = min(tail.w, size / ${1.25 * HEAD_LENGTH});
    vec3 axis = size > 0.0 ? arrow / size : vec3(0.0, 1.0, 0.0);
    vec3 side = normalize(cross(axis, abs(axis.z) < 0.7 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
    mat3 axes = mat3(side, axis, cross(side, axis));
    float height = position.y < -0.5 ? 0.0 : size + width * (position.y - ${HEAD_LENGTH});
    vNormal = normalMatrix * axes * normal;
    vColour = vec4(colour, 1.0);
    vec3 worldPosition = tail.xyz + axes * vec3(width * position.x, height, width * position.z);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(worldPosition, 1.0);
    CLIP_VERTEX(tail.xyz);
  }
`;

/** @extends {Mark<three.InstancedBufferGeometry>} */
export class Arrows extends Mark {
  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    const shaft = new three.CylinderGeometry(0.5, 0.5, 1, 10).translate(0, -0.5, 0);
    const head = new three.ConeGeometry(HEAD_RADIUS, HEAD_LENGTH, 14).translate(0, HEAD_LENGTH / 2, 0);
    super(spec, context, createInstancedGeometry(three.mergeGeometries([shaft, head])));
    this.isInstanced = true;
    const uniforms = { dataScale: { value: context.orbit.transform.scale } };
    this.addObject(new three.Mesh(this.geometry, this.createMaterial({ vertexShader, fragmentShader, uniforms })));
  }

  /** Include the tips as well as the tails. @override @param {number[][]} extents @param {boolean} includesRadii */
  expandExtents(extents, includesRadii) {
    const { x, y, z, dx, dy, dz, scale } = this.spec, tip = new three.Vector3(), span = new three.Vector3();
    for (let row = 0; row < this.count; row++) {
      this.readVector(span, row, dx, dy, dz).multiplyScalar(this.getValue(scale, row));
      const coordinates = this.readVector(tip, row, x, y, z).add(span).toArray();
      if (!coordinates.every(isFittable)) continue;
      coordinates.forEach((value, axis) => extents[axis] = getUnion(extents[axis], [value, value]));
    }
    return 2 * super.expandExtents(extents, includesRadii);
  }

  /** @override */
  updateAttributes() {
    const { dx, dy, dz, scale, width } = this.spec;
    this.updatePositionAttribute("tail", width);
    this.updateAttribute("span", dx, dy, dz, scale);
    this.updateColourAttribute();
    this.geometry.instanceCount = this.count;
  }
}
