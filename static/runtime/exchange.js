// Calls a player through CPython's C API. Creating and destroying Pyodide's proxy for each reply takes longer than many
// a model's step.

/**
 * @param {any} pyodide
 * @param {string} expression Python source for a function from a `str`, and optionally a `bytearray`, to `bytes`.
 * @returns {{call: (request: string, attachment?: Uint8Array) => ArrayBuffer, destroy: () => void}}
 */
export function bindExchange(pyodide, expression) {
  const emscripten = pyodide._module, scope = pyodide.toPy({});
  // `scope` holds the reference that keeps this address valid.
  let address = pyodide.runPython(`exchange = ${expression}\nid(exchange)`, { globals: scope });

  /** Return the address of the reply, or 0. @param {number} request A `str`. @param {Uint8Array} attachment */
  function callWithAttachment(request, attachment) {
    const bytes = emscripten._PyByteArray_FromStringAndSize(0, attachment.length);
    const values = bytes && emscripten._PyTuple_New(2);
    if (!values) {
      emscripten._Py_DecRef(bytes);
      return 0;
    }
    emscripten.HEAPU8.set(attachment, emscripten._PyByteArray_AsString(bytes) >>> 0);
    // The tuple takes over one reference to each item.
    emscripten._Py_IncRef(request);
    [request, bytes].forEach((item, index) => emscripten._PyTuple_SetItem(values, index, item));
    const reply = emscripten._PyObject_CallObject(address, values);
    emscripten._Py_DecRef(values);
    return reply;
  }

  /**
   * Return a copy of the reply, or undefined if Python raised an exception.
   * @param {string} request
   * @param {Uint8Array} [attachment]
   */
  function callPython(request, attachment) {
    // JSON has no raw NUL or lone surrogate, so it survives as a C string.
    const text = emscripten.stringToNewUTF8(request), argument = emscripten._PyUnicode_FromString(text);
    emscripten._free(text);
    const reply = argument &&
      (attachment ? callWithAttachment(argument, attachment) : emscripten._PyObject_CallOneArg(address, argument));
    emscripten._Py_DecRef(argument);
    if (!reply) return;
    const start = emscripten._PyBytes_AsString(reply) >>> 0;
    const { buffer } = emscripten.HEAPU8.slice(start, start + emscripten._PyBytes_Size(reply));
    emscripten._Py_DecRef(reply);
    return buffer;
  }

  return {
    call(request, attachment) {
      if (!address) throw new Error("the player has been destroyed");
      let reply;
      try {
        reply = callPython(request, attachment);
      } catch (error) {
        // A trap or a stack overflow has unwound the interpreter. This marks the error as fatal, and throws it.
        pyodide._api.fatal_error(error);
        throw error;
      }
      return reply ?? emscripten._pythonexc2js();
    },
    destroy() {
      address = 0;
      scope.destroy();
    },
  };
}
