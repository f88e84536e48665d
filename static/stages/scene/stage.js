// The 3-D stage: draws the marks of a `livefig.scene.Scene`, and only when something has changed.

import { findPolicyMessage } from "../../runtime/policy.js";
import { Arrows } from "./arrows.js";
import { Axes } from "./axes.js";
import { OrbitCamera } from "./camera.js";
import { getClipLimits, updateClipUniforms } from "./clipping.js";
import { createColourResolver, parseColour } from "./colours.js";
import { createContext } from "./context.js";
import { DataBox } from "./data-box.js";
import { Fitter } from "./fitter.js";
import { Floor } from "./floor.js";
import { Globes } from "./globes.js";
import { Labels } from "./labels.js";
import { createLegend, createStyledDiv } from "./legend.js";
import { Lines } from "./lines.js";
import { Mesh } from "./mesh.js";
import { Mountains } from "./mountains.js";
import { pickRow } from "./pick.js";
import { Points } from "./points.js";
import { AdaptiveResolution } from "./resolution.js";
import { createSharedUniforms } from "./shading.js";
import { Solids } from "./solids.js";
import { Spheres } from "./spheres.js";
import { Stars } from "./stars.js";
import { LinearSRGBColorSpace, Scene, WebGLRenderer } from "./three.js";
import { translate } from "../../util/config.js";

/** @typedef {import("../../util/types.js").Frame} Frame */
/** @typedef {import("../../util/types.js").Stage} Stage */
/** @typedef {{getFileUrl: (name: string) => string, fail: (error: Error) => void, ready: Promise<void>}} StageEnvironment */

/** @type {Record<string, new (spec: any, stage: import("./mark.js").SceneContext) => import("./mark.js").Mark<any>>} */
const MARK_CLASSES = {
  arrows: Arrows,
  axes: Axes,
  floor: Floor,
  globes: Globes,
  labels: Labels,
  lines: Lines,
  mesh: Mesh,
  mountains: Mountains,
  points: Points,
  solids: Solids,
  spheres: Spheres,
  stars: Stars,
};
/** How long the scene must be idle before it is rendered again at full resolution. */
const IDLE_DELAY_MS = 250;
/** How long the browser may take to restore a lost WebGL context. */
const CONTEXT_RESTORE_TIMEOUT_MS = 5000;
/** On a stage of a lower aspect ratio, a legend has no free corner, so the box moves down by this much. */
const MIN_CORNER_LEGEND_ASPECT = 1.5, LEGEND_INSET_PX = 26;

/**
 * @param {HTMLElement} element
 * @param {any} spec
 * @param {StageEnvironment} environment
 * @returns {Stage}
 */
export function createSceneStage(element, spec, environment) {
  return new SceneStage(element, spec, environment);
}

/** @implements {Stage} */
class SceneStage {
  #canvas = document.createElement("canvas");
  #legends = createStyledDiv("position: absolute; display: grid; gap: 6px; pointer-events: none");
  /** The text that the legends show. */
  #legendKey = "";
  /** The settings when they were last applied, as JSON. */
  #settingsKey = "";
  /** The transform's revision when the marks were last updated. */
  #transformRevision = 0;
  #overlay = createStyledDiv("position: absolute; inset: 0; contain: strict; pointer-events: none");
  #scene = new Scene();
  #resolution = new AdaptiveResolution();
  #observer = new ResizeObserver(() => this.#resize());
  #lifetime = new AbortController();
  /** @type {Frame | null} */
  #frame = null;
  /** The columns that have changed since the marks were last updated. @type {Frame | null} */
  #changed = null;
  #needsRender = false;
  /** When the last animation frame began, if it drew. @type {number | null} */
  #lastRenderMs = null;
  #frameRequestId = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #lossTimer;
  /** @type {(() => void)[]} */
  #paintCallbacks = [];
  #element;
  #background;
  /** @type {string[]} */
  #layers;
  #renderer;
  #isSoftware;
  #context;
  #marks;
  #orbit;
  #fitter;
  #clipLimits;
  /** @type {string} */
  #black;

  /** @param {HTMLElement} element @param {any} spec @param {StageEnvironment} environment */
  constructor(element, spec, environment) {
    const canvas = this.#canvas;
    const { context, isSoftware } = createContext(canvas);
    this.#isSoftware = isSoftware;
    this.#element = element;
    this.#background = spec.background;
    this.#layers = spec.layers;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.outputColorSpace = LinearSRGBColorSpace;
    const markSpecs = /** @type {any[]} */ (spec.marks), axesSpec = markSpecs.find(({ kind }) => kind === "axes");
    const hasFloor = markSpecs.some(({ kind }) => kind === "floor");
    this.#orbit = new OrbitCamera(element, spec.cameras, hasFloor, spec.lamp, spec.up === "z");
    const needsBox = spec.is_fitted || axesSpec || markSpecs.some(({ contours }) => contours);
    const box = needsBox ? new DataBox(markSpecs, spec.is_fitted ? this.#orbit.transform : null) : null;
    if (spec.is_fitted && axesSpec) this.#orbit.framedBox = box;
    this.#clipLimits = getClipLimits(axesSpec);
    this.#black = spec.black;
    this.#context = {
      uniforms: createSharedUniforms(),
      lightDirection: spec.light,
      lightPosition: spec.lamp,
      orbit: this.#orbit,
      overlay: this.#overlay,
      isSoftware,
      box,
      typesetLabels: spec.math,
      hasAxes: !!axesSpec,
      isClipped: this.#clipLimits.flat().some((limit) => limit !== null),
      hasFrame: () => !!this.#frame,
      reportError: environment.fail,
      mapColour: createColourResolver(String, spec.black, environment.fail),
      loadImage: (/** @type {string} */ name) => loadImage(name, environment),
      requestRender: () => this.#invalidateMarks(),
    };
    this.#scene.background = this.#context.uniforms.background.value;
    this.#marks = markSpecs.map((mark) => new MARK_CLASSES[mark.kind](mark, this.#context));
    for (const mark of this.#marks) this.#scene.add(mark.object);
    this.#fitter = new Fitter(box, this.#marks, () => this.#invalidate());
    // The axes' labels take up the bottom corners.
    Object.assign(this.#legends.style, axesSpec ? { right: "6px", top: "6px" } : { left: "10px", bottom: "10px" });

    canvas.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%; visibility: hidden";
    element.append(canvas, this.#overlay, this.#legends);
    this.#handleContextLoss(environment);
    this.#warmUp();
    this.#resize();
    this.#observer.observe(element);
    this.#observePixelRatio();
  }

  /** @param {Frame} frame @param {Frame} changed */
  draw(frame, changed) {
    const previousFrame = this.#frame;
    this.#frame = { ...frame };
    const layers = this.#layers.filter((layer) => layer in changed || previousFrame?.[layer] && !frame[layer]);
    if (previousFrame && !layers.length) return;
    const pending = this.#changed ??= {};
    for (const layer of layers) pending[layer] = { ...pending[layer], ...changed[layer] };
    this.#invalidate();
  }

  /** @param {number} x @param {number} y @param {number} reach */
  locatePointer(x, y, reach) {
    return { ...this.#orbit.unproject(x, y, reach), ...pickRow(this.#marks, x, y, reach) };
  }

  /** @param {number} dx @param {number} dy @param {boolean} shift */
  drag(dx, dy, shift) {
    this.#orbit.drag(dx, dy, shift);
    this.#invalidate();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#orbit.zoom(factor);
    this.#invalidate();
  }

  resetView() {
    this.#orbit.resetView();
    this.#fitter.invalidateHistory(true);
    this.#invalidateMarks();
  }

  /** @param {import("./colours.js").ColourMapper} mapColour */
  setTheme(mapColour) {
    this.#context.mapColour = createColourResolver(mapColour, this.#black, this.#context.reportError);
    this.#context.uniforms.background.value.set(parseColour(mapColour(this.#background)) ?? this.#background);
    for (const mark of this.#marks) mark.applyTheme();
    this.#updateLegends();
    this.#invalidateMarks();
  }

  /** @param {Record<string, any>} settings */
  applySettings(settings) {
    for (const mark of this.#marks) mark.applySettings(settings);
    this.#orbit.applySettings(settings);
    // Pausing does not change the data.
    const settingsKey = JSON.stringify({ ...settings, paused: undefined });
    if (this.#frame && settingsKey !== this.#settingsKey) this.#fitter.invalidateHistory(false);
    this.#settingsKey = settingsKey;
    this.#updateLegends();
    this.#invalidateMarks();
  }

  /** @returns {Promise<void>} */
  waitForPaint() {
    return this.#needsRender && this.#frame
      ? new Promise((resolve) => this.#paintCallbacks.push(resolve))
      : Promise.resolve();
  }

  renderToCanvas(ratio = this.#idleRatio) {
    this.#advance(0);
    this.#render(Math.max(ratio, this.#isSoftware ? 2 : 1));
    return this.#canvas;
  }

  dispose() {
    cancelAnimationFrame(this.#frameRequestId);
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#lossTimer);
    this.#fitter.dispose();
    this.#frame = null;
    this.#observer.disconnect();
    this.#lifetime.abort();
    for (const resolve of this.#paintCallbacks) resolve();
    for (const mark of this.#marks) mark.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
    this.#canvas.remove();
    this.#overlay.remove();
    this.#legends.remove();
  }

  /** Without multisampling, an idle scene is antialiased by supersampling. */
  get #idleRatio() {
    return this.#isSoftware ? Math.max(devicePixelRatio, 2) : devicePixelRatio;
  }

  /** Update the marks from the frame before the next render. */
  #invalidateMarks() {
    this.#changed ??= {};
    this.#invalidate();
  }

  #invalidate() {
    this.#needsRender = true;
    if (this.#frame) this.#frameRequestId ||= requestAnimationFrame(this.#handleFrame);
  }

  /** @param {number} now */
  #handleFrame = (now) => {
    const elapsedMs = this.#lastRenderMs === null ? null : now - this.#lastRenderMs;
    if (elapsedMs !== null) this.#resolution.recordFrameTime(elapsedMs);
    this.#lastRenderMs = this.#needsRender ? now : null;
    // The animation frame after a render is requested even with nothing to draw, to measure the render's duration.
    this.#frameRequestId = this.#needsRender ? requestAnimationFrame(this.#handleFrame) : 0;
    if (!this.#needsRender) return;
    this.#needsRender = this.#advance(elapsedMs || 16);
    const { ratio } = this.#resolution;
    this.#render(ratio);
    for (const resolve of this.#paintCallbacks.splice(0)) resolve();
    clearTimeout(this.#idleTimer);
    if (ratio < this.#idleRatio) this.#idleTimer = setTimeout(() => this.#render(this.#idleRatio), IDLE_DELAY_MS);
  };

  /** Update the fit, the camera and the marks, and return whether any is still moving. @param {number} elapsedMs */
  #advance(elapsedMs) {
    const frame = this.#frame, changed = this.#changed, marks = this.#marks;
    if (!frame) return false;
    this.#changed = null;
    for (const mark of marks) mark.bindFrame(frame, changed ?? {});
    if (changed) this.#fitter.measure();
    const isEasing = this.#fitter.advance(elapsedMs), isMoving = this.#orbit.update(elapsedMs, frame);
    if (changed || isEasing || this.#orbit.isFollowing || this.#orbit.transform.revision !== this.#transformRevision) {
      this.#transformRevision = this.#orbit.transform.revision;
      for (const mark of marks) mark.updateBuffers();
      for (const mark of marks) if (mark instanceof Floor) mark.updateShadows(marks);
      this.#canvas.style.visibility = "";
    }
    if (this.#getLegendKey() !== this.#legendKey) this.#updateLegends();
    return isEasing || isMoving;
  }

  /** @param {number} ratio Drawn pixels per CSS pixel. */
  #render(ratio) {
    const canvas = this.#canvas, { uniforms, lightDirection } = this.#context, { camera } = this.#orbit;
    if (this.#context.isClipped) updateClipUniforms(this.#clipLimits, this.#context);
    const [width, height] = uniforms.stageSize.value.toArray().map((side) => Math.ceil(side * ratio));
    if (width !== canvas.width || height !== canvas.height) this.#renderer.setSize(width, height, false);
    uniforms.pixelRatio.value = ratio;
    uniforms.keyLight.value.fromArray(lightDirection).transformDirection(camera.matrixWorldInverse);
    uniforms.upDirection.value.set(0, 1, 0).transformDirection(camera.matrixWorldInverse);
    for (const mark of this.#marks) mark.onBeforeRender(this.#marks);
    this.#renderer.render(this.#scene, camera);
  }

  /** Draw every mark on one hidden pixel. Drivers compile at the first draw, and this one is while Python loads. */
  #warmUp() {
    for (const mark of this.#marks) {
      mark.applyTheme();
      mark.warmUp();
    }
    this.#render(1);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#element;
    if (!width || !height) return;
    this.#context.uniforms.stageSize.value.set(width, height);
    this.#resolution.area = width * height;
    this.#updateLegendInset();
    this.#orbit.resize(width, height);
    this.#invalidate();
  }

  #observePixelRatio() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      this.#invalidate();
      this.#observePixelRatio();
    }, { once: true, signal: this.#lifetime.signal });
  }

  /** three.js rebuilds its buffers and programs by itself. @param {StageEnvironment} environment */
  #handleContextLoss(environment) {
    const { signal } = this.#lifetime;
    const reportLoss = () => environment.fail(new Error(translate("webgl_lost")));
    const startLossTimer = () =>
      this.#lossTimer = setTimeout(() => document.hidden ? startLossTimer() : reportLoss(), CONTEXT_RESTORE_TIMEOUT_MS);
    this.#canvas.addEventListener("webglcontextlost", startLossTimer, { signal });
    this.#canvas.addEventListener("webglcontextrestored", () => {
      clearTimeout(this.#lossTimer);
      this.#invalidate();
    }, { signal });
  }

  #getLegends() {
    return this.#marks.flatMap(({ isVisible, colourMap, colourScale }) =>
      isVisible && colourMap?.label && colourScale ? [{ colourMap, ends: colourScale.ends }] : []
    );
  }

  #getLegendKey() {
    return this.#getLegends().map(({ ends }) => ends).join();
  }

  #updateLegends() {
    this.#legendKey = this.#getLegendKey();
    this.#legends.replaceChildren(
      ...this.#getLegends().map(({ colourMap, ends }) => createLegend(colourMap, ends, this.#context)),
    );
    this.#updateLegendInset();
  }

  #updateLegendInset() {
    const { x: width, y: height } = this.#context.uniforms.stageSize.value;
    const needsInset = this.#legends.hasChildNodes() && width < MIN_CORNER_LEGEND_ASPECT * height;
    this.#orbit.topInset = needsInset ? LEGEND_INSET_PX : 0;
  }
}

/**
 * Fetch a texture once the figure is live, so that it never delays start-up.
 * @param {string} name
 * @param {StageEnvironment} environment
 * @returns {Promise<HTMLImageElement>}
 */
async function loadImage(name, environment) {
  await environment.ready;
  return new Promise((resolve) => {
    const image = new Image();
    image.crossOrigin = "anonymous";
    image.onload = () => resolve(image);
    image.onerror = async () =>
      environment.fail(
        new Error(await findPolicyMessage(image.src, name) ?? translate("texture_failed", { name })),
      );
    image.src = environment.getFileUrl(name);
  });
}
