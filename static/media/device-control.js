// The life cycle of a camera or microphone: its button, its badge on the stage, and the stream to the model.

import { checkDeviceAccess, describeDeviceError } from "./device-errors.js";
import { createElement, queryRequired } from "../util/dom.js";
import { translate } from "../util/config.js";

/** @import { MediaContext, MediaControl, SourceOpener } from "./types.js" */

/** Emits "start" when the reader starts the device. */
export class DeviceControl extends EventTarget {
  /** Aborted when the device stops. It exists from the click, before any permission. @type {AbortController | undefined} */
  #lifetime;
  /** @type {HTMLElement | undefined} */ #notice;
  #context;
  #control;
  #openSource;
  #button;
  #deviceLabel;

  /** @param {MediaContext} context @param {MediaControl} control @param {HTMLElement} element @param {SourceOpener} openSource */
  constructor(context, control, element, openSource) {
    super();
    this.#context = context;
    this.#control = control;
    this.#openSource = openSource;
    this.#deviceLabel = control.media.device === "camera" ? translate("camera") : translate("microphone");
    this.#button = /** @type {HTMLButtonElement} */ (queryRequired(element, ".device"));
    this.#button.onclick = () => this.#lifetime ? this.stop() : this.#run();
    this.#button.disabled = false;
  }

  /** End the tracks, or discard a permission request that is pending. */
  stop() {
    this.#lifetime?.abort();
  }

  /** Stream until the device stops. @param {string} [deviceId] */
  async #run(deviceId) {
    const { figure, getFileUrl, isHosted } = this.#context,
      { session, status } = figure,
      { name, media } = this.#control;
    const lifetime = this.#lifetime = new AbortController(), { signal } = lifetime;
    let sequence = 0;
    /** @param {string} message */
    const stopWithNotice = (message) => {
      if (signal.aborted) return;
      lifetime.abort();
      this.#notice = status.showNotice(translate("device_stopped", { device: this.#deviceLabel, reason: message }));
    };
    this.#notice?.remove();
    this.dispatchEvent(new Event("start"));
    const badge = this.#showBadge(signal);
    signal.addEventListener("abort", () => {
      this.#lifetime = undefined;
      if (sequence) session.call("end_stream", name).catch(() => {});
    });

    /** @param {MediaTrackConstraints} constraints */
    async function requestStream(constraints) {
      const trackConstraints = { ...constraints, ...deviceId && { deviceId: { exact: deviceId } } };
      const trackKind = media.device === "camera" ? "video" : "audio";
      const stream = await navigator.mediaDevices.getUserMedia({ [trackKind]: trackConstraints });
      for (const track of stream.getTracks()) {
        // The reader may answer the permission prompt after the figure has stopped.
        if (signal.aborted) track.stop();
        signal.addEventListener("abort", () => track.stop());
        track.onended = () => stopWithNotice(translate("device_disconnected"));
      }
      signal.throwIfAborted();
      return stream;
    }

    try {
      checkDeviceAccess(String(media.device));
      if (!figure.clock.playing) figure.setPlaying(true);
      if (isHosted) this.#notice = status.showNotice(translate("media_hosted"));
      const source = await this.#openSource(media, { requestStream, badge, getFileUrl, signal });
      signal.throwIfAborted();
      this.#showActive(badge, source.nextDeviceId);
      // One request at a time, so that a slow model builds no backlog.
      while (!signal.aborted) {
        const { header, bytes } = await source.read();
        signal.throwIfAborted();
        const argument = { command: name, sequence: sequence++, ...header };
        const { value } = await session.call("media", argument, { attachment: bytes });
        if (value === false) lifetime.abort();
      }
    } catch (error) {
      stopWithNotice(describeDeviceError(/** @type {Error} */ (error)));
    }
  }

  /** Show the badge, with its Stop button, until `signal` aborts. @param {AbortSignal} signal */
  #showBadge(signal) {
    const { root } = this.#context.figure, view = queryRequired(root, ".view");
    const template = /** @type {HTMLTemplateElement} */ (queryRequired(root, "template.device-badge"));
    const badge = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    const container = view.querySelector(".device-badges") ??
      view.appendChild(createElement("div", { className: "device-badges" }));
    container.append(badge);
    queryRequired(badge, "[role=status]").textContent = translate("device_starting", { device: this.#deviceLabel });
    queryRequired(badge, "[data-action=stop-device]").onclick = () => this.stop();
    this.#button.ariaPressed = "true";
    signal.addEventListener("abort", () => {
      if (badge.matches(":focus-within")) this.#button.focus({ preventScroll: true });
      badge.remove();
      this.#button.ariaPressed = "false";
    });
    return badge;
  }

  /** @param {HTMLElement} badge @param {string} [nextDeviceId] */
  #showActive(badge, nextDeviceId) {
    const isCamera = this.#control.media.device === "camera";
    queryRequired(badge, "[role=status]").textContent = isCamera ? translate("camera_on") : translate("microphone_on");
    badge.toggleAttribute("data-active", true);
    const switchButton = queryRequired(badge, "[data-action=switch-camera]");
    switchButton.hidden = !nextDeviceId;
    switchButton.onclick = () => {
      // A phone cannot open two cameras at once.
      this.stop();
      this.#run(nextDeviceId);
    };
  }
}
