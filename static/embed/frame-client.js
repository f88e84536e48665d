// The frame's side of <live-fig>: connects to the shared worker, serves the element's calls, and posts state changes.

import { InterruptionError } from "../runtime/worker-client.js";
import { throttle } from "../util/throttle.js";
import { getChanges } from "../client/work/changes.js";
import { FrameTheme } from "./frame-theme.js";
import { translate } from "../util/config.js";

/** @import { createPageApi } from "../figure/api.js" */
/** @import { Figure } from "../figure/figure.js" */
/** @import { FigureNavigation } from "../figure/navigation.js" */
/** @import { SavedWork } from "../client/work/database.js" */
/** @import { WorkStore } from "../client/work/store.js" */

/** How stale the element's copy of the layers may be until the host page first reads it. */
const IDLE_SYNC_INTERVAL_MS = 500;

export const isInElement = document.documentElement.hasAttribute("data-hosted");

/**
 * Request a player and Bokeh's scripts from the element.
 * @param {string} hub The URL of the site's hub, relative to the site's root.
 * @param {string} model
 * @returns {{player: MessagePort, control: MessagePort, scripts?: Promise<string[]>}}
 */
export function connectToElement(hub, model) {
  const control = new MessageChannel(), player = new MessageChannel(), scriptChannel = new MessageChannel();
  parent.postMessage({ message: "connect", hub, model }, "*", [control.port2, player.port2, scriptChannel.port2]);
  /** @type {Promise<string[]>} */
  const scripts = new Promise((resolve) => scriptChannel.port1.onmessage = ({ data }) => resolve(data));
  // In a sandboxed page, no frame may read another's blob URLs.
  return { player: player.port1, control: control.port1, scripts: origin === "null" ? undefined : scripts };
}

/**
 * @param {MessagePort} port
 * @param {{figure: Figure, api: ReturnType<typeof createPageApi>, store: WorkStore, navigation: FigureNavigation}}
 *   parts
 * @returns {Promise<{key?: string, work?: SavedWork}>} The element's first message: its storage key, and any work.
 */
export function serveElement(port, { figure, api, store, navigation }) {
  const { session, status } = figure;
  const { promise: firstMessage, resolve: receiveMessage } = Promise.withResolvers();
  // The element's copy outlives this frame, even where storage is denied.
  let sentParts = new Map();
  store.addEventListener("change", () => {
    port.postMessage({ work: getChanges(store.current, sentParts) });
    sentParts = store.current.parts;
  });
  /** Layers that have changed since they were last sent. @type {Set<string>} */
  const staleLayers = new Set();
  let isSubscribed = false;

  function sendLayers() {
    if (!staleLayers.size) return;
    const layers = Object.fromEntries([...staleLayers].map((name) => [name, session.frame[name]]));
    // Cloning an array loses its shape.
    const shapes = Object.entries(layers).flatMap(([layer, columns]) =>
      Object.entries(columns).flatMap(([column, values]) => {
        const shape = /** @type {{shape?: number[]}} */ (values)?.shape;
        return shape ? [[layer, column, shape]] : [];
      })
    );
    staleLayers.clear();
    port.postMessage({ layers, shapes });
  }
  const scheduleLayers = throttle(IDLE_SYNC_INTERVAL_MS, sendLayers);
  const getPlaybackState = () => ({ settings: session.settings, playing: figure.clock.playing });

  session.on("frame", (changed) => {
    for (const name of Object.keys(changed)) staleLayers.add(name);
    if (isSubscribed) sendLayers();
    else scheduleLayers();
    port.postMessage({ readouts: session.readouts });
  });
  session.on("settings", () => port.postMessage(getPlaybackState()));
  figure.addEventListener("playing", () => port.postMessage(getPlaybackState()));
  session.on("failed", (error) => {
    const state = {
      state: "error",
      message: error.message,
      cause: typeof error.cause === "string" ? error.cause : undefined,
    };
    port.postMessage(error instanceof InterruptionError ? { restart: true } : { state });
    port.close();
  });
  figure.ready.then(() => {
    sendLayers();
    port.postMessage({ ...getPlaybackState(), state: { state: "live" } });
  }, () => {});

  const { set, play, pause, reset, step, seek, call } = api;
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const methods = {
    ...{ set, play, pause, reset, step, seek, call },
    ready: () => {},
    restarted: () => status.showToast(translate("figure_restarted")),
    reopen: (query) => navigation.changeSource(query).then(() => port.postMessage(getPlaybackState())),
  };
  const frameTheme = new FrameTheme();
  port.onmessage = async ({ data }) => {
    receiveMessage(data);
    if (data.entryKey) store.anchorToEntry(data.entryKey);
    if (data.theme) frameTheme.setTheme({ ...data.themeValues, scheme: data.theme });
    if (data.fontFiles) frameTheme.setFonts(data.fontFiles);
    if (data.isSubscribed) isSubscribed = true;
    if (!data.method) return sendLayers();
    try {
      await figure.ready;
      const value = await methods[data.method](...data.values);
      sendLayers();
      port.postMessage({ id: data.id, value });
    } catch (error) {
      port.postMessage({ id: data.id, error });
    }
  };
  return firstMessage;
}
