// Downloads and decompresses the worker's files in parallel, and starts Python from them.

import { readArchive } from "./archive.js";
import { decompress, initializeDecoder } from "./decompression.js";
import { getFileName, loadWithRefetch, ResponseError } from "./download.js";
import { formatPolicyMessage } from "./policy.js";
import { compileLibraries, startPython } from "./python.js";
import { fetchFile, fetchFileSync, importScript, memoryFiles } from "./runtime-files.js";
import { getSnapshotKey, isStorageAvailable, loadSnapshot, saveSnapshot } from "./snapshot-store.js";
import { disableWasmGc, mayCrashOnWasmGc } from "./webkit.js";
import { translate } from "../util/config.js";

/** @import { Archive, Download } from "./archive.js" */
/** @import { PythonConfig } from "./python.js" */
/** @import { Boot } from "./worker-client.js" */

/** From a snapshot's capture to its saving. The figure is live by then, on all but a slow device. */
const SAVE_DELAY_MS = 1000;
/** How long storage may lag behind the downloads, before Python starts without a snapshot. */
const STORAGE_TIMEOUT_MS = 1000;
const MAX_MEMOIZED_MODULE_BYTES = 100;
const EMPTY_ZIP = new Uint8Array([80, 75, 5, 6, ...Array(18).fill(0)]);
const EMPTY_WASM = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
/** Pyodide always fetches its module and standard library. Both are supplied in other ways. */
const UNUSED_URL = "data:,/";

/** Bytes received so far, by file name. @type {Map<string, number>} */
const receivedBytes = new Map();

/** @param {Boot} boot */
export function getDownloadFraction({ pyodide, core, parts }) {
  const files = [pyodide, core, ...parts];
  const sum = (/** @type {number[]} */ sizes) => sizes.reduce((a, b) => a + b);
  return sum(files.map(({ name }) => receivedBytes.get(name) ?? 0)) / sum(files.map(({ size }) => size));
}

/**
 * Download and decompress a file, and return what `parse` makes of its bytes.
 * @template T
 * @param {Download} file
 * @param {string} site
 * @param {(bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>} parse
 */
function loadFile(file, site, parse) {
  return loadWithRefetch(async (cache) => {
    receivedBytes.set(file.name, 0);
    const download = fetchFile(file, site, cache, (byteCount) => receivedBytes.set(file.name, byteCount));
    const [bytes] = await Promise.all([download, initializeDecoder()]);
    try {
      return await parse(decompress(bytes));
    } catch (error) {
      const values = { name: getFileName(file.name) }, isCompileError = error instanceof WebAssembly.CompileError;
      throw new ResponseError(
        isCompileError ? translate("file_not_compiled", values) : translate("file_damaged", values),
      );
    }
  });
}

/** @param {Download} file @param {string} site @returns {Promise<Archive>} */
export function fetchArchive(file, site) {
  return loadFile(file, site, readArchive);
}

/** A worker has the policy that came with its own script, so the page cannot make this check. */
function checkWasmAllowed() {
  try {
    // WebKit applies the policy at instantiation, and other engines at compilation.
    new WebAssembly.Instance(new WebAssembly.Module(EMPTY_WASM));
  } catch {
    throw new Error(formatPolicyMessage("WebAssembly", "script-src 'self' 'wasm-unsafe-eval'"));
  }
}

/** Emscripten compiles a tiny module for each of several hundred JavaScript functions, and most are identical. */
function memoizeSmallModules() {
  /** @type {Map<string, WebAssembly.Module>} */
  const modules = new Map();
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes, ...options]) {
      const isSmall = bytes instanceof Uint8Array && bytes.length <= MAX_MEMOIZED_MODULE_BYTES && !options.length;
      if (!isSmall) return Reflect.construct(Module, [bytes, ...options]);
      const key = bytes.join();
      if (!modules.has(key)) modules.set(key, Reflect.construct(Module, [bytes]));
      return modules.get(key);
    },
  });
}

/** @param {Boot} boot @param {string} site */
export async function loadPython(boot, site) {
  checkWasmAllowed();
  if (mayCrashOnWasmGc(navigator.userAgent)) disableWasmGc();
  memoizeSmallModules();
  const module = loadFile(boot.pyodide, site, (bytes) => WebAssembly.compile(bytes));
  const core = fetchArchive(boot.core, site);
  const largeDownloads = Promise.all([module, core, core.then(compileLibraries)]);
  const scripts = [boot.loader, boot.emscripten].map((script) =>
    importScript(script, site, largeDownloads.catch(() => {}))
  );
  // A worker that starts from memory may run edited code, which must not reach the snapshot's storage. It may get a copy.
  const snapshotKey = memoryFiles ? "" : getSnapshotKey(boot, site);
  const storedSnapshot = snapshotKey ? loadSnapshot(snapshotKey) : memoryFiles?.get("snapshot");
  const [[compiled, archive, libraries], loader, emscripten] = await Promise.all([largeDownloads, ...scripts]);

  // Pyodide has no option to take a compiled module, and would only log a failure to instantiate one.
  const failure = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (_source, imports) => {
      const instance = WebAssembly.instantiate(compiled, imports);
      instance.catch((error) => reject(new Error(translate("python_not_started", { reason: error.message }))));
      return { module: compiled, instance: await instance };
    };
  });
  // A Content-Security-Policy would block the fetch of a data: URL.
  const nativeFetch = fetch;
  self.fetch = (url, options) =>
    String(url).startsWith(UNUSED_URL) ? Promise.resolve(new Response(EMPTY_ZIP)) : nativeFetch(url, options);
  /** @type {PythonConfig} */
  const config = {
    loadPyodide: loader.loadPyodide,
    createModule: emscripten.default,
    options: { indexURL: UNUSED_URL },
    core: archive,
    libraries,
    fetchSync: (chunk, path) => fetchFileSync(chunk, site, path),
  };
  const timeout = new Promise((resolve) => setTimeout(resolve, STORAGE_TIMEOUT_MS));
  const startup = restoreOrStartPython(config, await Promise.race([storedSnapshot, timeout]), snapshotKey);
  return /** @type {typeof startup} */ (Promise.race([startup, failure]));
}

/**
 * Restore Python from `snapshot`. If there is none, or that fails, start it. The first call of the result's
 * `storeSnapshot` then keeps its memory for the next visit.
 * @param {PythonConfig} config
 * @param {Uint8Array | undefined} snapshot
 * @param {string} snapshotKey Empty if no snapshot is to be stored.
 */
async function restoreOrStartPython(config, snapshot, snapshotKey) {
  const restoredPython = snapshot && await startPython(config, snapshot).catch(() => undefined);
  const { pyodide, fileSystem, captureSnapshot } = restoredPython ?? await startPython(config);
  let isSnapshotDue = !restoredPython && snapshotKey !== "" && isStorageAvailable();
  function storeSnapshot() {
    try {
      if (isSnapshotDue) setTimeout(saveSnapshot, SAVE_DELAY_MS, snapshotKey, captureSnapshot());
    } catch {
      // The device has no memory for the copy, and Python runs without it.
    }
    isSnapshotDue = false;
  }
  return { pyodide, fileSystem, storeSnapshot };
}
