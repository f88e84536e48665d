// A smooth, two-sided surface.

import { getWritableArray, interleave } from "./buffers.js";
import { CLIPPING_GLSL } from "./clipping.js";
import { applyColourMap, createNormalizer } from "./colours.js";
import { decimateMesh } from "./decimate.js";
import { Mark } from "./mark.js";
import { computeVertexNormals } from "./normals.js";
import { LIGHTING_GLSL } from "./shading.js";
import * as three from "./three.js";
import { ceilStep } from "./ticks.js";
import { createWeaveCanvas } from "./weave.js";
import { matchesCondition } from "../../util/conditions.js";

/** In a software renderer, triangles cost more than pixels. This many take about a frame. */
const MAX_SOFTWARE_TRIANGLES = 5000;
/** A surface with axes is read for its values, so it keeps more detail at the cost of frames. */
const MAX_SOFTWARE_TRIANGLES_WITH_AXES = 21000;
const MAX_CONTOURS = 20;
const PALETTE_SIZE = 256;
/** Bounds a value's position in the palette, to keep it finite in float32. */
const MAX_PALETTE_POSITION = 1e6;

const vertexShader = `
  attribute vec3 colour;
  uniform float repeats;
  varying vec3 vNormal, vColour, vStagePosition;
  varying vec2 vUv;

  void main() {
    vNormal = normalMatrix * normal;
    vNormal *= inversesqrt(max(dot(vNormal, vNormal), 1e-36));
    vColour = colour;
    vStagePosition = position;
    vUv = uv * repeats;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }
`;

const fragmentShader = `
  ${LIGHTING_GLSL}
  ${CLIPPING_GLSL}
  uniform vec2 contourScale; // contours per unit of height, and the phase at height zero
  uniform sampler2D pattern, palette;
  uniform bool usesPalette; // vColour.r is then the position in the palette
  uniform float patternWeight, backWeight, pixelRatio;
  uniform vec3 back;
  varying vec3 vNormal, vColour, vStagePosition;
  varying vec2 vUv;

  void main() {
    vec3 albedo = mix(vColour, texture2D(pattern, vUv).rgb, patternWeight);
    #ifdef USE_PALETTE
      if (usesPalette) albedo = texture2D(palette, vec2(mix(0.5, ${
  PALETTE_SIZE - 0.5
}, vColour.r) / ${PALETTE_SIZE}.0, 0.5)).rgb;
    #endif
    vec3 n = normalize(vNormal);
    if (!gl_FrontFacing) {
      n = -n;
      albedo = mix(albedo, back * (0.8 + 0.3 * albedo.g), backWeight);
    }
    #ifdef USE_CONTOURS
      float level = vStagePosition.y * contourScale.x + contourScale.y, levelsPerPixel = fwidth(level) * pixelRatio;
      float line = 1.0 - abs(fract(level + 0.5) - 0.5) / max(0.9 * levelsPerPixel, 1e-9);
      // Contours fade where they would merge, and where a plateau lies on one.
      line = max(line, 0.0) * (1.0 - smoothstep(0.15, 0.4, levelsPerPixel)) * smoothstep(2e-4, 2e-3, levelsPerPixel);
      albedo = mix(albedo, vec3(step(dot(albedo, vec3(0.3, 0.6, 0.1)), 0.4)), 0.26 * line);
    #endif
    CLIP_FRAGMENT(vStagePosition);
    // A sheen at grazing angles, as on fabric.
    float grazing = 1.0 - abs(n.z);
    gl_FragColor = vec4(albedo * getDiffuse(n) + 0.10 * grazing * grazing * grazing, 1.0);
  }
`;

const WIREFRAME_MATERIAL = {
  vertexShader: `
    varying vec3 vStagePosition;

    void main() {
      vStagePosition = position;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }
  `,
  fragmentShader: `
    ${CLIPPING_GLSL}
    uniform float edgeOpacity;
    varying vec3 vStagePosition;

    void main() {
      CLIP_FRAGMENT(vStagePosition);
      gl_FragColor = vec4(0.04, 0.05, 0.08, edgeOpacity);
    }
  `,
  wireframe: true,
  transparent: true,
};

export class Mesh extends Mark {
  #index = new Uint32Array();
  #texture = new three.Texture();
  #palette = new three.DataTexture(new Uint8Array(4 * PALETTE_SIZE), PALETTE_SIZE, 1);
  #uniforms = {
    palette: { value: this.#palette },
    usesPalette: { value: false },
    pattern: { value: this.#texture },
    patternWeight: { value: 0 },
    repeats: { value: 1 },
    back: { value: new three.Color() },
    backWeight: { value: 0 },
    edgeOpacity: { value: 0 },
    contourScale: { value: new three.Vector2() },
  };

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new three.BufferGeometry());
    const uniforms = this.#uniforms;
    const offset = { polygonOffsetFactor: 1, polygonOffsetUnits: 1 },
      defines = { USE_CONTOURS: spec.contours, USE_PALETTE: context.hasAxes };
    this.surface = this.createMaterial({
      vertexShader,
      fragmentShader,
      uniforms,
      defines,
      side: three.DoubleSide,
      ...offset,
    });
    this.addObject(new three.Mesh(this.geometry, this.surface));
    this.edges = this.addObject(
      new three.Mesh(this.geometry, this.createMaterial({ ...WIREFRAME_MATERIAL, uniforms })),
    );
    this.edges.visible = false;
    this.#texture.wrapS = this.#texture.wrapT = three.RepeatWrapping;
    uniforms.repeats.value = spec.texture?.repeats ?? 1;
    if (typeof spec.texture === "string") {
      context.loadImage(spec.texture).then((image) => {
        this.#setTextureImage(image);
        context.requestRender();
      });
    }
  }

  /** @param {HTMLImageElement | HTMLCanvasElement} image */
  #setTextureImage(image) {
    this.#texture.image = image;
    this.#texture.needsUpdate = true;
  }

  /** @override */
  applyTheme() {
    super.applyTheme();
    const { spec, context } = this;
    if (spec.texture?.kind === "weave") this.#setTextureImage(createWeaveCanvas(spec.texture, context.mapColour));
    if (spec.colour_map && context.hasAxes) this.#updatePalette();
    if (spec.back) this.#uniforms.back.value.set(context.mapColour(spec.back));
  }

  /** @override @param {Record<string, any>} settings */
  applySettings(settings) {
    super.applySettings(settings);
    const showsEdges = matchesCondition(this.spec.edges, settings);
    this.needsUpdate ||= showsEdges !== this.edges.visible;
    // A polygon offset keeps the edges visible, but would let objects just behind the surface show through.
    this.edges.visible = this.surface.polygonOffset = showsEdges;
  }

  /** @override */
  updateAttributes() {
    const { spec, geometry, count, usesColourMap } = this;
    const corners = ["a", "b", "c"].map((column) => `${spec.faces}.${column}`);
    const hasIndexChanged = this.hasChanged(...corners);
    if (hasIndexChanged) this.#updateIndex(corners.map((corner) => this.resolveProperty(corner) ?? []));
    if (this.updatePositionAttribute("position") || hasIndexChanged) {
      computeVertexNormals(getWritableArray(geometry, "normal", count, 3), this.#position, this.#index, count);
    }
    this.updateAttribute("uv", spec.u, spec.v);
    this.#uniforms.usesPalette.value = usesColourMap && this.context.hasAxes;
    if (this.updateColourAttribute() && this.#uniforms.usesPalette.value) this.#writePalettePositions();
    if (spec.contours) this.#updateContours();
    this.#uniforms.patternWeight.value = this.#texture.image && !usesColourMap ? 1 : 0;
    this.#uniforms.backWeight.value = spec.back && !usesColourMap ? 0.9 : 0;
    // The edges of a fine mesh are drawn fainter, or they would hide it.
    this.#uniforms.edgeOpacity.value = Math.min(0.6, 48 / Math.sqrt(this.#index.length));
  }

  #updatePalette() {
    const texture = this.#palette, colours = new Float32Array(3 * PALETTE_SIZE);
    const indices = Array.from({ length: PALETTE_SIZE }, (_, index) => index);
    const linearMap = { ...this.spec.colour_map, log: false };
    applyColourMap(colours, indices, PALETTE_SIZE, linearMap, [0, PALETTE_SIZE - 1], this.context.mapColour);
    const texels = /** @type {Uint8Array} */ (texture.image.data);
    colours.forEach((channel, index) => texels[index + Math.floor(index / 3)] = Math.round(255 * channel));
    texture.magFilter = texture.minFilter = three.LinearFilter;
    texture.needsUpdate = true;
  }

  /** Interpolate values across a triangle, and not colours, whose blend need not be in the legend's palette. */
  #writePalettePositions() {
    const { column, log } = this.spec.colour_map, values = this.resolveProperty(column);
    const normalize = createNormalizer(this.colourScale?.limits ?? [], log);
    const out = getWritableArray(this.geometry, "colour", this.count, 3);
    for (let row = 0; row < this.count; row++) {
      out[3 * row] = three.MathUtils.clamp(normalize(values[row]) || 0, -MAX_PALETTE_POSITION, MAX_PALETTE_POSITION);
    }
  }

  #updateContours() {
    const { orbit: { transform: { center, scale }, origin }, box } = this.context;
    const [low, high] = /** @type {import("./data-box.js").DataBox} */ (box).targetLimits[1];
    const step = ceilStep((high - low) / MAX_CONTOURS);
    this.#uniforms.contourScale.value.set(1 / (step * scale.y), (center.y + origin.y / scale.y) / step % 1);
  }

  get #position() {
    return this.geometry.getAttribute("position").array;
  }

  /** Set the triangles to render. Normals and shadows always use the full mesh. @param {ArrayLike<number>[]} corners */
  #updateIndex(corners) {
    const triangleCount = Math.min(...corners.map((column) => column.length));
    this.#index = new Uint32Array(3 * triangleCount);
    corners.forEach((column, corner) => interleave(this.#index, column, triangleCount, 3, corner));
    const shouldDecimate = this.context.isSoftware && !this.edges.visible;
    const maxTriangles = this.context.hasAxes ? MAX_SOFTWARE_TRIANGLES_WITH_AXES : MAX_SOFTWARE_TRIANGLES;
    const renderedIndex = shouldDecimate ? decimateMesh(this.#index, this.count, maxTriangles) : this.#index;
    getWritableArray(this.geometry, "index", renderedIndex.length, 1).set(renderedIndex);
    this.geometry.setDrawRange(0, renderedIndex.length);
  }

  /** @override @param {import("./shadow.js").Shadow} shadow */
  castShadow(shadow) {
    shadow.addTriangles(this.#position, this.#index);
  }

  /** @override */
  dispose() {
    super.dispose();
    this.#texture.dispose();
    this.#palette.dispose();
  }
}
