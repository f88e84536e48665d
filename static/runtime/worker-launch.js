// Creates the worker. The guard includes this module, so that Python loads in parallel with the page's own modules.

import { getConfig } from "../util/config.js";

/** @import { Boot } from "./worker-client.js" */

/** A worker's script must be of the page's own origin, but may import from any. @param {URL} url */
export function getEntryUrl(url) {
  if (url.origin === self.origin) return url;
  const script = `import ${JSON.stringify(url.href)};`;
  // A sandboxed frame has no origin, so not even a blob is its own.
  if (self.origin === "null") return `data:text/javascript,${encodeURIComponent(script)}`;
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

/**
 * Start a worker that loads Python and the model's files. Return a function that returns the worker, or undefined if it
 * has failed. `Runtime` then creates another, and diagnoses the failure.
 * @param {Boot} boot
 * @param {string} siteUrl
 * @returns {() => Worker | undefined}
 */
export function launchWorker(boot, siteUrl) {
  /** @type {Worker | undefined} */
  let worker;
  try {
    worker = new Worker(getEntryUrl(new URL(boot.worker.name, siteUrl)), { type: "module" });
    worker.onerror = (event) => {
      event.preventDefault();
      worker?.terminate();
      worker = undefined;
    };
    worker.postMessage({ boot, site: siteUrl, config: getConfig() });
  } catch {
    worker = undefined;
  }
  return () => worker;
}
