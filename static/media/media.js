// Binds a figure's picture and sound controls. This is a bundle of its own, which only such a figure loads.

import { openCamera } from "./camera.js";
import { bindChooser } from "./chooser.js";
import { DeviceControl } from "./device-control.js";
import { listenToFiles } from "./drop-and-paste.js";
import { openMicrophone } from "./microphone.js";
import { bindPlayback } from "./playback.js";
import { queryRequired } from "../util/dom.js";
import { setConfig } from "../util/config.js";

/** @import { Chooser } from "./chooser.js" */
/** @import { MediaContext, MediaControl } from "./types.js" */

/**
 * @param {MediaContext} context
 * @returns {Promise<Record<string, () => void>>} The action of each control's main button, by command.
 */
export async function bindMediaControls(context) {
  const { figure, config, signal } = context, { root, session, spec } = figure;
  // Each bundle has its own copy of config.js.
  setConfig({ ...config, strings: spec.media.strings });
  /** @type {Record<string, () => void>} */ const actions = {};
  /** @type {Chooser[]} */ const choosers = [];
  /** @type {(() => void)[]} */ const stopCallbacks = [];
  /** @type {(() => void)[]} */ const playbackStopCallbacks = [];

  for (const control of /** @type {MediaControl[]} */ (spec.controls)) {
    if (!control.media) continue;
    const element = queryRequired(root, `[data-control="${control.name}"]`), { kind, device } = control.media;
    if (kind === "playback") {
      const { toggle, stop } = bindPlayback(context, control, await context.getView(`control-${control.name}`));
      actions[control.name] = toggle;
      playbackStopCallbacks.push(stop);
      continue;
    }
    const openDevice = device === "camera" ? openCamera : openMicrophone;
    const deviceControl = device && new DeviceControl(context, control, element, openDevice);
    // The microphone would record the figure's own sound.
    if (deviceControl && device === "microphone") {
      deviceControl.addEventListener("start", () => playbackStopCallbacks.forEach((stop) => stop()));
    }
    const stopDevice = () => deviceControl?.stop();
    const chooser = bindChooser(context, control, element, stopDevice);
    actions[control.name] = chooser.open;
    choosers.push(chooser);
    stopCallbacks.push(stopDevice);
  }
  listenToFiles(context, choosers);

  const stopAll = () => [...stopCallbacks, ...playbackStopCallbacks].forEach((stop) => stop());
  const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || stopAll());
  observer.observe(root);
  figure.addEventListener("playing", () => figure.clock.playing || stopAll());
  figure.addEventListener("replace", stopAll);
  // Removing a figure also fails its session.
  session.on("failed", stopAll);
  document.addEventListener("visibilitychange", () => document.hidden && stopAll(), { signal });
  addEventListener("pagehide", stopAll, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  return actions;
}
