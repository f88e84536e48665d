// Toggles full screen. Where the browser denies it, the figure fills the window.

import { translate } from "../util/config.js";

/** @param {HTMLElement} root @param {HTMLElement} button @param {AbortSignal} signal */
export function bindFullscreen(root, button, signal) {
  /** @param {boolean} isFullscreen */
  function setFullscreen(isFullscreen) {
    root.toggleAttribute("data-fullscreen", isFullscreen);
    button.title = button.ariaLabel = isFullscreen ? translate("leave_full_screen") : translate("full_screen");
  }
  button.addEventListener("click", () => {
    setFullscreen(!("fullscreen" in root.dataset));
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled && "fullscreen" in root.dataset) root.requestFullscreen().catch(() => {});
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || setFullscreen(false), { signal });
  root.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && !document.fullscreenElement && setFullscreen(false),
  );
}
