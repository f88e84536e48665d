// Reads a site's files in the page: from the server or, in a single file, from the document.

import { loadWithRefetch, readChunks } from "./download.js";
import { resolveSiteUrl } from "./resources.js";
import { getSingleFile } from "../util/environment.js";

/** @import { Download } from "./archive.js" */

/**
 * Return a file's bytes, or reject with a message that names the file.
 * @param {Download} file
 * @param {(byteCount: number) => void} [onProgress] Called with the number of bytes received so far.
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export function readSiteFile({ name, size }, onProgress) {
  return getSingleFile()?.readFile(name) ?? loadWithRefetch(async (cache) => {
    const chunks = [];
    let byteCount = 0;
    for await (const chunk of readChunks(resolveSiteUrl(name), size, cache)) {
      chunks.push(chunk);
      byteCount += chunk.length;
      onProgress?.(byteCount);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  });
}

/** The most requests in flight. A browser queues those beyond its own limit, and their stall timers would run. */
const MAX_PARALLEL_REQUESTS = 6;

/**
 * Return the bytes of each of `files`, by name.
 * @param {Download[]} files
 * @param {(fraction: number) => void} [onProgress]
 */
export async function readSiteFiles(files, onProgress) {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const contents = new Map();
  const receivedCounts = files.map(() => 0), pending = files.entries();
  const totalSize = files.reduce((sum, { size }) => sum + size, 0);
  async function readPendingFiles() {
    for (const [index, file] of pending) {
      const bytes = await readSiteFile(file, (byteCount) => {
        receivedCounts[index] = byteCount;
        onProgress?.(receivedCounts.reduce((a, b) => a + b) / totalSize);
      });
      contents.set(file.name, bytes);
    }
  }
  await Promise.all(Array.from({ length: MAX_PARALLEL_REQUESTS }, readPendingFiles));
  return contents;
}
