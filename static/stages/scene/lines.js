// Lines of any width. WebGL's own are one pixel wide, so each segment is a quad with a round-ended stroke on it.

import { getWritableArray } from "./buffers.js";
import { CLIPPING_GLSL } from "./clipping.js";
import { Mark } from "./mark.js";
import { LIGHTING_GLSL } from "./shading.js";
import { BufferGeometry, CustomBlending, DoubleSide, MaxEquation, Mesh } from "./three.js";

const vertexShader = `
  attribute vec3 from, to, segmentColour;
  attribute vec2 stroke; // width, opacity
  uniform vec2 stageSize;
  uniform float pixelRatio, rod, glow, lengthScale;
  varying vec3 vStagePosition;
  varying vec4 vColour;
  varying vec3 vPosition; // pixels from the segment's middle, along and across, times w; w
  varying vec4 vShape; // direction on screen; half length and radius, times w

  void main() {
    vec2 side = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    vec4 a = projectionMatrix * modelViewMatrix * vec4(from, 1.0);
    vec4 b = projectionMatrix * modelViewMatrix * vec4(to, 1.0);
    // Trim at the near plane, or an end behind the camera would be projected across the screen.
    float depthA = a.z + a.w, depthB = b.z + b.w;
    if (stroke.x <= 0.0 || max(depthA, depthB) < 0.0) {
      gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
      return;
    }
    if (depthA < 0.0) a = mix(a, b, depthA / (depthA - depthB));
    else if (depthB < 0.0) b = mix(b, a, depthB / (depthB - depthA));

    vec2 pixels = 0.5 * stageSize * pixelRatio;
    vec2 span = (b.xy / b.w - a.xy / a.w) * pixels;
    float halfLength = 0.5 * length(span);
    vec2 direction = halfLength > 1e-4 ? normalize(span) : vec2(1.0, 0.0);
    vec4 clipPosition = side.x < 0.0 ? a : b;
    float rodPixels = stroke.x * lengthScale * pixels.y * projectionMatrix[1][1] / clipPosition.w;
    float radius = 0.5 * (rod > 0.0 ? rodPixels : stroke.x * pixelRatio);
    vec2 corner = side.xy * (radius * (1.0 + 2.0 * glow) + 0.5);
    clipPosition.xy += (corner.x * direction + corner.y * vec2(-direction.y, direction.x)) / pixels * clipPosition.w;

    gl_Position = clipPosition;
    vStagePosition = side.x < 0.0 ? from : to;
    vColour = vec4(segmentColour, stroke.y);
    vPosition = vec3(corner.x + side.x * halfLength, corner.y, 1.0) * clipPosition.w;
    vShape = vec4(direction, vec2(halfLength, radius) * clipPosition.w);
  }
`;

const fragmentShader = `
  ${LIGHTING_GLSL}
  ${CLIPPING_GLSL}
  uniform float rod, glow;
  uniform vec3 background;
  varying vec4 vColour, vShape;
  varying vec3 vPosition, vStagePosition;

  void main() {
    CLIP_FRAGMENT(vStagePosition);
    // Dividing by w undoes perspective-correct interpolation, which leaves true pixels.
    vec2 pixelPosition = vPosition.xy / vPosition.z, size = vShape.zw / vPosition.z;
    vec2 offset = vec2(pixelPosition.x - clamp(pixelPosition.x, -size.x, size.x), pixelPosition.y);
    float coverage = clamp(size.y + 0.5 - length(offset), 0.0, 1.0);
    if (glow > 0.0) {
      float falloff = max(1.0 - length(offset) / (size.y * (1.0 + 2.0 * glow)), 0.0);
      vec3 emission = vColour.rgb * max(coverage, 0.5 * falloff * falloff) + 0.2 * coverage * vColour.a * vColour.a;
      gl_FragColor = vec4(background + vColour.a * emission, 1.0);
      return;
    }
    vec2 side = (offset.x * vShape.xy + offset.y * vec2(-vShape.y, vShape.x)) / (size.y + 0.5);
    vec3 n = vec3(side, sqrt(max(1.0 - dot(side, side), 0.0)));
    vec3 shade = mix(vColour.rgb, vColour.rgb * getDiffuse(n) + getSpecular(n), rod);
    gl_FragColor = vec4(shade, vColour.a * coverage);
  }
`;

const CORNERS = [0, 1, 2, 2, 1, 3];

/**
 * Each segment has four vertices of its own, since in a software renderer each instance costs as much as a draw call.
 */
export class Lines extends Mark {
  /** The rendered geometry, expanded from the mark's own, which has one item per row. */
  #quads = new BufferGeometry();
  #segmentCount = 0;
  #lengthScale = { value: 1 };

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new BufferGeometry());
    const uniforms = { rod: { value: Number(spec.rod) }, glow: { value: spec.glow }, lengthScale: this.#lengthScale };
    const blending = { transparent: true, depthWrite: false, depthTest: !spec.on_top, side: DoubleSide };
    const material = this.createMaterial({
      vertexShader,
      fragmentShader,
      uniforms,
      forceSinglePass: true,
      ...blending,
    });
    // Segments overlap at their ends. Were their glows added, every joint would show as a bead.
    if (spec.glow) Object.assign(material, { blending: CustomBlending, blendEquation: MaxEquation });
    this.addObject(new Mesh(this.#quads, material));
  }

  /** @override */
  updateAttributes() {
    const { geometry, count, spec: { width, opacity } } = this;
    this.#lengthScale.value = this.context.orbit.transform.lengthScale;
    if (this.needsUpdate) this.#updateIndex(count - 1);
    if (this.updateColourAttribute()) this.#expandAttribute("segmentColour", "colour");
    const hasMoved = this.updatePositionAttribute("position");
    if (hasMoved) {
      this.#expandAttribute("from", "position");
      this.#expandAttribute("to", "position", 1);
    }
    if (!hasMoved && !this.hasChanged(width, opacity)) return;
    const positions = geometry.getAttribute("position").array, styles = this.writeAttribute("style", width, opacity);
    // Shaders need not honour NaN, so a break is a segment of no width.
    for (let row = 0; row < count; row++) {
      if (Number.isFinite(positions[3 * row] + positions[3 * row + 1] + positions[3 * row + 2])) continue;
      styles[2 * row] = styles[2 * Math.max(row - 1, 0)] = 0;
    }
    this.#expandAttribute("stroke", "style");
  }

  /** @param {number} segmentCount */
  #updateIndex(segmentCount) {
    this.#segmentCount = segmentCount;
    const index = getWritableArray(this.#quads, "index", 6 * segmentCount, 1);
    for (let offset = 0; offset < 6 * segmentCount; offset++) {
      index[offset] = 4 * Math.floor(offset / 6) + CORNERS[offset % 6];
    }
    this.#quads.setDrawRange(0, 6 * segmentCount);
  }

  /**
   * Copy to each segment's vertices the item of `source` at its first row plus `rowOffset`.
   * @param {string} name
   * @param {string} source
   */
  #expandAttribute(name, source, rowOffset = 0) {
    const { array, itemSize: size } = this.geometry.getAttribute(source), vertexCount = 4 * this.#segmentCount;
    const out = getWritableArray(this.#quads, name, vertexCount, size);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let component = 0; component < size; component++) {
        out[vertex * size + component] = array[((vertex >> 2) + rowOffset) * size + component];
      }
    }
  }

  /** @override */
  dispose() {
    super.dispose();
    this.#quads.dispose();
  }
}
