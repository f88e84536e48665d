// Reads the archives that the build writes. Decompressed, one is a header's length, the JSON header, then each file.

/** @typedef {{name: string, size: number}} Download A file of the site, named relative to the site's root. */
/** @typedef {Download & {files: [string, number][]}} LazyChunk An archive that is fetched when a file in it is read. */
/** @typedef {{path: string, variants: {key: string, export: string}[]}} KernelModule A module of compiled functions. */

/**
 * @typedef {object} Archive
 * @property {Map<string, Uint8Array<ArrayBuffer>>} files By their paths in Python's file system.
 * @property {LazyChunk[]} [chunks]
 * @property {KernelModule | null} [kernels]
 */

/**
 * @param {Uint8Array<ArrayBuffer>} bytes A decompressed archive.
 * @returns {Archive}
 */
export function readArchive(bytes) {
  let offset = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
  const files = new Map();
  for (const [path, size] of header.files) files.set(path, bytes.subarray(offset, offset += size));
  return { ...header, files };
}
