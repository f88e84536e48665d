// Keeps Pyodide from using WebAssembly GC in the versions of WebKit where that crashes the tab (iOS 18.0 to 18.5).
//
// Pyodide compiles two small GC modules, and uses JavaScript in place of each if that raises CompileError. Up to
// 314.0.7 it skipped them on iOS by itself: https://github.com/pyodide/pyodide/pull/5445

const GC_MODULE_EXPORTS = /JsvError_Check|trampoline_call/;
const MAX_GC_MODULE_BYTES = 2000;

/**
 * Whether `userAgent` may be iOS before 18.6. In a worker an iPad cannot be told from a Mac, and a web view may state
 * no version, so this is true of any Apple WebKit that does not state a later one. Chromium states AppleWebKit/537.
 * @param {string} userAgent
 */
export function mayCrashOnWasmGc(userAgent) {
  const version = /OS (\d+)_(\d+)\S* like Mac/.exec(userAgent) ?? /Version\/(\d+)\.(\d+)/.exec(userAgent) ?? [];
  const [, major = 0, minor = 0] = version.map(Number);
  return /AppleWebKit\/6/.test(userAgent) && (major < 18 || (major === 18 && minor < 6));
}

/** Make Pyodide's GC modules fail to compile in this worker, as they do in a browser without WebAssembly GC. */
export function disableWasmGc() {
  /** @param {BufferSource} bytes */
  function rejectGcModule(bytes) {
    if (bytes.byteLength <= MAX_GC_MODULE_BYTES && GC_MODULE_EXPORTS.test(new TextDecoder().decode(bytes))) {
      throw new WebAssembly.CompileError("WebAssembly GC is disabled in this version of WebKit");
    }
    return bytes;
  }
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = (bytes) => Promise.resolve(bytes).then(rejectGcModule).then(compile);
  WebAssembly.Module = new Proxy(Module, { construct: (_, [bytes]) => new Module(rejectGcModule(bytes)) });
}
