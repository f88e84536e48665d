// One version of the reader's code, running in its own sandbox.

import { decodeReply } from "../client/wire.js";
import { PlayerState } from "./player-state.js";
import { validateReply } from "./reply-filter.js";
import { translate } from "../util/config.js";

/** @import { Call, ModelDescription, PlainKernel, PythonException, Sources } from "./types.js" */
/** @import { ReplyFilter } from "./reply-filter.js" */
/** @import { Transport } from "../util/types.js" */

/** A request that takes longer than this makes a version `isBlocked`, and one that takes far longer ends it. */
const BLOCKED_DELAY_S = 2;
const HANG_TIMEOUT_S = 30;

/** The reader's code raised an exception. */
export class CodeError extends Error {
  /** @param {PythonException} exception */
  constructor(exception) {
    super([exception.type, exception.message].filter(Boolean).join(": "));
    this.exception = exception;
  }
}

export class Version {
  state = new PlayerState();
  /** @type {ModelDescription | undefined} */ description;
  /** @type {PlainKernel[]} */ plainKernels = [];
  isBlocked = false;
  /** When the request in flight was sent, by `performance.now`. @type {number | undefined} */ requestStartMs;
  /** @type {Error | undefined} */ #closeReason;
  #sandbox;
  #filter;
  #listener;

  /**
   * @param {Sources} sources
   * @param {Transport} sandbox
   * @param {ReplyFilter} filter
   * @param {{onOutput: (text: string, droppedCount: number) => void, onChange: () => void}} listener
   */
  constructor(sources, sandbox, filter, listener) {
    this.sources = sources;
    this.#sandbox = sandbox;
    this.#filter = filter;
    this.#listener = listener;
  }

  /**
   * Load the sources, open the model and take a trial step. Reject if any of those fails.
   * @param {object} openOptions What the player's "open" takes.
   * @param {Call[]} viewCalls
   * @param {boolean} isPlaying If so, the trial step is the run's first. Otherwise the run stays at step 0.
   */
  async start(openOptions, viewCalls, isPlaying) {
    /** @type {Call[]} */
    const calls = [["edit", { sources: this.sources, open: openOptions, trial: !isPlaying }], ...viewCalls];
    if (isPlaying) calls.push(["step", 1]);
    const description = (await this.exchange(calls)).results[0].value;
    const lists = ["notices", "controls", "added", "changed", "removed"].map((name) => description?.[name]);
    if (!lists.every(Array.isArray) || !this.state.settingsFields.settings) {
      throw new Error(translate("editor_invalid_reply"));
    }
    this.description = description;
    this.#filter.isWorkReadOnly = Boolean(description.work_lost);
  }

  /** Send one request, and return its filtered reply. @param {Call[]} calls @param {Uint8Array<ArrayBuffer>} [attachment] */
  async exchange(calls, attachment) {
    // The edited model may have lost a setting that the site gives a default.
    const defaults = this.description?.defaults;
    calls = calls.map(([name, argument]) => [name, name === "open" ? { ...argument, defaults } : argument]);
    this.#filter.recordCalls(calls);
    const reply = decodeReply(await this.#sendRequest(JSON.stringify({ calls }), attachment));
    if (reply.output) this.#listener.onOutput(String(reply.output.text), Number(reply.output.dropped));
    if (reply.error) {
      throw reply.exception
        ? new CodeError(reply.exception)
        : new Error(translate("simulation_error"), { cause: reply.error });
    }
    validateReply(reply, calls.length);
    if (Array.isArray(reply.plain_python)) {
      this.plainKernels = reply.plain_python.map(Object);
      this.#listener.onChange();
    }
    const filteredReply = this.#filter.filterReply(reply);
    this.state.applyReply(filteredReply);
    return filteredReply;
  }

  /** End the sandbox. @param {Error} [reason] What a request in flight rejects with. */
  close(reason) {
    this.#closeReason ??= reason;
    this.#sandbox.close();
  }

  /** @param {string} request @param {Uint8Array<ArrayBuffer>} [attachment] */
  async #sendRequest(request, attachment) {
    // Ticks are counted in place of elapsed time, so that a page that was frozen with its worker does not time out.
    let elapsedS = 0;
    const watchdog = setInterval(() => {
      if (++elapsedS === BLOCKED_DELAY_S) this.#setBlocked(true);
      if (elapsedS === HANG_TIMEOUT_S) this.close(new Error(translate("editor_timeout", { seconds: HANG_TIMEOUT_S })));
    }, 1000);
    this.requestStartMs = performance.now();
    try {
      return await this.#sandbox.request(request, attachment);
    } catch (error) {
      throw this.#closeReason ?? error;
    } finally {
      clearInterval(watchdog);
      this.requestStartMs = undefined;
      if (this.isBlocked) this.#setBlocked(false);
    }
  }

  /** @param {boolean} isBlocked */
  #setBlocked(isBlocked) {
    this.isBlocked = isBlocked;
    this.#listener.onChange();
  }
}
