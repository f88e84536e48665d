// Routes a figure's requests to the version of its code that is running: the site's own, or the reader's in a sandbox.
//
// A version becomes active only after a trial step. If it fails later, the version before it is started again and
// gets the failed request, so the session never sees the failure. The site's player is the last fallback.

import { PlayerState } from "./player-state.js";
import { isInputCall, ReplyFilter } from "./reply-filter.js";
import { CodeError, Version } from "./version.js";
import { translate } from "../util/config.js";

/** @import { Call, Sources } from "./types.js" */
/** @import { Figure } from "../figure/figure.js" */
/** @import { SandboxPool } from "./sandbox/pool.js" */
/** @import { WorkStore } from "../client/work/store.js" */

/** If Stop finds a request older than this, that version is presumed to loop, and is not used as a fallback. */
const STALLED_REQUEST_MS = 500;

/** The reader pressed Stop. */
export class StopError extends Error {}

/** Whether a file did not parse. Every file is parsed before any runs. @param {unknown} error */
function isParseFailure(error) {
  if (!(error instanceof CodeError)) return false;
  const { type, frames } = error.exception;
  return ["SyntaxError", "IndentationError", "TabError"].includes(type) && frames?.length === 1 && !frames[0]?.function;
}

/**
 * Emits "change" when a public field or getter changes, "switch" just before the session gets the first reply of
 * another version, "work" just before it gets work from edited code,
 * "output" ({text, droppedCount}) and "failure" ({error, sources}).
 */
export class Runner extends EventTarget {
  /** The reader's version that answers requests. It is undefined while the site's does. @type {Version | undefined} */
  activeVersion;
  /** The version whose state the session has. @type {Version | undefined} */ #displayedVersion;
  /** @type {Sources | undefined} */ #fallbackSources;
  /** @type {AbortController | undefined} */ #pendingRun;
  /** @type {{controller: AbortController, completion: Promise<void>} | undefined} */ #recovery;
  /** @type {Set<Version>} */ #startingVersions = new Set();
  /** @type {PlayerState | undefined} */ #originalState;
  /** @type {Map<string, string>} */ #enteredValues = new Map();
  /** The link that a reader's version last opened, as on Start over. @type {object | undefined} */ #reopenedQuery;
  #inputCount = 0;
  #exchangeWithOriginal;
  #figure;
  #store;
  #pool;
  #hasHtmlTooltips;

  /** @param {Figure} figure @param {WorkStore} store @param {SandboxPool} pool @param {boolean} hasHtmlTooltips */
  constructor(figure, store, pool, hasHtmlTooltips) {
    super();
    this.#figure = figure;
    this.#store = store;
    this.#pool = pool;
    this.#hasHtmlTooltips = hasHtmlTooltips;
    const { session, onStageError } = figure;
    this.#exchangeWithOriginal = session.exchange;
    session.exchange = (request, attachment) => this.#exchange(JSON.parse(request).calls, attachment);
    figure.onStageError = (error) => {
      if (!this.#displayedVersion || error.message === translate("webgl_lost")) onStageError(error);
      else if (this.#displayedVersion === this.activeVersion) this.#recover(error);
    };
    session.on("failed", () => {
      this.#pendingRun?.abort();
      this.#activate(undefined);
    });
  }

  /** @param {string} type @param {(detail: any) => void} listener */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** Whether a run, or a fallback, has yet to become active. */
  get isStarting() {
    return Boolean(this.#pendingRun ?? this.#recovery);
  }

  /** Whether the reader's code has been busy with one request for seconds. */
  get isBlocked() {
    return [this.activeVersion, ...this.#startingVersions].some((version) => version?.isBlocked);
  }

  /**
   * Replace the running code with the site's files plus `sources`. Emits "failure" if that fails.
   * @param {Sources} sources
   */
  async run(sources) {
    this.#pendingRun?.abort();
    // This stops the camera and microphone, which code gets only from a click after it has been run.
    this.#figure.dispatchEvent(new Event("replace"));
    const controller = this.#pendingRun = new AbortController();
    this.#emit("change");
    try {
      // This also makes `#originalState` current.
      if (!this.activeVersion) await this.#flush();
      const version = Object.keys(sources).length ? await this.#startVersion(sources, controller.signal) : undefined;
      controller.signal.throwIfAborted();
      if (!this.#recovery && !this.#isStalled) this.#fallbackSources = this.activeVersion?.sources;
      this.#activate(version);
      await this.#flush();
    } catch (error) {
      if (!controller.signal.aborted) this.#emit("failure", { error, sources });
    } finally {
      if (this.#pendingRun === controller) this.#pendingRun = undefined;
      this.#emit("change");
    }
  }

  /** Cancel a run that is starting, and end a version that loops. If there is neither, return to the site's code. */
  stop() {
    const pendingRun = this.#pendingRun, error = new StopError(translate("editor_stopped"));
    pendingRun?.abort();
    if (!this.#recovery && this.#isStalled) return this.#recover(error);
    this.#emit("failure", { error, sources: {} });
    if (pendingRun) return;
    this.#activate(undefined);
    this.#flush().catch(() => {});
  }

  get #isStalled() {
    return performance.now() - (this.activeVersion?.requestStartMs ?? Infinity) > STALLED_REQUEST_MS;
  }

  /** Resolves once the session has had a reply from the active version. */
  #flush() {
    return this.#figure.session.call("step", 0, { merge: "flush" });
  }

  /** @param {Call[]} calls @param {Uint8Array<ArrayBuffer>} [attachment] */
  async #exchange(calls, attachment) {
    const { session } = this.#figure;
    // No request is in flight, so the session has every reply of the site's player.
    this.#originalState ??= PlayerState.fromSession(session);
    this.#inputCount += calls.filter(isInputCall).length;
    if (this.#displayedVersion) {
      this.#reopenedQuery = calls.findLast(([name]) => name === "open")?.[1].query ?? this.#reopenedQuery;
    }
    while (true) {
      while (this.#recovery) await this.#recovery.completion;
      const version = this.activeVersion;
      if (!version) return this.#exchangeWithSite(calls, this.#originalState, attachment);
      try {
        // A copy is transferred, since the fallback may need the attachment too.
        return this.#presentReply(await version.exchange(calls, attachment?.slice()), version.state, version);
      } catch (error) {
        if (version === this.activeVersion) this.#recover(/** @type {Error} */ (error));
      }
    }
  }

  /** @param {Call[]} calls @param {PlayerState} state @param {Uint8Array<ArrayBuffer>} [attachment] */
  async #exchangeWithSite(calls, state, attachment) {
    /** @type {Call[]} */
    const resumeCalls = this.#displayedVersion ? [["open", this.#getOpenOptions()], ...this.#getViewCalls()] : [];
    const reply = await this.#exchangeWithOriginal(JSON.stringify({ calls: [...resumeCalls, ...calls] }), attachment);
    if (reply.error) return reply;
    state.applyReply(reply);
    this.#reopenedQuery = undefined;
    const [openResult] = reply.results.splice(0, resumeCalls.length);
    for (const notice of openResult?.value ?? []) this.#figure.status.showNotice(notice);
    return this.#presentReply(reply, state, undefined);
  }

  /** @param {any} reply @param {PlayerState} state @param {Version | undefined} version The sender of `reply`. */
  #presentReply(reply, state, version) {
    if (version && reply.work) this.#emit("work", reply.work);
    if (version === this.#displayedVersion) return reply;
    this.#displayedVersion = version;
    // The new code may be far slower, so the clock must measure a step again before it batches any.
    this.#figure.session.stepMs = Infinity;
    this.#emit("switch", version);
    return state.completeReply(reply, this.#figure.session.frame);
  }

  /** The stored work has the settings too. Until there is any, the link that the site's player wrote is current. */
  #getOpenOptions() {
    const query = this.#reopenedQuery ?? this.#originalState?.settingsFields.query;
    return { defaults: this.#figure.spec.defaults, query, ...this.#store.playerOptions };
  }

  /** @returns {Call[]} */
  #getViewCalls() {
    return [...this.#figure.plotViews.values()].map((view) => ["look", { ...view, by_reader: false }]);
  }

  /** @param {Sources} sources @param {AbortSignal} signal */
  async #startVersion(sources, signal) {
    const sandbox = await this.#pool.acquire(signal);
    const original = /** @type {PlayerState} */ (this.#originalState).settingsFields;
    const version = new Version(
      sources,
      sandbox,
      new ReplyFilter(original, this.#enteredValues, this.#hasHtmlTooltips),
      {
        onOutput: (text, droppedCount) => this.#emit("output", { text, droppedCount }),
        onChange: () => this.#emit("change"),
      },
    );
    const close = () => version.close();
    signal.addEventListener("abort", close);
    this.#startingVersions.add(version);
    try {
      const inputCount = this.#inputCount, { token } = this.#store;
      await version.start(this.#getOpenOptions(), this.#getViewCalls(), this.#figure.clock.playing);
      const isStale = inputCount !== this.#inputCount || token !== this.#store.token;
      if (isStale) await version.exchange([["open", this.#getOpenOptions()]]);
      signal.throwIfAborted();
      return version;
    } catch (error) {
      // A typing error is corrected sooner than another sandbox starts.
      if (isParseFailure(error) && !signal.aborted) this.#pool.release(sandbox);
      else close();
      throw error;
    } finally {
      signal.removeEventListener("abort", close);
      this.#startingVersions.delete(version);
    }
  }

  /** End the active version, and start the one before it. Requests wait until then. @param {Error} error */
  #recover(error) {
    if (this.#recovery || !this.activeVersion) return;
    const { sources } = this.activeVersion, fallbackSources = this.#fallbackSources, controller = new AbortController();
    this.activeVersion.close();
    this.#fallbackSources = undefined;
    const startup = fallbackSources && this.#startVersion(fallbackSources, controller.signal).catch(() => undefined);
    const completion = Promise.resolve(startup).then((version) => {
      if (controller.signal.aborted) return version?.close();
      this.#activate(version);
      this.#flush().catch(() => {});
    });
    this.#recovery = { controller, completion };
    this.#emit("failure", { error, sources });
    this.#emit("change");
  }

  /** @param {Version | undefined} version */
  #activate(version) {
    this.#recovery?.controller.abort();
    this.#recovery = undefined;
    this.activeVersion?.close();
    if (version !== this.activeVersion) this.#figure.dispatchEvent(new Event("replace"));
    this.activeVersion = version;
    if (!version) this.#fallbackSources = undefined;
    this.#emit("change");
  }

  /** @param {string} type @param {unknown} [detail] */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
