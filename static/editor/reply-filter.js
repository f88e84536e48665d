// Edited code can put anything in a reply. This limits what reaches the page's links, storage and markup.

import { blake2b } from "npm:@noble/hashes@2.5.1/blake2.js";
import { bytesToHex, utf8ToBytes } from "npm:@noble/hashes@2.5.1/utils.js";
import { translate } from "../util/config.js";

/** @import { Call } from "./types.js" */

/** A number, a date, an option or a list of options. It cannot hold a call, an assignment or a second line. */
const PLAIN_VALUE_PATTERN = /^[\w.,+ -]{0,120}$/;
/** The calls, other than a press, with which a reader changes their work. */
const INPUT_CALLS = ["set", "adjust", "command", "media", "keys", "experiment", "reopen"];
/** The characters that could start a tag, end an attribute or form a URL. */
const MARKUP_PATTERN = /[<>"'&:/\\]/g;
/** From an ASCII character to its full-width form, which has no meaning in HTML. */
const FULL_WIDTH_OFFSET = 0xfee0;

/** @param {unknown} value */
const isRecord = (value) => Object.getPrototypeOf(value ?? 0) === Object.prototype;
/** @param {unknown} value */
const isColumn = (value) => value === null || Array.isArray(value) || ArrayBuffer.isView(value);
/** The key that sims/toolkit/stored_work.py gives a part. @param {string} text */
const computePartKey = (text) => bytesToHex(blake2b(utf8ToBytes(text), { dkLen: 16 }));

/** Whether `call` is a reader's input, which may change their work. @param {Call} call */
export function isInputCall([name, argument]) {
  return INPUT_CALLS.includes(name) ? Object.keys(argument ?? {}).length > 0 : argument?.kind === "down";
}

/** Throw unless `reply` has the fields that the session reads. @param {any} reply @param {number} callCount */
export function validateReply({ results, frame, readouts, rate, settings, query, option_labels = {} }, callCount) {
  const isValid = Array.isArray(results) && results.length === callCount && results.every(isRecord) &&
    Number.isFinite(rate) && [frame, readouts, option_labels].every(isRecord) &&
    (!settings || [settings, query].every(isRecord)) && Object.values(option_labels).every(Array.isArray) &&
    Object.entries(frame).every(([name, layer]) =>
      name !== "__proto__" && isRecord(layer) && Object.values(layer).every(isColumn)
    );
  if (!isValid) throw new Error(translate("editor_invalid_reply"));
}

/** @param {any} value @returns {any} `value`, with no character of markup in any of its strings. */
function neutralizeMarkup(value) {
  if (typeof value === "string") {
    return value.replace(MARKUP_PATTERN, (match) => String.fromCharCode(match.charCodeAt(0) + FULL_WIDTH_OFFSET));
  }
  if (Array.isArray(value)) return value.map(neutralizeMarkup);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, neutralizeMarkup(item)]));
}

/** Filters the replies of one sandbox. */
export class ReplyFilter {
  /** Set if the model could not open the reader's work, which it must then not replace. */
  isWorkReadOnly = false;
  #hasInput = false;
  /** The last work that the player reported, until it is passed on. @type {any} */ #pendingWork;
  /** The text of each part that the player may refer to, by key. @type {Map<string, string>} */ #parts = new Map();
  #original;
  #enteredValues;
  #hasHtmlTooltips;

  /**
   * @param {Record<string, any>} original The `settingsFields` of the site's own player.
   * @param {Map<string, string>} enteredValues The text that the reader last gave each setting. This updates it.
   * @param {boolean} hasHtmlTooltips
   */
  constructor(original, enteredValues, hasHtmlTooltips) {
    this.#original = original;
    this.#enteredValues = enteredValues;
    this.#hasHtmlTooltips = hasHtmlTooltips;
  }

  /** Record what the page is about to send. @param {Call[]} calls */
  recordCalls(calls) {
    for (const [name, argument] of calls) {
      this.#hasInput ||= isInputCall([name, argument]);
      if (name === "open" || name === "edit") {
        this.#parts = new Map(Object.entries((argument.open ?? argument).work?.parts ?? {}));
        this.#pendingWork = undefined;
        this.#hasInput = false;
      }
      const values = name === "adjust" ? argument[1] : ["set", "experiment", "reopen"].includes(name) ? argument : {};
      for (const [setting, value] of Object.entries(values)) this.#enteredValues.set(setting, String(value));
    }
  }

  /** Return a copy of `reply` that is safe to apply. @param {any} reply Must be valid. */
  filterReply(reply) {
    const { steps, last_step: lastStep } = reply.readouts;
    // These two reach the link's `step`.
    const timeline = { steps: Number(steps) || 0, ...lastStep !== undefined && { last_step: Number(lastStep) || 0 } };
    return {
      ...reply,
      ...reply.settings && this.#filterLink(reply),
      frame: this.#hasHtmlTooltips ? neutralizeMarkup(reply.frame) : reply.frame,
      readouts: { ...reply.readouts, ...timeline },
      work: this.#filterWork(reply.work),
    };
  }

  /**
   * Keep the site's own settings, where a value is plain, or came from the reader or the site's code.
   * @param {any} reply
   */
  #filterLink({ query, private: reportedNames }) {
    const original = this.#original;
    /** @param {string} name @param {unknown} text */
    const isPlain = (name, text) => name !== "state" && typeof text === "string" && PLAIN_VALUE_PATTERN.test(text);
    const entries = Object.entries(query).filter(([name, text]) =>
      text === original.query[name] ||
      (Object.hasOwn(original.settings, name) && (isPlain(name, text) || text === this.#enteredValues.get(name)))
    );
    const privateNames = entries.filter(([name, text]) =>
      original.private.includes(name) || [reportedNames].flat().includes(name) ||
      (text !== original.query[name] && !isPlain(name, text))
    ).map(([name]) => name);
    const omitsState = "state" in query ? query.state !== original.query.state : original.too_long.includes("state");
    const notes = [translate("editor_link_note"), omitsState ? translate("editor_link_omits_state") : ""];
    return {
      query: Object.fromEntries(entries),
      private: privateNames,
      too_long: [],
      link_note: notes.join(" ").trim(),
    };
  }

  /**
   * Return the work to store, which is none until the reader has changed something.
   * Records share parts by key, so a part whose key is not its hash could corrupt the work of any figure.
   * @param {any} work
   */
  #filterWork(work) {
    if (work) {
      for (const [key, text] of Object.entries(work.parts)) {
        if (computePartKey(text) === key) this.#parts.set(key, text);
      }
      /** @type {string[]} */
      const keys = [...work.keys];
      if (!keys.includes(work.root) || !keys.every((key) => this.#parts.has(key))) {
        throw new Error(translate("editor_invalid_reply"));
      }
      this.#parts = new Map(keys.map((key) => [key, /** @type {string} */ (this.#parts.get(key))]));
      this.#pendingWork = { store: work.store, root: work.root, keys, parts: Object.fromEntries(this.#parts) };
    }
    if (this.isWorkReadOnly || !this.#hasInput) return undefined;
    const pendingWork = this.#pendingWork;
    this.#pendingWork = undefined;
    return pendingWork;
  }
}
