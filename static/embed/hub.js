// Runs in the hub, a hidden frame on the site's own origin, and holds the Python that a page's figures share.
// The page only names a model. The code for that name comes from the site.

import { fetchScripts } from "../runtime/download.js";
import { Runtime } from "../runtime/worker-client.js";
import { translate } from "../util/config.js";

/** @import { Download } from "../runtime/archive.js" */
/** @import { Boot } from "../runtime/worker-client.js" */

/** @type {{boots: Record<string, Boot>, bootsUrl: string | null, scripts: Download[]}} */
const { boots, bootsUrl, scripts } = JSON.parse(document.getElementById("boots")?.textContent ?? "");
const site = new URL("..", location.href).href;
/** The function that closes each player, by id. @type {Map<number, () => void>} */
const playerClosers = new Map();
/** @type {Runtime | undefined} */
let runtime;
/** Frames that load a script from the same URL share its compiled code. @type {Promise<string[]> | undefined} */
let scriptUrls;

/** Under `livefig serve`, add the models that were compiled after this page loaded. @param {string} url */
async function refreshBoots(url) {
  Object.assign(boots, await fetch(url, { cache: "no-store" }).then((response) => response.json()).catch(() => ({})));
}

/** @param {MessageEvent} event */
async function handleMessage({ data: { id, model }, ports: [port, scriptPort] }) {
  if (!port) {
    playerClosers.get(id)?.();
    return void playerClosers.delete(id);
  }
  if (bootsUrl && !Object.hasOwn(boots, model)) await refreshBoots(bootsUrl);
  if (!Object.hasOwn(boots, model)) return port.postMessage({ failed: translate("unknown_figure") });
  if (!runtime || runtime.failure) runtime = new Runtime(boots[model], site);
  playerClosers.set(id, runtime.startPlayer(port, boots[model], site));
  scriptUrls ??= fetchScripts(scripts, site);
  scriptUrls.then((urls) => scriptPort.postMessage(urls), (error) => {
    scriptUrls = undefined;
    port.postMessage({ failed: error.message });
  });
}

const { port1, port2 } = new MessageChannel();
/** Messages are handled in order, so that a player is never closed before it has started. */
let lastMessage = Promise.resolve();
/** @param {MessageEvent} event */
port1.onmessage = (event) => lastMessage = lastMessage.then(() => handleMessage(event)).catch(reportError);
addEventListener("pagehide", ({ persisted }) => persisted || runtime?.terminate());
parent.postMessage({ message: "hub" }, "*", [port2]);
