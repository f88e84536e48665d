// The base class of marks: keeps a three.js object in step with the theme, the settings and its layer's columns.

import { getWritableArray, interleave } from "./buffers.js";
import { ColourScale } from "./colour-scale.js";
import { applyColourMap, FALLBACK_COLOUR, fillColours, parseColour } from "./colours.js";
import { isFittable } from "./fitted-range.js";
import { Group, ShaderMaterial, Vector3 } from "./three.js";
import { matchesCondition } from "../../util/conditions.js";

/** @typedef {import("../../util/types.js").Frame} Frame */
/** @typedef {import("./three.js").BufferGeometry} Geometry */
/**
 * The stage's resources that all marks share.
 * @typedef {object} SceneContext
 * @property {ReturnType<import("./shading.js").createSharedUniforms>} uniforms
 * @property {import("./colours.js").ColourMapper} mapColour
 * @property {(name: string) => Promise<HTMLImageElement>} loadImage
 * @property {number[]} lightDirection Points towards the key light.
 * @property {number[] | null} lightPosition The point light's position.
 * @property {import("./camera.js").OrbitCamera} orbit
 * @property {HTMLElement} overlay Covers the canvas.
 * @property {boolean} isSoftware Whether WebGL runs without a GPU.
 * @property {import("./data-box.js").DataBox | null} box Null unless something in the scene is fitted to it.
 * @property {import("./label-text.js").TypesetLabels} typesetLabels
 * @property {boolean} hasAxes
 * @property {boolean} isClipped Whether the axes have a limit that is given.
 * @property {() => boolean} hasFrame
 * @property {(error: Error) => void} reportError
 * @property {() => void} requestRender
 */

/**
 * A row's shape on the screen, in CSS pixels: a box with these half extents, expanded by `radius`. `unitsPerPixel` is
 * the world's scale at its depth.
 * @typedef {{row: number, x: number, y: number, unitsPerPixel: number, radius: number, halfWidth?: number, halfHeight?: number}} ScreenShape
 */

/** @param {number | string} value */
const isConstant = (value) => typeof value === "number" || value.startsWith("#");

/** @param {number | ArrayLike<number>} values A constant or a column. @param {number} row */
const getItem = (values, row) => typeof values === "number" ? values : values[row];

/** @param {number[]} extent @param {number} value @param {number} margin */
function expandExtent(extent, value, margin) {
  if (value - margin < extent[0]) extent[0] = value - margin;
  if (value + margin > extent[1]) extent[1] = value + margin;
}

/** @template {Geometry} [G=Geometry] */
export class Mark {
  object = new Group();
  /** How many rows are drawn. */
  count = 0;
  /** @type {Frame} */
  frame = {};
  /** The colour map, while it applies. @type {import("./colours.js").ColourMap | null} */
  colourMap = null;
  /** Whether attributes have an item for each instance, not for each vertex. */
  isInstanced = false;
  isVisible = true;
  /** Whether every attribute must be rewritten, regardless of which columns have changed. */
  needsUpdate = true;
  /** @type {Frame} */
  #changed = {};
  /** The camera's origin when positions were last written. */
  #origin = new Vector3();
  /** The transform's revision when positions were last written, and the colour map's limits when colours were. */
  #transformRevision = 0;
  #colourLimitsKey = "";
  /** @type {ShaderMaterial[]} */
  #materials = [];

  /**
   * @param {any} spec The fields of the mark's class in `livefig.scene`.
   * @param {SceneContext} context
   * @param {G} geometry
   */
  constructor(spec, context, geometry) {
    this.spec = spec;
    this.context = context;
    this.geometry = geometry;
    this.colourScale = spec.colour_map ? new ColourScale(spec.colour_map) : null;
  }

  applyTheme() {
    this.needsUpdate = true;
  }

  /** @param {Record<string, any>} settings */
  applySettings(settings) {
    const isVisible = matchesCondition(this.spec.when, settings);
    const colourMap = matchesCondition(this.spec.colour_map?.when, settings) ? this.spec.colour_map : null;
    this.needsUpdate ||= isVisible !== this.isVisible || colourMap !== this.colourMap;
    this.isVisible = isVisible;
    this.colourMap = colourMap;
  }

  /**
   * Bring the buffers up to date.
   * @param {Frame} frame
   * @param {Frame} changed
   */
  update(frame, changed) {
    this.bindFrame(frame, changed);
    this.updateBuffers();
  }

  /**
   * Count the rows of `frame`, which can then be measured.
   * @param {Frame} frame
   * @param {Frame} changed
   */
  bindFrame(frame, changed) {
    this.frame = frame;
    this.#changed = changed;
    const columns = [this.spec.x, this.spec.y, this.spec.z].map((value) => this.resolveProperty(value));
    const lengths = columns.filter((column) => typeof column !== "number").map((column) => column?.length ?? 0);
    const count = this.isVisible
      ? Math.min(...lengths, Object.values(frame[this.spec.layer] ?? {})[0]?.length ?? 0)
      : 0;
    this.needsUpdate ||= count !== this.count;
    this.count = count;
    this.object.visible = count > 0;
  }

  updateBuffers() {
    if (this.count) this.updateAttributes();
    this.needsUpdate = false;
  }

  /**
   * Expand the [low, high] of each axis to include the rows whose position is finite, and return how many those are.
   * @param {number[][]} extents
   * @param {boolean} includesRadii
   */
  expandExtents(extents, includesRadii) {
    if (!this.count) return 0;
    const [xs, ys, zs] = [this.spec.x, this.spec.y, this.spec.z].map((value) => this.resolveProperty(value));
    let pointCount = 0;
    for (let row = 0; row < this.count; row++) {
      const x = getItem(xs, row), y = getItem(ys, row), z = getItem(zs, row);
      if (!(isFittable(x) && isFittable(y) && isFittable(z))) continue;
      const radius = includesRadii ? Math.abs(this.getRadius(row)) : 0, margin = isFittable(radius) ? radius : 0;
      expandExtent(extents[0], x, margin);
      expandExtent(extents[1], y, margin);
      expandExtent(extents[2], z, margin);
      pointCount++;
    }
    return pointCount;
  }

  /** Return how far a row's object reaches from its position, in the data's units. @param {number} _row */
  getRadius(_row) {
    return 0;
  }

  /** Fit the colour map's limits to its column. @param {number} elapsedMs */
  measureColours(elapsedMs) {
    if (this.colourMap && this.usesColourMap) {
      this.colourScale?.measure(this.resolveProperty(this.colourMap.column), elapsedMs);
    }
  }

  /** Write the attributes whose columns have changed. */
  updateAttributes() {}

  /** Update whatever depends on the camera. @param {Mark<any>[]} _marks All of the stage's marks. */
  onBeforeRender(_marks) {}

  /** Project the rows that are in front of the camera. @returns {ScreenShape[]} */
  getScreenShapes() {
    const { x, y, z, radius = 0, size = 0 } = this.spec, point = new Vector3();
    const { lengthScale } = this.context.orbit.transform;
    return Array.from({ length: this.count }, (_, row) => {
      const unitsPerPixel = this.context.orbit.project(this.readVector(point, row, x, y, z)).z;
      return {
        row,
        x: point.x,
        y: point.y,
        unitsPerPixel,
        radius: this.getValue(radius, row) * lengthScale / unitsPerPixel + this.getValue(size, row) / 2,
      };
    }).filter(({ unitsPerPixel }) => unitsPerPixel > 0);
  }

  /** @param {import("./shadow.js").Shadow} _shadow */
  castShadow(_shadow) {}

  /** Prepare degenerate geometry, so that the driver compiles the shaders before the first frame. */
  warmUp() {
    const zeros = new Float32Array(3);
    const layer = { [this.spec.x]: zeros, [this.spec.y]: zeros, [this.spec.z]: zeros };
    const faces = this.spec.faces ? { [this.spec.faces]: { a: zeros, b: zeros, c: zeros } } : {};
    this.update({ [this.spec.layer]: layer, ...faces }, {});
    this.needsUpdate = true;
  }

  /**
   * Return `value` if it is a constant, or else the column that it names.
   * @param {number | string} value
   * @param {Frame} [frame]
   * @returns {any}
   */
  resolveProperty(value, frame = this.frame) {
    if (isConstant(value)) return value;
    const [column, layer = this.spec.layer] = String(value).split(".").reverse();
    return frame[layer]?.[column];
  }

  /** A property's value in one row. @param {number | string} value @param {number} row */
  getValue(value, row) {
    return isConstant(value) ? value : this.resolveProperty(value)?.[row] ?? 0;
  }

  /**
   * Set a vector from three properties.
   * @param {Vector3} out
   * @param {number} row
   * @param {...(number | string)} values
   */
  readVector(out, row, ...values) {
    return out.fromArray(values.map((value) => this.getValue(value, row)));
  }

  /** Whether any of these properties must be rewritten. @param {...(number | string)} values */
  hasChanged(...values) {
    return this.needsUpdate || values.some((value) => !isConstant(value) && this.resolveProperty(value, this.#changed));
  }

  /**
   * Set an attribute from some properties, one for each component, and return its array.
   * @param {string} name
   * @param {...(number | string)} values
   */
  writeAttribute(name, ...values) {
    const out = getWritableArray(this.geometry, name, this.count, values.length, this.isInstanced);
    values.forEach((value, index) =>
      interleave(out, this.resolveProperty(value) ?? 0, this.count, values.length, index)
    );
    return out;
  }

  /**
   * Write an attribute if its properties have changed, and return whether they had.
   * @param {string} name
   * @param {...(number | string)} values
   */
  updateAttribute(name, ...values) {
    const hasChanged = this.hasChanged(...values);
    if (hasChanged) this.writeAttribute(name, ...values);
    return hasChanged;
  }

  /**
   * As `updateAttribute`, for x, y and z and then the lengths `others`. They are transformed to the stage in
   * float64, so that positions near the camera's origin stay precise however far it is from zero.
   * @param {string} name
   * @param {...(number | string)} others
   */
  updatePositionAttribute(name, ...others) {
    const { origin, transform } = this.context.orbit, values = [this.spec.x, this.spec.y, this.spec.z, ...others];
    const isSameTransform = origin.equals(this.#origin) && transform.revision === this.#transformRevision;
    if (!this.hasChanged(...values) && isSameTransform) return false;
    this.#transformRevision = transform.revision;
    const offsets = transform.toData(this.#origin.copy(origin).clone()).toArray();
    const scales = [...transform.scale, ...others.map(() => transform.lengthScale)];
    const out = getWritableArray(this.geometry, name, this.count, values.length, this.isInstanced);
    values.forEach((value, index) =>
      interleave(out, this.resolveProperty(value) ?? 0, this.count, values.length, index, offsets[index], scales[index])
    );
    return true;
  }

  /** As `updateAttribute`, for "colour". Until a colour map's column arrives, the mark's own colour is used. */
  updateColourAttribute() {
    const { spec, colourMap, count, context } = this;
    const limits = this.colourScale?.limits ?? [];
    if (!this.hasChanged(spec.colour, colourMap?.column ?? 0) && limits.join() === this.#colourLimitsKey) return false;
    this.#colourLimitsKey = limits.join();
    const out = getWritableArray(this.geometry, "colour", count, 3, this.isInstanced);
    if (colourMap && this.usesColourMap) {
      applyColourMap(out, this.resolveProperty(colourMap.column), count, colourMap, limits, context.mapColour);
    } else fillColours(out, this.resolveColours(), count, context.mapColour);
    return true;
  }

  /** Return the column that the mark's colour names, or else that colour. @returns {string | ArrayLike<string>} */
  resolveColours() {
    const { colour, colour_error: errorMessage } = this.spec;
    const colours = this.resolveProperty(colour) ?? (parseColour(colour) && colour);
    if (!colours && errorMessage && this.context.hasFrame()) this.context.reportError(new Error(errorMessage));
    return colours ?? FALLBACK_COLOUR;
  }

  /** Whether the colour map applies and has its column. */
  get usesColourMap() {
    return !!this.colourMap && this.resolveProperty(this.colourMap.column)?.length === this.count;
  }

  /**
   * Create a material that includes the shared uniforms, and is disposed of with the mark.
   * @param {import("./three.js").ShaderMaterialParameters} options
   */
  createMaterial(options) {
    const material = new ShaderMaterial({
      ...options,
      uniforms: { ...this.context.uniforms, ...options.uniforms },
      defines: { CLIP: this.context.isClipped, ...options.defines },
    });
    this.#materials.push(material);
    return material;
  }

  /** Add `object` to the mark's group. @template {import("./three.js").Object3D} T @param {T} object */
  addObject(object) {
    object.frustumCulled = false;
    if (this.spec.on_top) object.renderOrder = 1;
    this.object.add(object);
    return object;
  }

  dispose() {
    this.geometry.dispose();
    for (const material of this.#materials) material.dispose();
  }
}
