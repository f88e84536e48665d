// Divides the window between the figure and the editor. editor-page.css has the layout.

import { queryRequired } from "../../util/dom.js";

/** The height that an embed requests while its editor is open, unless it is taller. */
const MIN_FRAME_HEIGHT_PX = 620;

/** Show the split view. Aborting `signal` restores the page and its scroll position. @param {AbortSignal} signal */
export function showSplitView(signal) {
  const html = document.documentElement, main = queryRequired(document, "main"), scrollTop = scrollY;
  // The figure leaves the flow, which must not shorten the page or the frame.
  main.style.height = `${Math.max(main.offsetHeight, MIN_FRAME_HEIGHT_PX)}px`;
  html.toggleAttribute("data-editing", true);

  // A phone's keyboard covers the layout viewport, and shrinks only the visual one. So does zooming, which is ignored.
  function fitToViewport() {
    const viewport = visualViewport?.scale === 1 ? visualViewport : undefined;
    html.style.setProperty("--editing-height", viewport ? `${viewport.height}px` : "100dvh");
    html.style.setProperty("--editing-top", `${viewport?.offsetTop ?? 0}px`);
  }
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, fitToViewport, { signal });
  fitToViewport();

  signal.addEventListener("abort", () => {
    html.removeAttribute("data-editing");
    main.style.height = "";
    scrollTo({ top: scrollTop, behavior: "instant" });
  });
}
