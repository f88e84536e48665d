// The element's side of the page API: sends calls to the frame, and caches the figure's last state.

import { applyChanges } from "../client/work/changes.js";

/** @import { Frame } from "../util/types.js" */
/** @import { SavedWork } from "../client/work/database.js" */
/** @typedef {{message: object, resolve: (value: any) => void, reject: (error: Error) => void}} PendingCall */

export class FrameProxy {
  /** @type {Record<string, any>} */ settings = {};
  /** @type {Record<string, any>} */ readouts = { steps: 0 };
  playing = false;
  /** The reader's work, which the next frame continues from. @type {SavedWork | undefined} */ work;

  /** @type {Frame} */ #layers = {};
  /** Pending calls survive a frame, and are sent again to the next one. @type {Map<number, PendingCall>} */
  #pendingCalls = new Map();
  /** @type {MessagePort | undefined} */ #port;
  /** @type {Error | undefined} */ #failure;
  #lastCallId = 0;
  #isSubscribed = false;
  #emit;

  /** @param {(type: string, detail?: any) => void} emit */
  constructor(emit) {
    this.#emit = emit;
  }

  /** Accept calls again, since a frame is loading. */
  clearFailure() {
    this.#failure = undefined;
  }

  /** @param {MessagePort} port @param {string} key The storage key for the reader's work. */
  attach(port, key) {
    this.detach();
    this.#port = port;
    this.#layers = {};
    port.onmessage = ({ data }) => this.#handleMessage(data);
    this.postMessage({ key, work: this.work, isSubscribed: this.#isSubscribed });
    for (const { message } of this.#pendingCalls.values()) this.postMessage(message);
  }

  detach() {
    this.#port?.close();
    this.#port = undefined;
    this.playing = false;
  }

  /** @param {object} message */
  postMessage(message) {
    this.#port?.postMessage(message);
  }

  /** @param {string} method @param {any[]} values @returns {Promise<any>} */
  callMethod(method, values) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const message = structuredClone({ id: ++this.#lastCallId, method, values });
      this.#pendingCalls.set(message.id, { message, resolve, reject });
      this.postMessage(message);
    });
  }

  /** Layers are large, so they are copied on every frame only after the host page has called this. */
  frame() {
    if (!this.#isSubscribed) this.postMessage({ isSubscribed: this.#isSubscribed = true });
    return { ...this.#layers };
  }

  /** Reject all calls until `clearFailure`. @param {Error} error */
  fail(error) {
    this.#failure = error;
    this.playing = false;
    for (const { reject } of this.#pendingCalls.values()) reject(error);
    this.#pendingCalls.clear();
  }

  /** @param {any} message From frame-client.js. */
  #handleMessage({ layers = {}, shapes = [], settings, readouts, playing, work, state, restart, id, value, error }) {
    Object.assign(this.#layers, layers);
    for (const [layer, column, shape] of shapes) layers[layer][column].shape = shape;
    const hasToggled = playing !== undefined && playing !== this.playing;
    const haveSettingsChanged = settings && JSON.stringify(settings) !== JSON.stringify(this.settings);
    this.settings = settings ?? this.settings;
    this.readouts = readouts ?? this.readouts;
    this.playing = playing ?? this.playing;
    if (work) this.work = applyChanges(this.work, work);

    if (restart) this.#emit("restart");
    if (state) this.#emit("state", state);
    if (haveSettingsChanged) this.#emit("settingschange", structuredClone(settings));
    if (hasToggled) this.#emit("playingchange", { playing });
    if (readouts) this.#emit("readouts", structuredClone(readouts));
    const call = this.#pendingCalls.get(id);
    this.#pendingCalls.delete(id);
    if (error) call?.reject(error);
    else call?.resolve(value);
  }
}
