// The part of the editor under the code: the status, an error, notices and printed output. All of it is set as text.

import { createElement, queryRequired, setText } from "../../util/dom.js";
import { CodeError } from "../version.js";
import { StopError } from "../runner.js";
import { translateNotice } from "./notices.js";
import { getConfig, translate } from "../../util/config.js";

/** @import { Notice, PlainKernel, SourceLocation, Sources } from "../types.js" */

const MAX_OUTPUT_CHARACTERS = 20_000;
const MAX_MESSAGE_CHARACTERS = 2000;
/** The number of innermost frames to list. A RecursionError has hundreds. */
const MAX_FRAME_COUNT = 6;

export class Report {
  #element;
  #createLink;
  #output = "";
  #isOutputScheduled = false;

  /**
   * @param {HTMLElement} element
   * @param {(location: SourceLocation, sources: Sources) => HTMLElement | undefined} createLink Returns a button that
   *   shows a line of `sources`.
   */
  constructor(element, createLink) {
    this.#element = element;
    this.#createLink = createLink;
  }

  /** @param {string} text @param {"idle" | "busy" | "edited"} state */
  showStatus(text, state) {
    setText(this.#query(".status"), text);
    this.#query(".status").dataset.state = state;
  }

  /** @param {Error} error @param {Sources} [sources] The code that raised it. */
  showError(error, sources = {}) {
    const message = createElement("p", {
      className: "message",
      textContent: error.message.slice(0, MAX_MESSAGE_CHARACTERS),
    });
    /** @type {HTMLElement[]} */
    const details = [];
    if (error instanceof CodeError) {
      const { frames, notice } = error.exception;
      message.prepend(this.#createLink(error.exception, sources) ?? "");
      if (notice) details.push(this.#createLine(translateNotice(notice), notice, sources));
      const callers = (Array.isArray(frames) ? frames : []).slice(-MAX_FRAME_COUNT, -1).reverse().map(Object);
      details.push(
        ...callers.map((frame) =>
          this.#createLine(translate("editor_called_from", { name: frame.function }), frame, sources)
        ),
      );
    } else if (typeof error.cause === "string") {
      details.push(createElement("pre", { textContent: error.cause.slice(-MAX_MESSAGE_CHARACTERS) }));
    }
    this.#query(".error").classList.toggle("stopped", error instanceof StopError);
    this.#query(".error").replaceChildren(message, ...details);
    this.#element.scrollTop = 0;
  }

  clearError() {
    this.#query(".error").replaceChildren();
  }

  /** @param {Notice[]} notices @param {PlainKernel[]} plainKernels @param {Sources} sources */
  showNotices(notices, plainKernels, sources) {
    const lines = notices.map(Object).map((notice) => this.#createLine(translateNotice(notice), notice, sources));
    const formatter = new Intl.ListFormat(getConfig().language);
    for (const [reason, kernels] of Map.groupBy(plainKernels, ({ reason }) => reason === "new" ? "edited" : reason)) {
      const values = { names: formatter.format(kernels.map(({ name }) => String(name))) };
      const text = reason === "edited"
        ? translate("editor_plain_edited", values)
        : reason === "types"
        ? translate("editor_plain_types", values)
        : translate("editor_plain_dependency", values);
      lines.push(this.#createLine(text, kernels.length === 1 ? kernels[0] : {}, sources));
    }
    const list = this.#query(".notes");
    // A screen reader would announce the same text again.
    if (list.textContent !== lines.map((line) => line.textContent).join("")) list.replaceChildren(...lines);
  }

  /** @param {string} text @param {number} droppedCount How many characters before `text` were not sent. */
  appendOutput(text, droppedCount) {
    const previous = droppedCount ? "…" : this.#output;
    this.#setOutput((previous + text).slice(-MAX_OUTPUT_CHARACTERS));
  }

  clearOutput() {
    this.#setOutput("");
  }

  /** A model may print at every step, so the element is updated once a frame. @param {string} text */
  #setOutput(text) {
    this.#output = text;
    if (this.#isOutputScheduled) return;
    this.#isOutputScheduled = true;
    requestAnimationFrame(() => {
      const element = this.#query(".output");
      const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 20;
      this.#isOutputScheduled = false;
      element.hidden = !this.#output;
      element.textContent = this.#output;
      if (isAtEnd) element.scrollTop = element.scrollHeight;
    });
  }

  /** @param {string} text @param {SourceLocation} location @param {Sources} sources */
  #createLine(text, location, sources) {
    const line = createElement("p", { textContent: text });
    line.append(" ", this.#createLink(location, sources) ?? "");
    return line;
  }

  /** @param {string} selector */
  #query(selector) {
    return queryRequired(this.#element, selector);
  }
}
