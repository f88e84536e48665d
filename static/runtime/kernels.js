// Loads a model's compiled functions, and exposes them as Python built-ins that work in place on Pyodide's memory.

/** @import { Archive } from "./archive.js" */

const METH_FASTCALL = 0x80;
/** Pyodide's `malloc` aligns to 8 bytes. */
const DATA_ALIGNMENT = 16;

const VARIANT_FACTORY_SOURCE = `
import json
from sims.jit import function

runtime_objects = function.get_runtime_objects()

def create_variant(text):
    description = json.loads(text)
    variant = function.Variant(description)
    function.variants[description["key"]].append(variant)
    return id(variant)

create_variant
`;

/** The key and export name of each variant that an interpreter already has. @type {WeakMap<object, Set<string>>} */
const registeredNames = new WeakMap();

/**
 * Add an archive's compiled functions to `sims.jit.function.variants`.
 * @param {any} pyodide
 * @param {Archive} archive
 */
export function linkKernels(pyodide, { files, kernels }) {
  if (!kernels) return;
  const names = registeredNames.get(pyodide) ?? new Set();
  registeredNames.set(pyodide, names);
  const variants = kernels.variants.filter((variant) => !names.has(variant.key + variant.export));
  if (!variants.length) return;

  const emscripten = pyodide._module, scope = pyodide.toPy({});
  const exports = instantiateSideModule(emscripten, /** @type {BufferSource} */ (files.get(kernels.path)));
  const createVariant = pyodide.runPython(VARIANT_FACTORY_SOURCE, { globals: scope });
  exports.livefig_initialize(pyodide.runPython("id(runtime_objects)", { globals: scope }));
  const attributeName = emscripten.stringToNewUTF8("call");
  for (const variant of variants) {
    const address = createVariant(JSON.stringify(variant));
    // A PyMethodDef, which must outlive the function, and so is never freed.
    const definition = emscripten._malloc(16);
    emscripten.HEAPU32.set(
      [attributeName, emscripten.addFunction(exports[variant.export]), METH_FASTCALL, 0],
      definition >>> 2,
    );
    emscripten._PyObject_SetAttrString(address, attributeName, emscripten._PyCFunction_NewEx(definition, address, 0));
    names.add(variant.key + variant.export);
  }
  createVariant.destroy();
  scope.destroy();
}

/**
 * Pyodide's own loader would bind each import only when it is first called, through JavaScript.
 * @param {any} emscripten Pyodide's Emscripten module.
 * @param {BufferSource} binary
 * @returns {any} The module's exports.
 */
function instantiateSideModule(emscripten, binary) {
  const module = new WebAssembly.Module(binary), [dataSize, , tableSize] = readMemoryInfo(module);
  const dataStart = Math.ceil(emscripten._calloc(dataSize + DATA_ALIGNMENT, 1) / DATA_ALIGNMENT) * DATA_ALIGNMENT;
  /** @type {Record<string, unknown>} */
  const linkerImports = {
    memory: emscripten.memory,
    __indirect_function_table: emscripten.wasmTable,
    __memory_base: dataStart,
    __table_base: emscripten.wasmTable.grow(tableSize),
  };
  const env = new Proxy({}, {
    get: (_, /** @type {string} */ name) =>
      linkerImports[name] ?? emscripten.wasmExports?.[name] ?? emscripten[`_${name}`],
  });
  const exports = /** @type {any} */ (new WebAssembly.Instance(module, { env }).exports);
  exports.__wasm_apply_data_relocs?.();
  return exports;
}

/**
 * Return the data size, data alignment and table size from the "dylink.0" section, where they are LEB128 numbers.
 * @param {WebAssembly.Module} module
 */
function readMemoryInfo(module) {
  const numbers = [0];
  let shift = 0;
  for (const byte of new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0])) {
    numbers[numbers.length - 1] |= (byte & 0x7f) << shift;
    shift = byte & 0x80 ? shift + 7 : 0;
    if (!shift) numbers.push(0);
  }
  // The first two are the subsection's type and length.
  return numbers.slice(2);
}
