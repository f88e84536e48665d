// Makes the links in an article control its figures.

/** @typedef {HTMLElement & {src: string, reset: () => Promise<void>, play: () => Promise<void>}} LiveFig */

const backButton = /** @type {HTMLButtonElement} */ (document.querySelector("button.back"));
/** @type {IntersectionObserver | undefined} */
let linkObserver;

/**
 * Scroll `figure` into view. If that hides `link`, show the back button until the link is visible again.
 * @param {HTMLElement} figure @param {HTMLElement} link
 */
function scrollToFigure(figure, link) {
  const scrollDistance = figure.getBoundingClientRect().top, { top, bottom } = link.getBoundingClientRect();
  figure.scrollIntoView();
  if (bottom - scrollDistance > 0 && top - scrollDistance < innerHeight) return;
  backButton.onclick = () => {
    link.scrollIntoView({ block: "center" });
    link.focus({ preventScroll: true });
  };
  linkObserver = new IntersectionObserver((entries) => {
    if (!entries.at(-1)?.isIntersecting) backButton.hidden = false;
    else if (!backButton.hidden) hideBackButton();
  });
  linkObserver.observe(link);
}

function hideBackButton() {
  linkObserver?.disconnect();
  backButton.hidden = true;
}

document.addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-figure]");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const label = link.dataset.figure ?? "";
  const figure = /** @type {LiveFig} */ (document.getElementById(label)?.querySelector("live-fig"));
  // If the figure cannot run here, the link still leads to its own page.
  if (!figure.matches(":defined") || figure.getAttribute("state") === "error") return;
  event.preventDefault();

  document.querySelector(`[data-figure="${label}"][aria-current]`)?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  hideBackButton();
  // Scroll only if much of the stage, which is at the top of a figure, is outside the viewport.
  const { top, height } = figure.getBoundingClientRect();
  if (top < -height / 6 || top + height / 2 > innerHeight) scrollToFigure(figure, link);
  // The URL determines every setting, so a link's result is independent of the reader's earlier changes.
  figure.src = link.href;
  await figure.reset();
  await figure.play();
});
