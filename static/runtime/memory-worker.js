// Starts the worker from files in memory. It needs no network and no origin, so it runs from file:// and in a sandbox.

/** @import { Config } from "../util/config.js" */
/** @import { OfflineRuntime } from "./offline-runtime.js" */

/**
 * Create a worker that starts to load Python at once. It speaks the protocol of worker.js, with no `site`.
 * @param {OfflineRuntime} runtime Is copied.
 * @param {Config} config
 */
export function createMemoryWorker({ boot, files }, config) {
  const script = new TextDecoder().decode(files.get(boot.worker.name));
  // With an opaque origin, Chromium refuses a blob: URL for a module worker.
  const url = self.origin === "null"
    ? `data:text/javascript;charset=utf-8,${encodeURIComponent(`${script}\n//# sourceURL=worker.js`)}`
    : URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  worker.postMessage({ boot, files, config });
  return worker;
}
