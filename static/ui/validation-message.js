// Shows why a control's input was refused, without covering another control.

import { queryRequired } from "../util/dom.js";

const TIMEOUT_MS = 6000;

/**
 * Return a function that shows a message under `control`, or clears it if the message is empty.
 * A message clears itself after `TIMEOUT_MS`, unless it is `persistent`.
 * @param {HTMLElement} control
 * @returns {(message: string, persistent?: boolean) => void}
 */
export function createRefusalDisplay(control) {
  const refusal = queryRequired(control, ".refusal");
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return function showRefusal(message, persistent = false) {
    clearTimeout(timer);
    if (!message && !refusal.textContent) return;
    refusal.textContent = message;
    if (message && !persistent) timer = setTimeout(showRefusal, TIMEOUT_MS, "");
    // A button's message is as wide as its whole group, so it is out of flow and the group reserves its height.
    const group = /** @type {HTMLElement | null} */ (control.closest(".buttons"));
    if (!group) return;
    const heights = Array.from(group.querySelectorAll(".refusal"), (element) => element.clientHeight);
    group.style.paddingBottom = `${Math.max(...heights)}px`;
  };
}
