// Mouse, touch and pen input. The wheel and a swipe scroll the page, unless the reader is dragging or drawing, or has
// entered the figure.

import { getDistance } from "./gesture.js";
import { translate } from "../util/config.js";
import { SwipeMode } from "./swipe-mode.js";

/** @import { GestureController, ScreenPoint } from "./gesture.js" */

export const MOUSE_REACH_PX = 14;
const FINGER_REACH_PX = 26;
const ZOOM_PER_WHEEL_PX = 0.0015;
const WHEEL_LINE_PX = 32;

/**
 * @param {HTMLElement} element
 * @param {MouseEvent & {pointerType?: string}} event
 * @returns {ScreenPoint} Relative to `element`.
 */
export function locateEvent(element, event) {
  const rect = element.getBoundingClientRect();
  // The page may be scaled by a CSS transform.
  const scale = element.offsetWidth / rect.width;
  const touch = event.pointerType === "touch";
  return {
    x: (event.clientX - rect.x) * scale,
    y: (event.clientY - rect.y) * scale,
    reach: touch ? FINGER_REACH_PX : MOUSE_REACH_PX,
    shift: event.shiftKey,
    touch,
  };
}

/**
 * Call `hideTooltip` when the reader leaves `element`. A finger's tooltip stays until the next press elsewhere.
 * @param {HTMLElement} element
 * @param {() => void} hideTooltip
 * @param {AbortSignal} signal
 */
export function listenToDismissal(element, hideTooltip, signal) {
  element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTooltip(), { signal });
  element.addEventListener("blur", hideTooltip, { signal });
  addEventListener("pointerdown", (event) => event.composedPath().includes(element) || hideTooltip(), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip(), { signal, capture: true });
  addEventListener("blur", hideTooltip, { signal });
}

/**
 * @param {HTMLElement} root
 * @param {GestureController} gestures
 * @param {(text: string) => void} showToast
 * @param {AbortSignal} signal
 */
export function listenToPointer(root, gestures, showToast, signal) {
  const { element, stage } = gestures;
  const mode = new SwipeMode(root, gestures.session, signal);
  /** @type {Map<number, ScreenPoint>} */
  const activePointers = new Map();

  let hasShownSwipeHint = false;

  /** @param {MouseEvent & {pointerType?: string}} event @returns {ScreenPoint} */
  function toScreenPoint(event) {
    const point = locateEvent(element, event);
    return { ...point, entering: point.touch && !mode.isEntered && !mode.isDrawing };
  }

  /** Call `action`, unless the latest press could only show a tooltip, so that swipes are of no use. @param {() => void} action */
  function runIfSwipeable(action) {
    if (!stage.inspectable || stage.navigable) action();
    else gestures.lastGrip.then((grip) => grip && action());
  }

  /** @param {PointerEvent} event @param {"up" | "cancel"} kind */
  function releasePointer(event, kind) {
    const isClick = activePointers.delete(event.pointerId) && gestures.release(kind);
    if (isClick) runIfSwipeable(() => mode.enter(event.pointerType));
  }

  /** @param {ScreenPoint} from @param {ScreenPoint} to @param {ScreenPoint} other The stationary finger. */
  function applyPinch(from, to, other) {
    stage.drag((to.x - from.x) / 2, (to.y - from.y) / 2, true);
    stage.zoom(
      (getDistance(to, other) + 1) / (getDistance(from, other) + 1),
      (to.x + other.x) / 2,
      (to.y + other.y) / 2,
    );
  }

  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type @param {(event: HTMLElementEventMap[Type]) => void} listener
   */
  const listen = (type, listener) => element.addEventListener(type, listener, { signal, passive: false });

  listen("pointerdown", (event) => {
    if (event.button !== 0 || (mode.isScrolling && event.pointerType !== "mouse")) return;
    if (event.isPrimary) activePointers.clear();
    activePointers.set(event.pointerId, toScreenPoint(event));
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
    gestures.release(activePointers.size > 1 ? "cancel" : "up");
    if (activePointers.size === 1) gestures.press(toScreenPoint(event));
  });
  listen("pointermove", (event) => {
    const previous = activePointers.get(event.pointerId);
    if (!previous) return event.pointerType !== "touch" && !gestures.isPressed && gestures.move(toScreenPoint(event));
    // The button was released where no pointerup event could be dispatched.
    if (event.pointerType === "mouse" && event.isTrusted && !event.buttons) return releasePointer(event, "up");
    const point = toScreenPoint(event);
    activePointers.set(event.pointerId, point);
    const other = [...activePointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other && mode.isEntered) applyPinch(previous, point, other);
    else if (gestures.isPressed) gestures.move(point);
  });
  listen("pointerup", (event) => releasePointer(event, "up"));
  listen("pointercancel", (event) => {
    releasePointer(event, "cancel");
    if (hasShownSwipeHint || root.dataset.drawing) return;
    runIfSwipeable(() => {
      showToast(translate("swipe_hint"));
      hasShownSwipeHint = true;
    });
  });
  listen("lostpointercapture", (event) => releasePointer(event, "up"));
  listen("pointerleave", (event) => {
    gestures.leave();
    if (event.pointerType === "mouse") mode.leave();
  });
  listen("touchmove", (event) => {
    const isCaptured = mode.isEntered || gestures.isHolding || (mode.isDrawing && gestures.isStroking);
    if (event.cancelable && isCaptured) event.preventDefault();
  });
  listen("wheel", (event) => {
    // A pinch on a trackpad arrives as the wheel with Ctrl held.
    if (stage.navigable === false || !(mode.isEntered || gestures.isPressed || event.ctrlKey)) return;
    event.preventDefault();
    const deltaPx = Math.max(-300, Math.min(300, event.deltaY * (event.deltaMode ? WHEEL_LINE_PX : 1)));
    stage.zoom(Math.exp(-deltaPx * ZOOM_PER_WHEEL_PX), toScreenPoint(event).x, toScreenPoint(event).y);
  });
  listen("keydown", (event) => event.key === "Escape" && mode.leave());
  addEventListener("blur", () => gestures.release("up"), { signal });
  listenToDismissal(element, () => stage.inspect?.(), signal);
}
