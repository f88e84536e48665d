// Fits the figure to its frame, and posts its preferred height to the parent. This is part of the guard because it must
// work where no module can be loaded.

import { translate } from "../../util/config.js";

/**
 * @param {string} pageUrl Where the figure opens outside the frame.
 * @param {number} [footerHeight] The height of anything below the figure, in CSS pixels.
 */
export function fitToFrame(pageUrl, footerHeight = 0) {
  /** The bounds on the stage's height, relative to its natural height. */
  const MIN_STAGE_SCALE = 0.7, MAX_STAGE_SCALE = 1.35;
  const MIN_POSTER_HEIGHT_PX = 300;
  const isInElement = document.documentElement.hasAttribute("data-hosted");
  /** @param {string} selector */
  const queryRequired = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const main = queryRequired("main"), root = queryRequired(".livefig"), view = queryRequired(".view");

  /** WordPress gives a frame a secret, and accepts only messages that have it. */
  const getSecret = () => new URLSearchParams(location.hash.slice(1)).getAll("secret").pop();
  /** @param {string} message @param {unknown} [value] */
  const postToParent = (message, value) => parent.postMessage({ message, value, secret: getSecret() }, "*");

  /** After the first interaction, the stage keeps its size and the frame is resized instead. */
  let hasInteracted = false;
  /** `lockedHeight` is the figure's height at the first interaction. */
  let frameWidth = innerWidth, lockedHeight = 0, requestedHeight = 0;

  function updateHeight() {
    if ("fullscreen" in root.dataset) return;
    // WordPress may hide a frame until its first message.
    if (!innerWidth) return getSecret() && postToParent("height", MIN_POSTER_HEIGHT_PX);
    if ("posterOnly" in root.dataset) {
      return getSecret() && postToParent("height", Math.max(MIN_POSTER_HEIGHT_PX, Math.round(0.64 * innerWidth)));
    }
    if (frameWidth !== innerWidth) {
      frameWidth = innerWidth;
      hasInteracted = false;
      requestedHeight = 0;
    }
    let preferredHeight = main.offsetHeight;
    if (!hasInteracted) {
      view.style.height = "";
      const naturalStageHeight = view.offsetHeight, naturalHeight = main.offsetHeight;
      // In a wide frame, the column beside the stage does not move with it.
      const stackedRects = Array.from(queryRequired(".layout").children, (child) => child.getBoundingClientRect())
        .filter((rect) => rect.height && rect.left < view.getBoundingClientRect().right);
      const bottom = Math.max.apply(null, stackedRects.map((rect) => rect.bottom + scrollY)) + root.offsetTop;
      view.style.height = Math.min(
        Math.max(
          naturalStageHeight + Math.floor(innerHeight - bottom - footerHeight),
          MIN_STAGE_SCALE * naturalStageHeight,
        ),
        MAX_STAGE_SCALE * naturalStageHeight,
      ) + "px";
      preferredHeight = getSecret() ? naturalHeight : main.offsetHeight;
    }
    // While it loads, the shell still shows controls that will turn out not to apply.
    const overflows = preferredHeight > innerHeight && root.dataset.state === "live";
    const needsResize = getSecret() || requestedHeight ||
      (hasInteracted ? preferredHeight !== lockedHeight : overflows);
    if (needsResize && preferredHeight !== requestedHeight) postToParent("height", requestedHeight = preferredHeight);
  }
  function lockStageSize() {
    if (hasInteracted || root.dataset.state !== "live") return;
    lockedHeight = main.offsetHeight;
    hasInteracted = true;
  }

  addEventListener("pointerdown", lockStageSize, true);
  addEventListener("keydown", lockStageSize, true);
  addEventListener("resize", () => {
    updateHeight();
    // <live-fig> discards a height when its width changes, which may be just after this frame has requested one.
    if (isInElement && innerHeight < requestedHeight && !("fullscreen" in root.dataset)) {
      postToParent("height", requestedHeight);
    }
  });
  new ResizeObserver(() => requestAnimationFrame(updateHeight)).observe(main);
  new MutationObserver(updateHeight).observe(root, { attributeFilter: ["data-state"] });
  function resendHeight() {
    requestedHeight = 0;
    updateHeight();
  }
  addEventListener("hashchange", resendHeight);
  addEventListener("message", (event) => event.source === parent && event.data?.message === "ready" && resendHeight());

  // A figure that cannot run here may well run on its own page.
  const link = document.createElement("a");
  link.href = pageUrl;
  link.target = "_blank";
  link.textContent = translate("open_titled_figure", { title: root.getAttribute("aria-label") });
  // A sandbox blocks navigation, but WordPress follows a link on a frame's behalf.
  link.onclick = (event) => {
    if (!getSecret()) return;
    event.preventDefault();
    postToParent("link", link.href);
  };
  queryRequired(".failure").append(link);
  if (origin === "null") {
    queryRequired(".failure").append(Object.assign(document.createElement("small"), { textContent: link.href }));
  }

  updateHeight();
}
