// Reads the files that pack.js wrote into this document, and serves them at blob: URLs.

import { decodeBytes } from "./encoding.js";
import { translate } from "../util/config.js";

/** A browser infers the type of a raster image or a font from its bytes. @type {Record<string, string>} */
const MEDIA_TYPES = { js: "text/javascript", css: "text/css", html: "text/html", svg: "image/svg+xml" };
/** How the bundler's chunks refer to each other. See app/runtime/javascript.py. */
const CHUNK_REFERENCE_PATTERN = /(\bimport\()?"\.\/([^"/]+\.js)"/g;

/** Return the elements that the parser has finished. */
export function listPackedFiles() {
  const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#packed-files > script"));
  return [...elements].filter((element) => element.nextSibling);
}

export class PackedFiles {
  /** The contents of the gzipped files that have been read. @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
  #pendingContents = new Map();
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  #contents = new Map();
  /** @type {Map<string, string>} */
  #urls = new Map();

  /** @param {string} name @returns {Promise<Uint8Array<ArrayBuffer>>} */
  async readFile(name) {
    const notice = document.querySelector(`pre[data-notice="${CSS.escape(name)}"]`);
    if (notice) return new TextEncoder().encode(notice.textContent);
    if (!("gzip" in getElement(name).dataset)) return decodeElement(name);
    if (!this.#pendingContents.has(name)) this.#pendingContents.set(name, decompressElement(name));
    const bytes = await /** @type {Promise<Uint8Array<ArrayBuffer>>} */ (this.#pendingContents.get(name));
    this.#contents.set(name, bytes);
    return bytes;
  }

  /** Decompress every gzipped file, so that `getFileUrl` can be synchronous. */
  async decompressAll() {
    const elements = listPackedFiles().filter(({ dataset }) => "gzip" in dataset);
    await Promise.all(elements.map(({ dataset }) => this.readFile(String(dataset.name))));
  }

  /** Return the URL of a file. One that is gzipped must have been read. @param {string} name @returns {string} */
  getFileUrl(name) {
    if (!this.#urls.has(name)) {
      const bytes = this.#contents.get(name) ?? decodeElement(name), type = MEDIA_TYPES[name.split(".").pop() ?? ""];
      const part = type === MEDIA_TYPES.js ? this.#linkModule(name, new TextDecoder().decode(bytes)) : bytes;
      this.#urls.set(name, URL.createObjectURL(new Blob([part], { type })));
    }
    return String(this.#urls.get(name));
  }

  /**
   * Replace references to other chunks, since a blob: URL cannot be the base of a relative one. Static imports have no
   * cycles, so they get URLs now. A dynamic import may close a cycle, so it gets its URL when it runs.
   * @param {string} name
   * @param {string} source
   */
  #linkModule(name, source) {
    const directory = name.slice(0, name.lastIndexOf("/") + 1);
    const linkedSource = source.replace(CHUNK_REFERENCE_PATTERN, (reference, dynamicImport, fileName) => {
      const target = directory + fileName;
      if (!findElement(target)) return reference;
      return dynamicImport
        ? `import(livefigSingleFile.getFileUrl(${JSON.stringify(target)})`
        : JSON.stringify(this.getFileUrl(target));
    });
    return `${linkedSource}\n//# sourceURL=${encodeURI(name)}`;
  }
}

/** @param {string} name @returns {HTMLElement | null} */
const findElement = (name) => document.querySelector(`#packed-files > [data-name="${CSS.escape(name)}"]`);

/** @param {string} name */
function getElement(name) {
  const element = findElement(name);
  if (!element) throw createDamageError(name);
  return element;
}

/** @param {string} name */
const createDamageError = (name) => new Error(translate("single_file_damaged", { name: name.split("/").pop() }));

/** @param {string} name */
function decodeElement(name) {
  const element = getElement(name);
  try {
    return decodeBytes(element.textContent, Number(element.dataset.size));
  } catch {
    throw createDamageError(name);
  }
}

/** @param {string} name */
async function decompressElement(name) {
  const stream = new Blob([decodeElement(name)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer().catch(() => Promise.reject(createDamageError(name)));
  return new Uint8Array(buffer);
}
