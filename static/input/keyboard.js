// Keyboard input: moves a crosshair that acts as a pointer, and sends the held keys to the simulation.

import { queryRequired } from "../util/dom.js";
import { MOUSE_REACH_PX } from "./pointer.js";
import { handleRefusal } from "../client/session.js";

/** @import { GestureController } from "./gesture.js" */

const STEP_PX = 10;
const FINE_STEP_PX = 2;
const ZOOM_FACTOR = 1.25;
/** @type {Record<string, number[]>} */
const ARROW_DIRECTIONS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/**
 * @param {GestureController} gestures
 * @param {Record<string, () => void>} shortcuts By lower-case key, or several, such as "delete ctrl+x".
 */
export function listenToKeyboard(gestures, shortcuts) {
  const { element, stage } = gestures;
  const crosshair = queryRequired(element, ".crosshair");
  // As fractions of the stage, which may be resized.
  let xFraction = 0.5, yFraction = 0.5;

  /** @param {boolean} shift */
  function showCrosshair(shift) {
    crosshair.hidden = false;
    crosshair.style.inset = `${100 * yFraction}% auto auto ${100 * xFraction}%`;
    return { x: xFraction * element.clientWidth, y: yFraction * element.clientHeight, reach: MOUSE_REACH_PX, shift };
  }

  /** @param {number} factor */
  const zoom = (factor) => stage.zoom(factor, xFraction * element.clientWidth, yFraction * element.clientHeight);

  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const actions = {
    enter: (event) =>
      event.repeat || (gestures.isPressed ? gestures.release("up") : gestures.press(showCrosshair(event.shiftKey))),
    escape: () => gestures.release("cancel"),
    "+": () => zoom(ZOOM_FACTOR),
    "=": () => zoom(ZOOM_FACTOR),
    "-": () => zoom(1 / ZOOM_FACTOR),
    "0": () => stage.resetView(),
  };
  for (const [keys, action] of Object.entries(shortcuts)) {
    for (const key of keys.match(/\S+/g) ?? [keys]) actions[key] = action;
  }
  for (const [key, [dx, dy]] of Object.entries(ARROW_DIRECTIONS)) {
    const shortcut = actions[key];
    actions[key] = (event) => {
      // A figure's shortcut overrides an arrow key, except with Alt or while the crosshair is pressed.
      if (shortcut && !event.altKey && !gestures.isPressed) return shortcut(event);
      const stepPx = event.altKey ? FINE_STEP_PX : STEP_PX;
      xFraction = Math.max(0, Math.min(1, xFraction + dx * stepPx / element.clientWidth));
      yFraction = Math.max(0, Math.min(1, yFraction + dy * stepPx / element.clientHeight));
      gestures.move(showCrosshair(event.shiftKey));
    };
  }

  element.addEventListener("keydown", (event) => {
    const action = actions[(event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase()];
    if (!action) return;
    element.toggleAttribute("data-key-pressed", true);
    // `listenToHeldKeys` has already taken any key that the figure declares.
    if (event.defaultPrevented) return;
    event.preventDefault();
    action(event);
  });
  element.addEventListener("pointermove", () => crosshair.hidden ||= !gestures.isPressed);
  element.addEventListener("blur", () => {
    if (!crosshair.hidden) gestures.release("up");
    crosshair.hidden = true;
    element.removeAttribute("data-key-pressed");
  });
}

/**
 * Keys are identified by physical position, so that a cluster such as W, A, S and D keeps its shape in every layout.
 * @param {GestureController} gestures
 * @param {Record<string, string>} actions By `KeyboardEvent.code`.
 * @param {AbortSignal} signal
 */
export function listenToHeldKeys({ element, session, notify }, actions, signal) {
  /** @type {Set<string>} */
  const heldCodes = new Set();
  const sendHeldKeys = () =>
    session.call("keys", [...heldCodes].map((code) => actions[code])).catch(handleRefusal(notify));

  function releaseAllKeys() {
    if (!heldCodes.size) return;
    heldCodes.clear();
    sendHeldKeys();
  }

  element.addEventListener("keydown", (event) => {
    // These belong to the browser's shortcuts, and macOS reports no key's release while Command is down.
    if (event.ctrlKey || event.metaKey) return releaseAllKeys();
    if (event.altKey || !(event.code in actions)) return;
    event.preventDefault();
    if (heldCodes.has(event.code)) return;
    heldCodes.add(event.code);
    sendHeldKeys();
  }, { signal, capture: true });
  element.addEventListener("keyup", (event) => heldCodes.delete(event.code) && sendHeldKeys(), { signal });
  element.addEventListener("blur", releaseAllKeys, { signal });
}
