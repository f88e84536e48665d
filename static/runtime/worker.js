// Runs one interpreter, with one player for each MessagePort that it receives.
//
// A port carries requests as strings or as {request, attachment}, and null to close. It answers each with an
// ArrayBuffer, and also sends {progress, label} while loading and {failed} when the player is lost. With the last
// progress comes a direct port for requests, which bypasses the page's relay. The worker itself answers pings, and
// reports which player is about to run, so that a hang can be attributed to the right figure. A message with no port
// and a `boot` starts the downloads and Python ahead of the first player. If it also has `files`, they replace the site.

import { bindExchange } from "./exchange.js";
import { linkKernels } from "./kernels.js";
import { fetchArchive, getDownloadFraction, loadPython } from "./loading.js";
import { setMemoryFiles } from "./runtime-files.js";
import { getConfig, setConfig, translate } from "../util/config.js";

/** @import { Archive } from "./archive.js" */
/** @import { Config } from "../util/config.js" */
/** @import { Boot } from "./worker-client.js" */

const PROGRESS_INTERVAL_MS = 100;
/** The part of the progress bar that the download fills. */
const DOWNLOAD_PROGRESS_FRACTION = 0.9;

/** @type {ReturnType<typeof loadPython> | undefined} */
let pythonStartup;
/** Archives that are mounted or downloading, by name. @type {Map<string, Promise<Archive>>} */
const archives = new Map();

/** The player that the page attributes a hang to, until the next ping. @type {number | undefined} */
let reportedPlayerId;

/** @param {{activePlayerId?: number, isLoading?: boolean}} status */
function postStatus(status) {
  reportedPlayerId = status.isLoading ? undefined : status.activePlayerId;
  self.postMessage(status);
}

self.onmessage = ({ data, ports: [port] }) => {
  if (port) servePlayer(port, data);
  else if (data.boot) preloadPython(data);
  else postStatus({});
};

/**
 * The first player reports any failure.
 * @param {{boot: Boot, site: string, config: Config, files?: Map<string, Uint8Array<ArrayBuffer>>}} request
 */
function preloadPython({ boot, site, config, files }) {
  setConfig(config);
  if (files) setMemoryFiles(files);
  (pythonStartup ??= loadPython(boot, site)).catch(() => {});
  fetchParts(boot, site);
}

/** Start the download of each of a model's archives, unless it has started. @param {Boot} boot @param {string} site */
function fetchParts(boot, site) {
  return boot.parts.map((part) => {
    const archive = archives.get(part.name) ?? fetchArchive(part, site);
    archives.set(part.name, archive);
    archive.catch(() => archives.delete(part.name));
    return archive;
  });
}

/** @param {MessagePort} port @param {{id: number, boot: Boot, site: string, config: Config}} request */
async function servePlayer(port, { id, boot, site, config }) {
  setConfig(config);
  /** @param {unknown} error */
  const reportError = (error) => {
    const isFatal = /** @type {any} */ (error)?.pyodide_fatal_error;
    const failed = error instanceof Error ? error.message : String(error);
    if (isFatal) self.postMessage({ failed: translate("python_crashed", { reason: failed }), faultyPlayerId: id });
    else port.postMessage({ failed });
  };
  const reportProgress = () => {
    const fraction = getDownloadFraction(boot);
    const label = fraction < 1 ? translate("downloading_python") : translate("starting_python");
    port.postMessage({ progress: DOWNLOAD_PROGRESS_FRACTION * fraction, label });
  };
  const progressTimer = setInterval(reportProgress, PROGRESS_INTERVAL_MS);
  try {
    const player = await loadPlayer(id, boot, site);
    const { port1: directPort, port2 } = new MessageChannel();
    port.postMessage({ progress: 1, label: translate("starting_model") }, [port2]);
    // The port has buffered any requests sent during loading.
    port.onmessage = directPort.onmessage = function ({ data }) {
      try {
        if (data === null) {
          player.destroy();
          directPort.close();
          return port.close();
        }
        if (reportedPlayerId !== id) postStatus({ activePlayerId: id });
        const reply = player.exchange(data.request ?? data, data.attachment);
        this.postMessage(reply, [reply]);
      } catch (error) {
        reportError(error);
      }
    };
  } catch (error) {
    reportError(error);
  } finally {
    clearInterval(progressTimer);
  }
}

/** @param {number} id @param {Boot} boot @param {string} site */
async function loadPlayer(id, boot, site) {
  pythonStartup ??= loadPython(boot, site);
  // A retry needs a new worker if Python failed to start.
  pythonStartup.catch((error) => self.postMessage({ failed: error.message ?? String(error) }));
  const [{ pyodide, fileSystem, storeSnapshot }, parts] = await Promise.all([
    pythonStartup,
    Promise.all(fetchParts(boot, site)),
  ]);
  // For the browser's console, and for benchmarks.
  Object.assign(self, { pyodide, pythonMemory: pyodide._module.memory });

  /** Run `call`, and throw a download error in preference to the OSError that it caused. @param {() => any} call */
  const runGuarded = (call) => {
    fileSystem.failure = undefined;
    try {
      const result = call();
      if (!fileSystem.failure) return result;
    } catch (error) {
      if (!fileSystem.failure) throw error;
    }
    throw fileSystem.failure;
  };

  postStatus({ activePlayerId: id, isLoading: true });
  runGuarded(() => {
    for (const part of parts) fileSystem.mountArchive(part);
    pyodide.runPython("__import__('sys').path_importer_cache.clear(); __import__('sims.runtime.player'); None");
  });
  // The first player to get here finds an interpreter that no model and no request has reached.
  storeSnapshot();
  const exchange = runGuarded(() => {
    for (const part of parts) linkKernels(pyodide, part);
    // A JSON object of strings is also a Python literal.
    const playerStrings = JSON.stringify(getConfig().playerStrings ?? {});
    pyodide.runPython(`__import__("sims.messages").messages.translations.update(${playerStrings})`);
    const playerModule = JSON.stringify(boot.playerModule ?? "sims.runtime.player");
    return bindExchange(
      pyodide,
      `__import__(${playerModule}, fromlist=["Player"]).Player.load(${JSON.stringify(boot.model)}).exchange_bytes`,
    );
  });
  return {
    /** @param {string} request @param {Uint8Array} [attachment] @returns {ArrayBuffer} */
    exchange: (request, attachment) => runGuarded(() => exchange.call(request, attachment)),
    destroy: () => exchange.destroy(),
  };
}
