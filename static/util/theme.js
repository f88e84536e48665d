// Tracks the theme for canvases, which CSS does not style.

const DARK_SCHEME_QUERY = matchMedia("(prefers-color-scheme: dark)");

/**
 * Call `onChange` now and whenever the theme changes. `data-theme` on `themeRoot` overrides the system's.
 * @param {HTMLElement} themeRoot
 * @param {{dark: Record<string, string>, monochrome: boolean}} spec `dark` has the counterpart of each light colour.
 *   A `monochrome` figure is drawn in the accent.
 * @param {(mapColour: (colour: string) => string) => void} onChange
 * @param {AbortSignal} signal
 */
export function observeTheme(themeRoot, { dark: darkColours, monochrome }, onChange, signal) {
  function update() {
    const isDark = (themeRoot.dataset.theme ?? (DARK_SCHEME_QUERY.matches ? "dark" : "light")) === "dark";
    // apply-theme.js writes this attribute.
    const { replacements, accent } = JSON.parse(themeRoot.dataset.canvasTheme ?? "{}");
    const colours = { ...isDark && darkColours, ...replacements, ...monochrome && accent };
    onChange((colour) => colours[colour.toLowerCase()] ?? colour);
  }
  const observer = new MutationObserver(update);
  observer.observe(themeRoot, { attributeFilter: ["data-theme", "data-canvas-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
  DARK_SCHEME_QUERY.addEventListener("change", update, { signal });
  update();
}
