// Rigid objects: one shape, translated and rotated for each row.

import { getWritableArray } from "./buffers.js";
import { CLIPPING_GLSL } from "./clipping.js";
import { Mark } from "./mark.js";
import { mergeParts } from "./parts.js";
import { LIGHTING_GLSL } from "./shading.js";
import * as three from "./three.js";

const vertexShader = `
  ${CLIPPING_GLSL}
  attribute vec4 translation; // x, y, z, scale
  attribute vec4 rotation;
  attribute vec4 partColour; // the part's colour, and 1 if it has one
  attribute vec3 colour;
  attribute float opacity;
  varying vec3 vNormal;
  varying vec4 vColour;

  vec3 rotate(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
  }

  void main() {
    vNormal = normalMatrix * rotate(normal);
    vColour = vec4(mix(colour, partColour.rgb, partColour.a), opacity);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(translation.xyz + translation.w * rotate(position), 1.0);
    CLIP_VERTEX(translation.xyz);
  }
`;

export const fragmentShader = `
  ${LIGHTING_GLSL}
  varying vec3 vNormal;
  varying vec4 vColour;

  void main() {
    vec3 n = normalize(vNormal);
    gl_FragColor = vec4(vColour.rgb * getDiffuse(n) + getSpecular(n), vColour.a);
  }
`;

/** @param {three.BufferGeometry} shape */
export function createInstancedGeometry(shape) {
  const geometry = new three.InstancedBufferGeometry().setIndex(shape.index);
  for (const name of ["position", "normal"]) geometry.setAttribute(name, shape.getAttribute(name));
  return geometry;
}

/** @extends {Mark<three.InstancedBufferGeometry>} */
export class Solids extends Mark {
  #vertexCounts;
  #localPositions;
  /** One row's vertices, in the world. */
  #worldPositions;
  /** From the solid's origin to its farthest vertex. */
  #boundingRadius;

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    const { geometry: merged, vertexCounts } = mergeParts(spec.parts);
    super(spec, context, createInstancedGeometry(merged));
    this.isInstanced = true;
    this.#vertexCounts = vertexCounts;
    this.#localPositions = /** @type {three.BufferAttribute} */ (merged.getAttribute("position"));
    this.#worldPositions = this.#localPositions.clone();
    merged.computeBoundingSphere();
    const { center, radius } = /** @type {three.Sphere} */ (merged.boundingSphere);
    this.#boundingRadius = center.length() + radius;
    // A translucent solid must not occlude the lines behind it.
    const isOpaque = spec.opacity === 1;
    const material = this.createMaterial({
      vertexShader,
      fragmentShader,
      transparent: !isOpaque,
      depthWrite: isOpaque,
    });
    this.addObject(new three.Mesh(this.geometry, material));
  }

  /** @override */
  applyTheme() {
    super.applyTheme();
    const out = getWritableArray(this.geometry, "partColour", this.#localPositions.count, 4);
    let vertexIndex = 0;
    this.#vertexCounts.forEach((count, part) => {
      const { colour } = this.spec.parts[part];
      const partColour = colour ? [...new three.Color(this.context.mapColour(colour)), 1] : [0, 0, 0, 0];
      for (let vertex = 0; vertex < count; vertex++) out.set(partColour, 4 * vertexIndex++);
    });
  }

  /** @override @param {number} row */
  getRadius(row) {
    return this.#boundingRadius * this.getValue(this.spec.scale, row);
  }

  /** @override */
  updateAttributes() {
    const { qx, qy, qz, qw, scale, opacity } = this.spec;
    this.updatePositionAttribute("translation", scale);
    this.updateAttribute("rotation", qx, qy, qz, qw);
    this.updateAttribute("opacity", opacity);
    this.updateColourAttribute();
    this.geometry.instanceCount = this.count;
  }

  /** @override @param {import("./shadow.js").Shadow} shadow */
  castShadow(shadow) {
    const { geometry, count } = this,
      [translations, rotations] = ["translation", "rotation"].map((name) => geometry.getAttribute(name));
    const pose = new three.Matrix4(),
      position = new three.Vector3(),
      quaternion = new three.Quaternion(),
      scale = new three.Vector3();
    for (let row = 0; row < count; row++) {
      pose.compose(
        position.fromArray(translations.array, 4 * row),
        quaternion.fromArray(rotations.array, 4 * row),
        scale.setScalar(translations.getW(row)),
      );
      shadow.addTriangles(
        this.#worldPositions.copyArray(this.#localPositions.array).applyMatrix4(pose).array,
        geometry.index?.array ?? [],
        1 / count,
      );
    }
  }
}
