// Starts a figure whose player runs on the host: Panel's counterpart of page/page.js.

import { createPageApi } from "../figure/api.js";
import { embedDashboard } from "../stages/plot/bokeh-document.js";
import { Figure } from "../figure/figure.js";
import { handleRefusal, Session } from "../client/session.js";
import { setConfig, translate } from "../util/config.js";
import { importScript } from "./import-script.js";

/** @import { Status } from "../ui/status.js" */
/** @import { HostConnection } from "./transport.js" */

/** The on-demand bundles that any figure on the page has fetched, by name. @type {Record<string, any>} */
const bundles = {};
/** The most arguments that are passed to one call. */
const CHUNK_BYTE_COUNT = 8192;

/** Panel's messages from the browser are JSON. @param {Uint8Array} bytes */
function encodeBase64(bytes) {
  let text = "";
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTE_COUNT) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(offset, offset + CHUNK_BYTE_COUNT));
  }
  return btoa(text);
}

/**
 * @param {{page: any, connection: HostConnection, status: Status, themeRoot: HTMLElement, signal: AbortSignal}} parts
 */
export async function start({ page, connection, status, themeRoot, signal }) {
  // Each bundle has its own copy of config.js.
  setConfig(page.config);
  const { root } = status;
  const limits = await connection.limits;
  status.showProgress(0.6, translate("starting_model"));
  /** @type {Record<string, string>} */
  const files = {};
  signal.addEventListener("abort", () => Object.values(files).forEach(URL.revokeObjectURL));
  for (const name of page.files) {
    const type = name.endsWith(".js") ? "text/javascript" : "";
    files[name] = URL.createObjectURL(new Blob([await connection.request("file", name)], { type }));
  }

  const transport = {
    request: (/** @type {string} */ text, /** @type {Uint8Array | undefined} */ attachment) =>
      connection.request("calls", attachment ? [text, encodeBase64(attachment)] : text),
    close: () => connection.close(),
  };
  const session = new Session(transport, page.spec.settings, limits);
  const figure = new Figure(root, page.spec, session, status);
  Object.assign(root, { livefig: createPageApi(figure) });
  signal.addEventListener("abort", () => figure.dispose());
  connection.addEventListener("close", () => session.fail(/** @type {Error} */ (connection.closeError)));

  connection.addEventListener("paused", () => {
    const { paused } = connection;
    figure.ready.then(() => figure.setPlaying(!paused), () => {});
  });
  // The reply to any call includes the current state.
  connection.addEventListener("changed", () => session.call("set", {}, { merge: "changed" }).catch(handleRefusal()));
  figure.addEventListener("playing", () => connection.request("paused", figure.isPausedExplicitly).catch(() => {}));

  /** @param {string} name */
  async function importBundle(name) {
    bundles[name] ??= await importScript(await connection.request("file", name));
    bundles[name].setConfig(page.config);
    return bundles[name];
  }
  const wasPaused = connection.paused;
  const views = embedDashboard(root, page.dashboard, signal);
  views.catch((error) => session.fail(error));
  await figure.start(new URLSearchParams({ controls: page.controls, paused: String(connection.paused) }), {
    themeRoot,
    isHosted: true,
    startOver: () => figure.reopen(new URLSearchParams({ paused: String(wasPaused) }), { start_over: true }),
    getView: async (slot) => (await views)[slot],
    getFileUrl: (name) => files[name],
    importTables: () => importBundle(page.tables_script),
    importVideo: () => importBundle(page.video_script),
  }).catch((error) => session.fail(error));
}
