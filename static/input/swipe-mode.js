// Decides whether a swipe on the stage belongs to the figure or scrolls the page, and keeps the button that switches
// between the two on screen.

import { queryRequired } from "../util/dom.js";
import { measureVisibleRect } from "../util/viewport.js";

/** @import { Session } from "../client/session.js" */

/** The visible fractions of the stage at which the button is repositioned. */
const THRESHOLDS = Array.from({ length: 51 }, (_, index) => index / 50);

/**
 * The state is in attributes of the figure's root, for the stylesheet:
 * - `data-entered`: the type of the pointer that clicked the stage, which then takes every swipe and the wheel.
 * - `data-drawing`: "on" or "off", present while `Figure.drawing` applies. When "on", a stroke never scrolls the page.
 *   When "off", every swipe does, and a tap turns it on.
 * - `data-touch`: present once the device is known to have a touch screen.
 */
export class SwipeMode {
  #root;
  /** Holds the button, and covers the stage and the line above it. */
  #container;

  /** @param {HTMLElement} root @param {Session} session @param {AbortSignal} signal */
  constructor(root, session, signal) {
    this.#root = root;
    this.#container = queryRequired(root, ".swipe-mode");
    const stage = queryRequired(root, "[data-stage]"), button = queryRequired(root, ".entry");
    // The note carries `Figure.drawing` as its `data-when`, which an earlier listener has already applied.
    const updateDrawing = () => {
      if (!root.querySelector(".drawing-note:not([hidden])")) delete root.dataset.drawing;
      else if (!root.dataset.drawing) this.#setDrawing(true);
    };
    session.on("settings", updateDrawing);
    updateDrawing();

    button.addEventListener("click", () => {
      if (root.dataset.drawing) this.#setDrawing(!this.isDrawing);
      else this.leave();
    });
    stage.addEventListener("click", () => this.isScrolling && this.#setDrawing(true));
    document.addEventListener("pointerdown", (event) => event.composedPath().includes(root) || this.leave(), {
      signal,
    });
    // A swipe that starts on another part of the figure has scrolled the page.
    root.addEventListener("pointercancel", (event) => event.composedPath().includes(stage) || this.leave());

    // A cross-origin frame gets no scroll events from its parent. The button is observed too, since the visible
    // fraction of a stage that is taller than the screen stays constant as it scrolls.
    const observer = new IntersectionObserver(() => this.#repositionButton(), { threshold: THRESHOLDS });
    const enableTouch = () => {
      root.dataset.touch = "";
      for (const element of [this.#container, button]) observer.observe(element);
    };
    if (matchMedia("(pointer: coarse)").matches) enableTouch();
    stage.addEventListener("touchstart", enableTouch, { once: true, passive: true });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  get isEntered() {
    return "entered" in this.#root.dataset || "fullscreen" in this.#root.dataset;
  }

  get isDrawing() {
    return this.#root.dataset.drawing === "on";
  }

  /** Whether the reader has given every swipe to the page, even one that starts on something draggable. */
  get isScrolling() {
    return this.#root.dataset.drawing === "off" && !this.isEntered;
  }

  /**
   * Handle a click on the stage. Only a mouse enters a drawing figure, so that two fingers always scroll it.
   * @param {string} pointerType
   */
  enter(pointerType) {
    if (!this.#root.dataset.drawing || pointerType === "mouse") this.#root.dataset.entered = pointerType;
  }

  leave() {
    delete this.#root.dataset.entered;
  }

  /** @param {boolean} drawing */
  #setDrawing(drawing) {
    this.#root.dataset.drawing = drawing ? "on" : "off";
    this.leave();
  }

  /** Move the button to the top of the visible part of the stage, and leave a stage that has none. */
  async #repositionButton() {
    const visible = await measureVisibleRect(this.#container);
    if (!visible.height) return this.leave();
    const { top, height } = this.#container.getBoundingClientRect();
    const hiddenFraction = Math.max(0, visible.top - top) / height;
    this.#container.style.setProperty("--hidden", `${100 * hiddenFraction}%`);
  }
}
