// A worker inside a frame that has an opaque origin, and whose Content-Security-Policy allows no network request.

import { createElement } from "../../util/dom.js";
import { createTransport } from "../../runtime/worker-client.js";
import { formatPolicyMessage } from "../../runtime/policy.js";
import { isSingleFile } from "../../util/environment.js";
import { resolveSiteUrl } from "../../runtime/resources.js";
import { getConfig, translate } from "../../util/config.js";

/** @import { Transport } from "../../util/types.js" */

/** The sources that the page's own policy must allow, since the frame inherits that too. */
const REQUIRED_DIRECTIVES = "worker-src 'self' data:; script-src 'self' blob: 'wasm-unsafe-eval'";
/** How long the frame's script may take to respond, once the frame has loaded. */
const HANDSHAKE_TIMEOUT_MS = 10_000;

/**
 * Return the frame's HTML. A nonce allows its script, so that the worker, which has none, can import no URL.
 * @param {{name: string, code: string}} script
 */
function createFrameHtml({ name, code }) {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const policy =
    `default-src 'none'; script-src 'nonce-${nonce}' blob: data: 'wasm-unsafe-eval'; worker-src blob: data:`;
  const scripts = [createElement("script", { textContent: code })];
  // The file runs where the page's policy blocks inline scripts. Only the first copy to run has any effect.
  if (!isSingleFile()) scripts.push(createElement("script", { src: resolveSiteUrl(name) }));
  for (const script of scripts) script.setAttribute("nonce", nonce);
  const meta = createElement("meta", { httpEquiv: "Content-Security-Policy", content: policy });
  return [meta, ...scripts].map((element) => element.outerHTML).join("");
}

/**
 * Start a player in a new sandbox. Closing the transport removes the frame, which ends the worker even in a loop.
 * @param {{boot: unknown, files: Map<string, Uint8Array>}} runtime
 * @param {{name: string, code: string}} frameScript
 * @returns {Transport}
 */
export function createSandbox(runtime, frameScript) {
  const status = new MessageChannel(), player = new MessageChannel();
  /** @type {Error | undefined} */
  let failure;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let handshakeTimer;
  /** @param {Error} [error] */
  function close(error) {
    failure ??= error;
    clearTimeout(handshakeTimer);
    transport.close();
    status.port1.close();
    frame.remove();
  }
  const transport = createTransport(player.port1, { failed: close });
  status.port1.onmessage = ({ data }) => {
    clearTimeout(handshakeTimer);
    if (data.isBlocked) close(new Error(formatPolicyMessage(translate("editor_policy_subject"), REQUIRED_DIRECTIVES)));
    else if ("failed" in data) close(new Error(data.failed || translate("worker_not_started")));
  };

  const frame = createElement("iframe", { hidden: true });
  frame.setAttribute("sandbox", "allow-scripts");
  frame.srcdoc = createFrameHtml(frameScript);
  frame.addEventListener("load", () => {
    frame.contentWindow?.postMessage({ runtime, config: getConfig() }, "*", [status.port2, player.port2]);
    handshakeTimer = setTimeout(close, HANDSHAKE_TIMEOUT_MS, new Error(translate("editor_sandbox_failed")));
  }, { once: true });
  document.body.append(frame);

  return {
    request: (request, attachment) =>
      transport.request(request, attachment).catch((error) => Promise.reject(failure ?? error)),
    close: () => close(),
  };
}
