// Keeps one hidden frame, a hub, for each site whose figures are on the page. Their shared worker runs in it.

import { createElement } from "../util/dom.js";
import { getFileName } from "../runtime/download.js";
import { findPolicyMessage } from "../runtime/policy.js";
import { translate } from "../util/config.js";

/** How long an unused hub stays open, so that a page that replaces its figures does not restart Python. */
const IDLE_TIMEOUT_MS = 10_000;
/** How long a hub that has loaded may take to answer. */
const HANDSHAKE_TIMEOUT_MS = 3000;
/** How long the hub's document may take to load. */
const LOAD_TIMEOUT_MS = 15_000;

/** @type {Map<string, Hub>} */
const hubs = new Map();
let lastPlayerId = 0;

class Hub {
  referenceCount = 0;
  /** @type {Promise<MessagePort>} */ port;
  #container = document.createElement("div");
  #root = this.#container.attachShadow({ mode: "closed" });
  #lifetime = new AbortController();

  /** @param {URL} url */
  constructor(url) {
    this.url = url;
    this.#container.style.setProperty("display", "none", "important");
    // Only a unique query bypasses a truncated copy of a frame's document in the HTTP cache.
    this.port = this.#loadFrame(url.href).catch(() => this.#loadFrame(`${url}?retry=${Date.now()}`));
    this.port.catch(() => this.close());
    // Outside the body, which themes that navigate without a reload replace.
    document.documentElement.append(this.#container);
  }

  /** @param {string} src @returns {Promise<MessagePort>} Rejects if the frame sends no port in time. */
  #loadFrame(src) {
    const frame = createElement("iframe", { src, title: translate("hub_title") });
    this.#root.replaceChildren(frame);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(reject, LOAD_TIMEOUT_MS);
      frame.onload = () => {
        clearTimeout(timer);
        setTimeout(reject, HANDSHAKE_TIMEOUT_MS);
      };
      addEventListener("message", ({ source, ports: [port] }) => {
        if (port && source && source === frame.contentWindow) resolve(port);
      }, { signal: this.#lifetime.signal });
    });
  }

  get isOpen() {
    return this.#container.isConnected;
  }

  close() {
    this.#lifetime.abort();
    this.#container.remove();
  }
}

/**
 * Run a player of `model` until `signal` aborts.
 * @param {URL} url The hub's URL.
 * @param {string} model
 * @param {MessagePort[]} ports The frame's ports for its player and for its scripts.
 * @param {AbortSignal} signal
 */
export function joinHub(url, model, ports, signal) {
  const cached = hubs.get(url.href), hub = cached?.isOpen ? cached : new Hub(url), id = ++lastPlayerId;
  hubs.set(url.href, hub);
  hub.referenceCount++;
  hub.port.then(
    (port) => port.postMessage({ id, model }, ports),
    async () => {
      const name = getFileName(url), policyMessage = await findPolicyMessage(url, name);
      ports[0].postMessage({
        failed: policyMessage ?? translate("hub_failed", { name }),
      });
    },
  );
  signal.addEventListener("abort", () => {
    hub.port.then((port) => port.postMessage({ id }), () => {});
    hub.referenceCount--;
    setTimeout(() => hub.referenceCount || hub.close(), IDLE_TIMEOUT_MS);
  });
}
