// Shows a figure's progress, notices and failure.

import { createElement, queryRequired, setText } from "../util/dom.js";
import { translate } from "../util/config.js";

const TOAST_MS = 2500;

export class Status {
  /** @param {HTMLElement} root @param {(state: string) => void} onStateChange @param {() => void} retry */
  constructor(root, onStateChange, retry) {
    this.root = root;
    this.onStateChange = onStateChange;
    this.#query(".failure button").onclick = retry;
  }

  /** @param {number} fraction @param {string} label */
  showProgress(fraction, label) {
    const bar = /** @type {HTMLProgressElement} */ (this.#query(".loading progress"));
    bar.value = Math.max(bar.value, fraction);
    setText(this.#query(".loading span"), label);
  }

  setLive() {
    if (this.root.dataset.state === "loading") this.#setState("live");
  }

  /** @param {Error} error A Python traceback is its `cause`. */
  showFailure(error) {
    if (this.root.dataset.state === "error") return;
    this.#query(".failure p").textContent = error.message;
    this.#query(".failure pre").hidden = typeof error.cause !== "string";
    this.#query(".failure pre").textContent = String(error.cause ?? "");
    this.#setState("error");
  }

  /**
   * Show a message until it is dismissed, or until the next press on `dismissTarget`.
   * @param {string} text
   * @param {HTMLElement} [dismissTarget]
   */
  showNotice(text, dismissTarget) {
    const notices = this.#query(".notices");
    const duplicate = [...notices.querySelectorAll("span")].find((span) => span.textContent === text);
    if (duplicate) return /** @type {HTMLElement} */ (duplicate.parentElement);
    const notice = document.createElement("p");
    notice.append(
      createElement("span", { textContent: text }),
      createElement("button", { textContent: translate("dismiss"), onclick: () => notice.remove() }),
    );
    notices.append(notice);
    dismissTarget?.addEventListener("pointerdown", () => notice.remove(), { once: true });
    return notice;
  }

  /**
   * Show a message with a button that dismisses it and runs `action`.
   * @param {string} text
   * @param {string} label
   * @param {() => void} action
   */
  offerAction(text, label, action) {
    this.showNotice(text).remove();
    const notice = this.showNotice(text);
    const onclick = () => {
      notice.remove();
      action();
    };
    notice.lastElementChild?.before(createElement("button", { textContent: label, onclick }));
    return notice;
  }

  /** Show a brief confirmation. @param {string} text */
  showToast(text) {
    const toast = createElement("p", { className: "toast", role: "status", textContent: text });
    this.#query(".view").append(toast);
    setTimeout(() => toast.remove(), TOAST_MS);
  }

  /** Controls are inert unless `state` is "live". @param {string} state */
  #setState(state) {
    for (const part of this.root.querySelectorAll(".tools, .timeline, .side")) {
      part.toggleAttribute("inert", state !== "live");
    }
    this.onStateChange(this.root.dataset.state = state);
  }

  /** @param {string} selector */
  #query(selector) {
    return queryRequired(this.root, selector);
  }
}
