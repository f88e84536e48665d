// Fetches a file of known size, and reports a failure with a message that names the file and the cause.

import { findPolicyMessage } from "./policy.js";
import { translate } from "../util/config.js";

/** @import { Download } from "./archive.js" */

/** How long a download may receive no bytes before it counts as stalled. */
const STALL_TIMEOUT_MS = 15_000;

/** The server responded, but not with the file. The HTTP cache may have stored that response. */
export class ResponseError extends Error {}

/** @param {string | URL} url */
export const getFileName = (url) => decodeURIComponent(String(url).split(/[?#]/)[0].split("/").pop() ?? "");

/**
 * Yield a file's bytes as they arrive.
 * @param {string | URL} url
 * @param {number} size The expected length, or 0 if unknown.
 * @param {RequestCache} cache
 * @param {(response: Response) => void} [checkHeaders] May throw to reject the response.
 * @returns {AsyncGenerator<Uint8Array<ArrayBuffer>>}
 */
export async function* readChunks(url, size, cache, checkHeaders) {
  const name = getFileName(url), stall = new AbortController();
  // Ticks are counted in place of elapsed time, so that a busy thread does not cause a timeout.
  let idleTicks = 0;
  const timer = setInterval(() => ++idleTicks * 1000 >= STALL_TIMEOUT_MS && stall.abort(), 1000);
  /** @param {Error} error @returns {never} */
  const throwUnlessStalled = (error) => {
    throw stall.signal.aborted ? new Error(translate("download_stalled", { name })) : error;
  };

  try {
    const response = await fetch(url, { signal: stall.signal, cache }).catch(async () => {
      const message = await findPolicyMessage(url, name) ?? translate("download_failed", { name });
      return throwUnlessStalled(new Error(message));
    });
    checkStatus(name, response.status);
    checkHeaders?.(response);

    const reader = /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (response.body).getReader();
    let byteCount = 0;
    while (true) {
      idleTicks = 0;
      const { value } = await reader.read().catch(() => throwUnlessStalled(createTruncationError(name)));
      if (!value) break;
      byteCount += value.length;
      yield value;
    }
    if (size) checkSize(name, byteCount, size);
  } finally {
    clearInterval(timer);
  }
}

/** @param {string} name */
const createTruncationError = (name) => new ResponseError(translate("download_truncated", { name }));

/** @param {string} name @param {number} status */
export function checkStatus(name, status) {
  if (status === 404) throw new ResponseError(translate("file_missing", { name }));
  if (status !== 200) throw new ResponseError(translate("file_refused", { name, status }));
}

/** @param {string} name @param {number} byteCount @param {number} expectedCount */
export function checkSize(name, byteCount, expectedCount) {
  if (byteCount < expectedCount) throw createTruncationError(name);
  if (byteCount > expectedCount) throw new ResponseError(translate("file_mismatch", { name }));
}

/**
 * Call `load` with a cache mode that accepts any stored copy of a file, which its content-hashed name makes safe.
 * After a ResponseError, call it once more with the mode that replaces the stored copy.
 * @template T
 * @param {(cache: RequestCache) => Promise<T>} load
 */
export function loadWithRefetch(load) {
  return load("force-cache").catch((error) => error instanceof ResponseError ? load("reload") : Promise.reject(error));
}

/** Fetch a whole file. @param {Parameters<typeof readChunks>} request */
export async function downloadChunks(...request) {
  const chunks = [];
  for await (const chunk of readChunks(...request)) chunks.push(chunk);
  return chunks;
}

/**
 * Fetch scripts in parallel, and return a blob URL for each.
 * @param {Download[]} scripts
 * @param {string | URL} site
 */
export function fetchScripts(scripts, site) {
  return Promise.all(scripts.map(async ({ name, size }) => {
    const chunks = await loadWithRefetch((cache) => downloadChunks(new URL(name, site), size, cache));
    return URL.createObjectURL(new Blob(chunks, { type: "text/javascript" }));
  }));
}
