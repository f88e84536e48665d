// Loads OpenCV.js and jsfeat in a module worker, for the baselines that use benchmarks/vision_peers.py.

const ARRAY_TYPES = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
let peers;

/** Evaluate a CommonJS script next to this file, and return its exports. @param {string} name */
async function loadScript(name) {
  const response = await fetch(new URL(name, import.meta.url)), module = { exports: {} };
  if (!response.ok) throw new Error(`${name} returned status ${response.status}; call install_peers(site) first`);
  new Function("module", await response.text())(module);
  return module.exports;
}

/** Resolve to {cv, jsfeat}. They are loaded once. */
export function loadPeers() {
  return peers ??= Promise.all(["opencv.js", "jsfeat.js"].map(loadScript)).then(([cv, jsfeat]) => ({ cv, jsfeat }));
}

/** Return the mean time of `repeats` calls of `run`. @param {() => unknown} run @param {number} repeats */
export function measureMs(run, repeats) {
  const start = performance.now();
  for (let index = 0; index < repeats; index++) run();
  return (performance.now() - start) / repeats;
}

/** Return the flat typed array that `encode_array` encoded. */
export function decodeArray({ dtype, data }) {
  return new ARRAY_TYPES[dtype](Uint8Array.from(atob(data), (character) => character.charCodeAt(0)).buffer);
}

/** Encode a typed array for `decode_array`. */
export function encodeArray(array, shape = [array.length]) {
  const dtype = Object.keys(ARRAY_TYPES).find((name) => array instanceof ARRAY_TYPES[name]);
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  return { dtype, shape, data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}
