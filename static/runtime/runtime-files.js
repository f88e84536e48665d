// The worker's only access to its files, which are on the site or else in memory.

import { checkSize, checkStatus, getFileName, readChunks, ResponseError } from "./download.js";
import { checkResource } from "./resources.js";
import { translate } from "../util/config.js";

/** @import { Download } from "./archive.js" */

/** How long Pyodide's scripts may lag behind the far larger downloads. */
const SCRIPT_TIMEOUT_MS = 20_000;

/** If this is set, the worker makes no request. @type {Map<string, Uint8Array<ArrayBuffer>> | undefined} */
export let memoryFiles;

/** @param {Map<string, Uint8Array<ArrayBuffer>>} files By their names in the site. */
export function setMemoryFiles(files) {
  memoryFiles = files;
}

/** @param {string} name @param {string} subject What the error names if the file is absent. */
function readMemoryFile(name, subject = name) {
  const bytes = memoryFiles?.get(name);
  if (!bytes) throw new Error(translate("file_not_offline", { name: subject }));
  return bytes;
}

/**
 * Return a file's bytes, still compressed.
 * @param {Download} file
 * @param {string} site
 * @param {RequestCache} cache
 * @param {(byteCount: number) => void} onProgress Called with the number of bytes received so far.
 */
export async function fetchFile({ name, size }, site, cache, onProgress) {
  if (memoryFiles) {
    onProgress(size);
    return readMemoryFile(name);
  }
  const bytes = new Uint8Array(size);
  let byteCount = 0;
  for await (const chunk of readChunks(new URL(name, site), size, cache)) {
    // readChunks throws at the end of a response that is longer than `size`.
    if (byteCount + chunk.length <= size) bytes.set(chunk, byteCount);
    onProgress(byteCount += chunk.length);
  }
  return bytes;
}

/**
 * As `fetchFile`, for a lazy chunk during a Python import.
 * @param {Download} chunk
 * @param {string} site
 * @param {string} path The file in the chunk that Python is reading.
 */
export function fetchFileSync({ name, size }, site, path) {
  if (memoryFiles) return readMemoryFile(name, path);
  const url = new URL(name, site).href;
  try {
    return requestSync(url, size);
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    // XMLHttpRequest has no cache mode, so a unique query bypasses the stored copy.
    return requestSync(`${url}?retry=${Date.now()}`, size);
  }
}

/** @param {string} url @param {number} size */
function requestSync(url, size) {
  const request = new XMLHttpRequest(), name = getFileName(url);
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.timeout = 25_000;
  self.postMessage({ downloading: true });
  try {
    request.send();
  } catch {
    throw new Error(translate("download_failed", { name }));
  }
  checkStatus(name, request.status);
  checkSize(name, request.response.byteLength, size);
  return new Uint8Array(request.response);
}

/** @param {Download} file @param {string} site @param {Promise<unknown>} largeDownloads Starts the timeout. */
export async function importScript({ name, size }, site, largeDownloads) {
  if (memoryFiles) return importBytes(readMemoryFile(name));
  const url = new URL(name, site).href;
  const timeout = largeDownloads.then(() =>
    new Promise((_, reject) => setTimeout(reject, SCRIPT_TIMEOUT_MS, translate("script_timeout")))
  );
  try {
    return await Promise.race([import(url), timeout]);
  } catch (error) {
    await checkResource(url, size);
    throw new Error(translate("script_failed", { name: getFileName(name), reason: error }));
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes A module's source. */
function importBytes(bytes) {
  const blob = new Blob([bytes], { type: "text/javascript" });
  // A browser may refuse a blob: URL of an opaque origin. A data: URL of this length is slower.
  return import(URL.createObjectURL(blob)).catch(async () =>
    import(`data:text/javascript;charset=utf-8,${encodeURIComponent(await blob.text())}`)
  );
}
