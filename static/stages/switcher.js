// Shows one of several stages, selected by a setting. Each is created on first use.

import { translate } from "../util/config.js";

/** @import { Frame, Stage, StagePoint } from "../util/types.js" */
/** @typedef {{value: any, element: HTMLElement, create: (fail: FailureHandler) => Promise<Stage>}} StageOption */
/** @typedef {(error: Error) => void} FailureHandler */
/**
 * @typedef {object} SwitcherCallbacks
 * @property {(value: any, error: Error) => void} onFallback A stage has failed, and the one for `value` replaces it.
 * @property {FailureHandler} fail Every stage has failed.
 */

/** @implements {Stage} */
export class StageSwitcher {
  /** @type {Map<StageOption, Promise<Stage>>} */ #creations = new Map();
  /** @type {Set<StageOption>} */ #failedOptions = new Set();
  /** @type {Stage | undefined} */ #activeStage;
  /** @type {StageOption | undefined} */ #requestedOption;
  #pendingSwitch = Promise.resolve();
  /** @type {Frame | undefined} */ #frame;
  /** @type {Record<string, any>} */ #settings = {};
  #mapColour = (/** @type {string} */ colour) => colour;

  /** @param {string} setting @param {StageOption[]} options @param {SwitcherCallbacks} callbacks */
  constructor(setting, options, callbacks) {
    this.setting = setting;
    this.options = options;
    this.callbacks = callbacks;
  }

  /** @param {Record<string, any>} settings */
  applySettings(settings) {
    this.#settings = settings;
    this.#activeStage?.applySettings(settings);
    const option = this.options.find(({ value }) => value === settings[this.setting]);
    if (option && option !== this.#requestedOption) this.#requestOption(option);
  }

  /** @param {StageOption} option */
  #requestOption(option) {
    this.#requestedOption = option;
    this.#pendingSwitch = this.#activate(option).catch((error) => this.#handleFailure(option, error));
  }

  /**
   * Discard a failed stage, so that selecting it again creates a new one.
   * @param {StageOption} option
   * @param {Error} error
   */
  #handleFailure(option, error) {
    const creation = this.#creations.get(option);
    this.#creations.delete(option);
    this.#failedOptions.add(option);
    if (option === this.#requestedOption) {
      const other = this.options.find((candidate) => !this.#failedOptions.has(candidate));
      if (!other) return this.callbacks.fail(error);
      this.#requestOption(other);
      this.callbacks.onFallback(other.value, error);
    }
    this.#pendingSwitch.then(() => creation).then((stage) => stage?.dispose(), () => {});
  }

  /** The previous stage stays visible until the next has painted. @param {StageOption} option */
  async #activate(option) {
    const creation = this.#creations.get(option) ?? option.create((error) => this.#handleFailure(option, error));
    this.#creations.set(option, creation);
    const stage = await creation;
    this.#failedOptions.delete(option);
    if (option !== this.#requestedOption) return stage.setHidden?.(stage !== this.#activeStage);
    this.inspect();
    this.endGesture();
    this.#activeStage?.setHidden?.(true);
    this.#activeStage = stage;
    stage.setHidden?.(false);
    stage.setTheme(this.#mapColour);
    stage.applySettings(this.#settings);
    if (this.#frame) stage.draw(this.#frame, this.#frame);
    await stage.waitForPaint();
    if (option !== this.#requestedOption) return;
    for (const other of this.options) other.element.classList.toggle("inactive", other !== option);
  }

  get navigable() {
    return this.#activeStage?.navigable;
  }

  get inspectable() {
    return this.#activeStage?.inspectable;
  }

  /** @param {StagePoint} [point] */
  inspect(point) {
    this.#activeStage?.inspect?.(point);
  }

  /** @param {StagePoint} point */
  hasControlAt(point) {
    return Boolean(this.#activeStage?.hasControlAt?.(point));
  }

  /** @param {StagePoint} point @param {number} clickCount */
  click(point, clickCount) {
    this.#activeStage?.click?.(point, clickCount);
  }

  /** @param {StagePoint} point */
  beginGesture(point) {
    this.#activeStage?.beginGesture?.(point);
  }

  endGesture() {
    this.#activeStage?.endGesture?.();
  }

  /** @param {Frame} frame @param {Frame} changed */
  draw(frame, changed) {
    this.#frame = frame;
    this.#activeStage?.draw(frame, changed);
  }

  /** @param {(colour: string) => string} mapColour */
  setTheme(mapColour) {
    this.#mapColour = mapColour;
    this.#activeStage?.setTheme(mapColour);
  }

  /** @param {number} x @param {number} y @param {number} reach */
  locatePointer(x, y, reach) {
    return this.#requiredStage.locatePointer(x, y, reach);
  }

  /** @param {number} dx @param {number} dy @param {boolean} shift */
  drag(dx, dy, shift) {
    this.#requiredStage.drag(dx, dy, shift);
  }

  /** @param {number} factor @param {number} x @param {number} y */
  zoom(factor, x, y) {
    this.#requiredStage.zoom(factor, x, y);
  }

  resetView() {
    for (const creation of this.#creations.values()) creation.then((stage) => stage.resetView(), () => {});
  }

  async waitForPaint() {
    for (let awaited; awaited !== this.#pendingSwitch;) await (awaited = this.#pendingSwitch);
    await this.#requiredStage.waitForPaint();
  }

  /** @param {number} [ratio] */
  renderToCanvas(ratio) {
    return this.#requiredStage.renderToCanvas(ratio);
  }

  dispose() {
    this.#requestedOption = undefined;
    for (const creation of this.#creations.values()) creation.then((stage) => stage.dispose(), () => {});
  }

  get #requiredStage() {
    if (!this.#activeStage) throw new Error(translate("stage_failed"));
    return this.#activeStage;
  }
}
