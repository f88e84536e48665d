// Loads every file that a worker with no network needs for this page's model. See app/runtime/offline.py.

import { readBoot } from "./resources.js";
import { readSiteFile, readSiteFiles } from "./site-files.js";

/** @import { Boot } from "./worker-client.js" */
/** @typedef {{boot: Boot, files: Map<string, Uint8Array<ArrayBuffer>>}} OfflineRuntime */

/** @type {OfflineRuntime | undefined} */
let cachedRuntime;

/**
 * Return what `createMemoryWorker` takes. The result is shared, so copy its buffers and do not transfer them.
 * @param {(fraction: number) => void} [onProgress]
 * @returns {Promise<OfflineRuntime>}
 */
export async function loadOfflineRuntime(onProgress) {
  if (cachedRuntime) return cachedRuntime;
  const { boot, files } = JSON.parse(new TextDecoder().decode(await readSiteFile(readBoot().offline)));
  return cachedRuntime = { boot, files: await readSiteFiles(files, onProgress) };
}
