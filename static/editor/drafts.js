// Stores the reader's edits in localStorage. A draft has the source that it was made from, and applies to no other.

/** @import { EditableFile, Sources } from "./types.js" */

const DRAFT_PREFIX = "livefig-draft ";
/** An outdated draft has a key of its own, so that new edits to its file do not overwrite it. */
const OUTDATED_PREFIX = "livefig-outdated-draft ";

/** @typedef {{key: string, path: string, text: string}} OutdatedDraft Its file has changed or been removed. */

export class DraftStore {
  /** Whether the last write failed, as it does where storage is denied or full. */
  isVolatile = false;
  #scope;
  #originals;

  /** @param {string} figureId Unique within the origin. @param {EditableFile[]} files */
  constructor(figureId, files) {
    this.#scope = `${JSON.stringify(figureId)} `;
    this.#originals = new Map(files.map(({ path, source }) => [path, source]));
  }

  /** @returns {{sources: Sources, outdatedDrafts: OutdatedDraft[]}} */
  load() {
    /** @type {Sources} */
    const sources = {};
    const outdatedDrafts = this.#readEntries(OUTDATED_PREFIX);
    for (const { key, path, base, text } of this.#readEntries(DRAFT_PREFIX)) {
      const original = this.#originals.get(path);
      if (base === original) sources[path] = text;
      else if (text === original) this.remove(key);
      else {
        const outdatedKey = `${OUTDATED_PREFIX}${this.#scope}${path} ${Date.now()}`;
        const isMoved = this.#write(outdatedKey, { path, text });
        if (isMoved) this.remove(key);
        outdatedDrafts.push({ key: isMoved ? outdatedKey : key, path, text });
      }
    }
    return { sources, outdatedDrafts };
  }

  /** @param {string} path @param {string} text */
  save(path, text) {
    const key = DRAFT_PREFIX + this.#scope + path, base = this.#originals.get(path);
    if (text === base) this.remove(key);
    else this.#write(key, { path, base, text });
  }

  /** @param {string} key */
  remove(key) {
    try {
      localStorage.removeItem(key);
    } catch {
      // Storage is denied, so it holds nothing.
    }
  }

  /** Return whether the write succeeded. @param {string} key @param {object} value */
  #write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      this.isVolatile = false;
    } catch {
      this.isVolatile = true;
    }
    return !this.isVolatile;
  }

  /** Return this figure's valid entries. @param {string} prefix @returns {(OutdatedDraft & {base?: string})[]} */
  #readEntries(prefix) {
    let keys;
    try {
      keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix + this.#scope));
    } catch {
      return [];
    }
    return keys.sort().flatMap((key) => {
      try {
        const { path, base = "", text } = JSON.parse(localStorage.getItem(key) ?? "");
        return typeof path === "string" && typeof text === "string" ? [{ key, path, base, text }] : [];
      } catch {
        return [];
      }
    });
  }
}
