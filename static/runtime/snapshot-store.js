// Keeps a memory snapshot in the reader's Cache Storage. It is only an optimisation, so no function here rejects.

/** @import { Boot } from "./worker-client.js" */

/** Other pages of the origin may have caches too. This module opens no other. */
const CACHE_NAME = "livefig-python-snapshots";
/** The limit for all the sites of one origin. Each site has at most one. */
const MAX_SNAPSHOT_COUNT = 3;
const CHECKSUM_HEADER = "Livefig-Checksums";
/** A snapshot is hashed and copied in blocks, with a delay after each, so that no step of a figure waits long. */
const BLOCK_BYTES = 1 << 19;
const BLOCK_DELAY_MS = 4;

/**
 * Return the cache key, which is never requested. It names everything that determines a snapshot: the files, whose
 * names have content hashes; the player's source; the browser; and the time zone, which Python reads once.
 * @param {Boot} boot
 * @param {string} site
 */
export function getSnapshotKey({ worker, loader, emscripten, pyodide, core, player }, site) {
  const year = new Date().getFullYear();
  const inputs = [
    ...[worker, loader, emscripten, pyodide, core].map(({ name }) => name),
    player,
    navigator.userAgent,
    "Suspending" in WebAssembly,
    ...[0, 6].map((month) => new Date(year, month, 1).getTimezoneOffset()),
  ];
  return new URL(`runtime/snapshot?${encodeURIComponent(inputs.join(" "))}`, site).href;
}

/** Return the stored snapshot, unless it is absent, truncated or corrupt, or storage is denied. @param {string} key */
export async function loadSnapshot(key) {
  try {
    const response = await caches.match(key, { cacheName: CACHE_NAME });
    if (!response) return;
    const snapshot = new Uint8Array(await response.arrayBuffer());
    const checksums = await Promise.all(splitIntoBlocks(snapshot).map(computeChecksum));
    return checksums.join(" ") === response.headers.get(CHECKSUM_HEADER) ? snapshot : undefined;
  } catch {
    return undefined;
  }
}

/** Store `snapshot`, and evict the site's others. @param {string} key @param {Uint8Array<ArrayBuffer>} snapshot */
export async function saveSnapshot(key, snapshot) {
  try {
    const cache = await caches.open(CACHE_NAME), checksums = [], blobs = [];
    for (const block of splitIntoBlocks(snapshot)) {
      checksums.push(await computeChecksum(block));
      blobs.push(new Blob([block]));
      await new Promise((resolve) => setTimeout(resolve, BLOCK_DELAY_MS));
    }
    await cache.delete(key, { ignoreSearch: true });
    // keys() lists the oldest first.
    for (const request of (await cache.keys()).slice(0, 1 - MAX_SNAPSHOT_COUNT)) await cache.delete(request);
    await cache.put(key, new Response(new Blob(blobs), { headers: { [CHECKSUM_HEADER]: checksums.join(" ") } }));
  } catch {
    // Storage is denied or full, so the next visit starts Python as this one did.
  }
}

/** Whether this worker may have Cache Storage. A sandboxed frame and an insecure origin do not. */
export function isStorageAvailable() {
  try {
    return Boolean(self.caches);
  } catch {
    return false;
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function splitIntoBlocks(bytes) {
  const length = Math.ceil(bytes.length / BLOCK_BYTES);
  return Array.from({ length }, (_, index) => bytes.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES));
}

/** @param {Uint8Array<ArrayBuffer>} block */
async function computeChecksum(block) {
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", block))));
}
