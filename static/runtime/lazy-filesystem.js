// Python's file system. Every library file has a node from the start, but its chunk is downloaded only when it is read,
// so an ordinary import loads whatever a figure's own archives omit.

import { readArchive } from "./archive.js";
import { decompress } from "./decompression.js";

/** @import { Archive, Download } from "./archive.js" */

const EIO = 29;
/** A regular file that is readable and executable. */
const FILE_MODE = 0o100555;

export class LazyFileSystem {
  /** Paths that Python has read. @type {Set<string>} */
  readPaths = new Set();
  /** The error from fetching a chunk. Python sees only an OSError. @type {unknown} */
  failure;
  /** @type {Map<string, Uint8Array>} */
  #contents = new Map();
  /** @type {Set<string>} */
  #createdPaths = new Set();
  /** The chunk that holds each lazy file. A later archive's entry replaces an earlier one. @type {Map<string, Download>} */
  #chunks = new Map();
  /** Directory nodes, by path. @type {Map<string, any>} */
  #directories = new Map();

  /**
   * @param {any} FS Emscripten's file system.
   * @param {(chunk: Download, path: string) => Uint8Array} fetchSync Synchronous, as a Python import cannot await.
   */
  constructor(FS, fetchSync) {
    this.FS = FS;
    this.fetchSync = fetchSync;
  }

  /** @param {Archive} archive */
  mountArchive({ files, chunks = [] }) {
    for (const [path, bytes] of files) {
      this.#contents.set(path, bytes);
      this.#createFile(path, bytes.length);
    }
    for (const chunk of chunks) {
      for (const [path, size] of chunk.files) {
        this.#chunks.set(path, chunk);
        this.#createFile(path, size);
      }
    }
  }

  /** @param {string} path @param {number} size */
  #createFile(path, size) {
    if (this.#createdPaths.has(path)) return;
    this.#createdPaths.add(path);
    const nameIndex = path.lastIndexOf("/") + 1, directory = this.#getDirectory(path.slice(0, nameIndex - 1));
    // FS.create would resolve the whole path again for each of a thousand files.
    const node = directory.node_ops.mknod(directory, path.slice(nameIndex), FILE_MODE, 0);
    node.usedBytes = size;
    Object.defineProperty(node, "contents", { get: () => this.#readFile(path) });
  }

  /** Return the node of a directory, which is created if it is absent. @param {string} path */
  #getDirectory(path) {
    if (!this.#directories.has(path)) {
      this.FS.mkdirTree(path);
      this.#directories.set(path, this.FS.lookupPath(path).node);
    }
    return this.#directories.get(path);
  }

  /** @param {string} path */
  #readFile(path) {
    const chunk = this.#chunks.get(path);
    this.readPaths.add(path);
    if (chunk && !this.#contents.has(path)) {
      try {
        this.mountArchive(readArchive(decompress(this.fetchSync(chunk, path))));
      } catch (error) {
        this.failure = error;
        throw new this.FS.ErrnoError(EIO);
      }
    }
    return this.#contents.get(path);
  }
}
