// The browser's connection to a player on the host, over Panel's channel. app/host/connection.py is the other end.

import { translate } from "../util/config.js";

/** A notebook's channel drops messages that are sent before it opens, so the handshake is repeated. */
const HANDSHAKE_INTERVAL_MS = 1000;
/** Python may be compiling a kernel or running a cell, so a slow reply is reported but is never a failure. */
const SLOW_REPLY_MS = 4000;

/** Emits "changed" when Python alters the run, "paused", "slow" during a long wait, "reply" and "close". */
export class HostConnection extends EventTarget {
  /** Whether Python has the figure paused. */ paused = false;
  /** @type {Error | undefined} */ closeError;
  #view;
  #clientId = String(Math.random()).slice(2);
  #messageCount = 0;
  #ticket = "";
  /** @type {{id: string} & PromiseWithResolvers<any> | undefined} */ #pending;
  /** @type {Promise<unknown>} */ #queueTail;
  #listener = (/** @type {any} */ message) => this.#handleMessage(message);

  /** @param {any} view Panel's view of the component. */
  constructor(view) {
    super();
    this.#view = view;
    view.on_event(this.#listener);
    view.model.document.on_event("connection_lost", () => this.close(translate("connection_lost")));
    const handshakeTimer = setInterval(
      () => this.#postMessage({ id: this.#pending?.id, ask: "hello" }),
      HANDSHAKE_INTERVAL_MS,
    );
    /** @type {Promise<{characters: number, calls: number}>} The maximum size of one request. */
    this.limits = this.#exchange("hello").finally(() => clearInterval(handshakeTimer));
    this.#queueTail = this.limits.catch(() => {});
  }

  /**
   * Send a request after all earlier ones have been answered.
   * @param {string} type
   * @param {any} body
   * @returns {Promise<any>}
   */
  request(type, body) {
    const reply = this.#queueTail.then(() => this.#exchange(type, body));
    this.#queueTail = reply.catch(() => {});
    return reply;
  }

  /** @param {string} message */
  close(message = translate("figure_closed")) {
    if (this.closeError) return;
    this.closeError = new Error(message);
    this.#view.remove_on_event(this.#listener);
    this.#pending?.reject(this.closeError);
    this.dispatchEvent(new Event("close"));
  }

  /** @param {string} type @param {any} [body] @returns {Promise<any>} */
  async #exchange(type, body = null) {
    while (!this.closeError) {
      const { id, promise } = this.#pending = {
        id: `${this.#clientId}:${this.#messageCount++}`,
        ...Promise.withResolvers(),
      };
      const slowTimer = setTimeout(() => this.dispatchEvent(new Event("slow")), SLOW_REPLY_MS);
      this.#postMessage({ id, ask: type, body, ticket: this.#ticket });
      /** @type {any} */
      const reply = await promise.finally(() => clearTimeout(slowTimer));
      this.dispatchEvent(new Event("reply"));
      if (reply.error) throw new Error(reply.error);
      if (reply.wait) await new Promise((resolve) => setTimeout(resolve, 1000 * reply.wait + 1));
      else return reply.value;
    }
    throw this.closeError;
  }

  /** @param {object} message */
  #postMessage(message) {
    // In a notebook Panel debounces each message for 50 ms, which would cap a figure at 20 frames a second.
    const comms = this.#view.model.document?.roots().find((/** @type {any} */ root) => "client_comm_id" in root);
    const debounce = comms?.debounce;
    comms?.setv({ debounce: 0 }, { silent: true });
    this.#view.model_proxy.send_msg(message);
    comms?.setv({ debounce }, { silent: true });
  }

  /** @param {any} message */
  #handleMessage(message) {
    if (message.changed) this.dispatchEvent(new Event("changed"));
    else if ("paused" in message) {
      this.paused = message.paused;
      this.dispatchEvent(new Event("paused"));
    } else if (message.id.startsWith(`${this.#clientId}:`)) {
      this.#ticket = message.ticket;
      this.paused = message.held;
      if (message.id === this.#pending?.id) this.#pending?.resolve(message);
    } else if (message.greeting && this.#ticket) this.close(translate("figure_moved"));
  }
}
