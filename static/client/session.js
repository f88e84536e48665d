// The page's client of a player: sends calls one request at a time, and stores the state in the replies.

import { decodeReply } from "./wire.js";
import { translate } from "../util/config.js";

/** @import { Frame, Transport } from "../util/types.js" */
/** @typedef {{resolve: (result: {value: any, ms: number}) => void, reject: (error: Error) => void}} Waiter */
/** @typedef {{name: string, argument: any, attachment?: Uint8Array<ArrayBuffer>, merge?: string, waiters: Waiter[]}} Call */

/** Many steps are split into requests of about this duration, so that the worker's watchdog does not time out. */
const MAX_BATCH_MS = 200;
/** An upper bound on the characters that a call adds to a request, excluding its argument. */
const CALL_OVERHEAD_CHARACTERS = 32;

/**
 * Return the size of a call under a transport's limit. Only Panel has one, and it sends an attachment as Base64.
 * @param {string} argument
 * @param {Uint8Array} [attachment]
 */
const countCharacters = (argument, attachment) =>
  argument.length + CALL_OVERHEAD_CHARACTERS + 4 * Math.ceil((attachment?.length ?? 0) / 3);

/** The model rejected a value or a command. Its state is unchanged. */
export class RefusalError extends Error {
  /** For invalid text, the zero-based index of the character at fault. @type {number | undefined} */
  position;
}

/**
 * Emits "frame" (the changed columns), "settings", "options", "work" (the changes to store), "failed" (the error) and
 * "edit", when a call is made that may change the reader's work.
 */
export class Session extends EventTarget {
  /** @type {Frame} */ frame = {};
  /** @type {Record<string, any>} */ readouts = { steps: 0 };
  /** @type {Record<string, string>} The URL parameters that reproduce the figure. */ query = {};
  /** @type {string[]} The parameters omitted from `query` for their length. */ tooLong = [];
  /** @type {string[]} The parameters in `query` that hold the reader's text or file data. */ privateNames = [];
  /** @type {Record<string, string[]>} The option labels that the model supplies, by setting. */ optionLabels = {};
  /** The model's note on what a link omits. */ linkNote = "";
  /** Clock ticks per second, or 0 if the run has halted. */ rate = 0;
  /** Whether a tick is a frame between steps, and not a step. */ glides = false;
  /** Whether the current step completes despite a pause. */ finishing = false;
  /** The worker's time for the latest step. */ stepMs = Infinity;
  /** The worker's time for the latest frame. */ frameMs = 0;
  /** @type {Error | undefined} */ failure;
  /**
   * Send a request, and return its decoded reply. The editor replaces this.
   * @param {string} request
   * @param {Uint8Array<ArrayBuffer>} [attachment]
   */
  exchange = async (request, attachment) => decodeReply(await this.#transport.request(request, attachment));

  /** @type {Call[]} */ #queue = [];
  /** @type {Call[] | undefined} */ #inFlight;
  #transport;
  #limits;

  /**
   * @param {Transport} transport
   * @param {Record<string, any>} settings The values to show until the first reply.
   * @param {{characters: number, calls: number}} [limits] The maximum size of one request.
   */
  constructor(transport, settings, limits = { characters: Infinity, calls: Infinity }) {
    super();
    this.#limits = limits;
    this.#transport = transport;
    this.settings = settings;
  }

  /** @param {string} type @param {(detail: any) => void} listener */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * Call one of the player's methods.
   * @param {string} name
   * @param {any} [argument]
   * @param {{merge?: string, nextFrame?: boolean, attachment?: Uint8Array<ArrayBuffer>}} [options] A call replaces the
   *   last queued one that has the same `merge`, so a slow device builds no backlog. With `nextFrame` it waits to share
   *   a request with the clock. The buffer of `attachment` is transferred to the player.
   * @returns {Promise<{value: any, ms: number}>}
   */
  call(name, argument = null, { merge, nextFrame, attachment } = {}) {
    if (this.failure) return Promise.reject(this.failure);
    const isNewMedia = name === "media" && !argument.sequence;
    if (["set", "adjust", "command"].includes(name) || isNewMedia || argument?.kind === "down") this.#emit("edit");
    return new Promise((resolve, reject) => {
      // As text, since JSON would turn NaN into null and the refusal would name the wrong value.
      const text = JSON.stringify(
        argument,
        (_, value) => typeof value === "number" && !isFinite(value) ? String(value) : value,
      );
      if (countCharacters(text, attachment) > this.#limits.characters) {
        throw new RefusalError(
          translate("request_too_large", { count: this.#limits.characters.toLocaleString("en") }),
        );
      }
      const replaced = merge && this.#queue.at(-1)?.merge === merge ? this.#queue.pop() : undefined;
      this.#queue.push({
        name,
        argument: text,
        attachment,
        merge,
        waiters: [...replaced?.waiters ?? [], { resolve, reject }],
      });
      if (nextFrame) requestAnimationFrame(() => this.#flush());
      else queueMicrotask(() => this.#flush());
    });
  }

  /**
   * Take `count` steps, and return the time that the worker spent on them.
   * @param {number} count
   */
  async step(count) {
    let ms = 0;
    for (let remaining = count, maxBatchSize = 64; remaining > 0; maxBatchSize *= 4) {
      const batchSize = Math.max(1, Math.min(remaining, maxBatchSize, Math.floor(MAX_BATCH_MS / this.stepMs)));
      const result = await this.call("step", batchSize);
      // A server takes fewer steps if it reaches its deadline.
      const stepCount = result.value ?? batchSize;
      this.stepMs = result.ms / stepCount;
      ms += result.ms;
      remaining = this.rate ? remaining - stepCount : 0;
    }
    return { ms };
  }

  /** Advance by `count` clock ticks. @param {number} count */
  async tick(count) {
    if (!this.glides) await this.step(count);
    else if (count) this.stepMs = (await this.call("glide", count)).ms / count;
  }

  /** Resolves once every call made so far has been answered. */
  async waitForIdle() {
    const lastCall = this.#queue.at(-1) ?? this.#inFlight?.at(-1);
    if (lastCall) await new Promise((resolve) => lastCall.waiters.push({ resolve, reject: resolve }));
  }

  /** Stop permanently, and reject all pending and future calls with `error`. @param {Error} error */
  fail(error) {
    if (this.failure) return;
    this.failure = error;
    this.rate = 0;
    for (const call of [...this.#inFlight ?? [], ...this.#queue.splice(0)]) {
      call.waiters.forEach((waiter) => waiter.reject(error));
    }
    this.#emit("failed", error);
  }

  async #flush() {
    if (this.#inFlight || !this.#queue.length) return;
    const calls = this.#inFlight = this.#queue.splice(0, this.#countFittingCalls());
    try {
      const encodedCalls = calls.map(({ name, argument }) => `["${name}",${argument}]`);
      const reply = await this.exchange(
        `{"calls":[${encodedCalls}]}`,
        calls.find((call) => call.attachment)?.attachment,
      );
      if (reply.error) throw new Error(translate("simulation_error"), { cause: reply.error });
      // Calls that a server skipped at its deadline are queued again, ahead of newer ones.
      this.#queue.unshift(...calls.splice(reply.results.length));
      this.#applyReply(reply);
      calls.forEach(({ waiters }, index) => {
        const { value, refused, position } = reply.results[index];
        for (const waiter of waiters) {
          if (refused === undefined) waiter.resolve({ value, ms: reply.ms });
          else waiter.reject(Object.assign(new RefusalError(refused), { position }));
        }
      });
    } catch (error) {
      return this.fail(/** @type {Error} */ (error));
    }
    this.#inFlight = undefined;
    this.#flush();
  }

  #countFittingCalls() {
    let availableCharacters = this.#limits.characters, attachmentCount = 0;
    // A request has at most one attachment.
    const overflowIndex = this.#queue.findIndex(({ argument, attachment }) =>
      (availableCharacters -= countCharacters(argument, attachment)) < 0 || (attachment && ++attachmentCount > 1)
    );
    return Math.min(overflowIndex < 0 ? Infinity : overflowIndex, this.#limits.calls);
  }

  /** @param {any} reply */
  #applyReply(reply) {
    this.readouts = reply.readouts;
    this.rate = reply.rate;
    this.glides = Boolean(reply.glides);
    this.finishing = Boolean(reply.finishing);
    this.frameMs = reply.frame_ms;
    for (const [name, columns] of Object.entries(reply.frame)) {
      const layer = Object.entries({ ...this.frame[name], ...columns });
      this.frame[name] = Object.fromEntries(layer.filter(([, values]) => values !== null));
    }
    if (reply.work) this.#emit("work", reply.work);
    if (reply.option_labels) {
      this.optionLabels = reply.option_labels;
      this.#emit("options");
    }
    if (reply.settings) {
      this.settings = reply.settings;
      this.query = reply.query;
      this.tooLong = reply.too_long;
      this.privateNames = reply.private;
      this.linkNote = reply.link_note;
      this.#emit("settings");
    }
    this.#emit("frame", reply.frame);
  }

  /** @param {string} type @param {any} [detail] */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/**
 * Return a rejection handler that passes a refusal's fields to `onRefusal`. It ignores other errors, which the
 * "failed" event has already reported.
 * @param {(message: string, position?: number) => void} [onRefusal]
 * @returns {(error: Error) => void}
 */
export const handleRefusal = (onRefusal) => (error) => {
  if (error instanceof RefusalError) onRefusal?.(error.message, error.position);
};
