// Starts Pyodide. The build and the worker share this code, so the build can record which files the worker will read.

import { LazyFileSystem } from "./lazy-filesystem.js";
import { captureSnapshot, getLayout, readSnapshot } from "./memory-snapshot.js";

/** @import { Archive, Download } from "./archive.js" */

/**
 * @typedef {object} PythonConfig
 * @property {(options: any) => Promise<any>} loadPyodide
 * @property {(settings: any) => Promise<any>} createModule The default export of pyodide.asm.mjs.
 * @property {object} options Additional options for `loadPyodide`.
 * @property {Archive} core The files that every figure reads, and the index of the lazy chunks.
 * @property {[string, WebAssembly.Module][]} libraries Shared libraries, already compiled.
 * @property {(chunk: Download, path: string) => Uint8Array} fetchSync
 */

const ENVIRONMENT = {
  LANG: "C.UTF-8",
  PYTHONPATH: "/lib/python3.14",
  PYTHONHASHSEED: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONOPTIMIZE: "2",
};

/** Compile the shared libraries in an archive. @param {Archive} core @returns {Promise<PythonConfig["libraries"]>} */
export function compileLibraries(core) {
  const libraries = [...core.files].filter(([path]) => path.endsWith(".so"));
  return Promise.all(libraries.map(async ([path, bytes]) => [path, await WebAssembly.compile(bytes)]));
}

/**
 * Start Python. The result's `captureSnapshot` throws once another shared library has been loaded.
 * @param {PythonConfig} config
 * @param {Uint8Array} [snapshotBytes] Memory to restore in place of Python's start-up, from the same `config.core`.
 * @returns {Promise<{pyodide: any, fileSystem: LazyFileSystem, captureSnapshot: () => Uint8Array<ArrayBuffer>}>}
 */
export async function startPython(config, snapshotBytes) {
  /** @type {LazyFileSystem | undefined} */
  let fileSystem;
  /** @type {number[]} */
  let layout;
  let snapshot = snapshotBytes && readSnapshot(snapshotBytes);
  /** @param {any} emscripten */
  const prepareModule = (emscripten) => {
    fileSystem = new LazyFileSystem(emscripten.FS, config.fetchSync);
    fileSystem.mountArchive(config.core);
    for (const [path, library] of config.libraries) {
      emscripten.preloadedWasm[path] = emscripten.loadWebAssemblyModule(library, { nodelete: true }, path, {});
    }
    layout = getLayout(emscripten);
    snapshot?.restoreMemory(emscripten, layout);
  };
  /** @param {any} emscripten The settings, which become the Emscripten module. */
  const createPyodideModule = (emscripten) => {
    const preparation = Promise.withResolvers();
    // This runs after the C runtime has started, and before Python does. Emscripten would not report an exception.
    emscripten.onRuntimeInitialized = () => {
      try {
        preparation.resolve(prepareModule(emscripten));
      } catch (error) {
        preparation.reject(error);
      }
    };
    return Promise.all([config.createModule(emscripten), preparation.promise]).then(([module]) => module);
  };
  const pyodide = await config.loadPyodide({
    ...config.options,
    ...snapshot?.options,
    createPyodideModule,
    env: { ...ENVIRONMENT },
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    packageBaseUrl: "data:,",
    _sysExecutable: "python",
  });
  // Emscripten retains the callback above, which would retain the snapshot.
  snapshot = undefined;
  pyodide.runPython("__import__('sitecustomize').finish_startup()");
  return {
    pyodide,
    fileSystem: /** @type {LazyFileSystem} */ (fileSystem),
    captureSnapshot: () => captureSnapshot(pyodide, layout),
  };
}
