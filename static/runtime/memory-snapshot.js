// Copies a started interpreter's memory, and restores it into a new one. The build and the worker share this code.
//
// A snapshot is a header's length, the JSON header, then the bytes of each of the header's ranges. Pyodide's own
// snapshot would include the stack and the unused heap, which are 40% of memory, so only its header is used.

/**
 * @typedef {object} SnapshotHeader
 * @property {number[]} layout From `getLayout`.
 * @property {number} memorySize
 * @property {[number, number][]} ranges The start and end address of each part of memory that is in use.
 * @property {[number, string][]} libraryHandles The address and path of each library that `dlopen` has opened.
 * @property {number[]} pyodideHeader Pyodide's record of the JavaScript objects that Python refers to.
 */

/**
 * Return the function table's length and the next heap address, before Python starts. Memory holds indexes into that
 * table and pointers into the shared libraries, so a snapshot is valid only where both numbers are the same.
 * @param {any} emscripten
 * @returns {number[]}
 */
export function getLayout(emscripten) {
  return [emscripten.wasmTable.length, emscripten._malloc(1 << 16)].map(Number);
}

/** @param {any} pyodide @param {number[]} layout */
export function captureSnapshot(pyodide, layout) {
  const emscripten = pyodide._module, memory = emscripten.HEAPU8;
  if (emscripten.wasmTable.length !== layout[0]) {
    throw new Error(`Python's start-up grew the function table from ${layout[0]} to ${emscripten.wasmTable.length}`);
  }
  /** @type {SnapshotHeader} */
  const header = {
    layout,
    memorySize: memory.length,
    ranges: [
      [0, emscripten._emscripten_stack_get_end()],
      [emscripten._emscripten_stack_get_base(), emscripten._sbrk(0)],
    ],
    libraryHandles: Object.entries(emscripten.LDSO.loadedLibsByHandle)
      .filter(([, { name }]) => name in emscripten.preloadedWasm)
      .map(([handle, { name }]) => [Number(handle), name]),
    pyodideHeader: [...capturePyodideHeader(pyodide)],
  };
  const headerBytes = new TextEncoder().encode(JSON.stringify(header));
  const parts = [headerBytes, ...header.ranges.map(([start, end]) => memory.subarray(start, end))];
  const snapshot = new Uint8Array(parts.reduce((size, part) => size + part.length, 4));
  new DataView(snapshot.buffer).setUint32(0, headerBytes.length, true);
  let offset = 4;
  for (const part of parts) {
    snapshot.set(part, offset);
    offset += part.length;
  }
  return snapshot;
}

/** Return Pyodide's snapshot of an empty memory. @param {any} pyodide @returns {Uint8Array} */
function capturePyodideHeader(pyodide) {
  const emscripten = pyodide._module, { config } = pyodide._api, { HEAP8 } = emscripten;
  // As an option of loadPyodide, this would also wrap every object that a model gets from `import js` in a Proxy.
  config._makeSnapshot = true;
  emscripten.HEAP8 = new Int8Array();
  try {
    return pyodide.makeMemorySnapshot();
  } finally {
    emscripten.HEAP8 = HEAP8;
    config._makeSnapshot = false;
  }
}

/** Return the `options` for loadPyodide, and the function that restores memory. @param {Uint8Array} snapshot */
export function readSnapshot(snapshot) {
  const dataOffset = 4 + new DataView(snapshot.buffer, snapshot.byteOffset).getUint32(0, true);
  /** @type {SnapshotHeader} */
  const header = JSON.parse(new TextDecoder().decode(snapshot.subarray(4, dataOffset)));
  return {
    options: { _loadSnapshot: new Uint8Array(header.pyodideHeader) },
    /** @param {any} emscripten @param {number[]} layout */
    restoreMemory(emscripten, layout) {
      if (String(layout) !== String(header.layout)) {
        throw new Error(`the snapshot's layout is ${header.layout}, but this interpreter's is ${layout}`);
      }
      emscripten.growMemory(Math.max(header.memorySize, emscripten.HEAPU8.length));
      let offset = dataOffset;
      for (const [start, end] of header.ranges) {
        emscripten.HEAPU8.set(snapshot.subarray(offset, offset += end - start), start);
      }
      for (const [handle, path] of header.libraryHandles) {
        emscripten.loadDynamicLibrary(path, { global: false, nodelete: true }, {}, handle);
      }
    },
  };
}
