// Decompresses the runtime's files, which the build compresses with Zstandard. Browsers have no built-in decoder for it.

import { ZSTDDecoder } from "npm:zstddec@0.3.4";

const FRAME_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];

const decoder = new ZSTDDecoder();

/** Instantiate the decoder's WebAssembly module, unless that is done. Await this before calling `decompress`. */
export function initializeDecoder() {
  // The library fetches its module from a data: URL, which a Content-Security-Policy would block.
  const nativeFetch = globalThis.fetch;
  globalThis.fetch = (url) => Promise.resolve(new Response(decodeBase64(String(url).split(",")[1])));
  try {
    return decoder.init();
  } finally {
    globalThis.fetch = nativeFetch;
  }
}

/** @param {string} text */
function decodeBase64(text) {
  const characters = atob(text), bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** Throw unless `bytes` is a Zstandard frame that matches its checksum. @param {Uint8Array} bytes */
export function decompress(bytes) {
  // The library returns an empty array for a corrupt frame, and arbitrary bytes for input that is not a frame.
  const result = FRAME_MAGIC.every((byte, index) => bytes[index] === byte) ? decoder.decode(bytes) : undefined;
  if (!result?.length) throw new Error(`invalid Zstandard frame of ${bytes.length} bytes`);
  return /** @type {Uint8Array<ArrayBuffer>} */ (result);
}
