// Reads the theme of the page that contains an element: light or dark, and the --livefig-* custom properties. Sites
// switch themes with their own classes, attributes, stylesheets and media queries, so this reads computed styles.

import { validateFont } from "./apply-theme.js";
import { createElement } from "./dom.js";
import { formatColour } from "./palette.js";

/** @import { Theme } from "./apply-theme.js" */

/** Any change to the text colour or to a custom property triggers a transition of this style. */
const SENTINEL_STYLE = `position: absolute; background-color: var(--livefig-background);
  outline-color: var(--livefig-accent); font-family: var(--livefig-font);
  transition: 1ms; transition-behavior: allow-discrete`;

/** Warnings that the console has already shown. @type {Set<string>} */
const loggedWarnings = new Set();

const pixelContext = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/**
 * Call `onChange` now and whenever the theme changes.
 * @param {HTMLElement} element
 * @param {ShadowRoot} root The element's shadow root.
 * @param {AbortSignal} signal
 * @param {(theme: Theme) => void} onChange
 */
export function observeHostTheme(element, root, signal, onChange) {
  const ancestors = getAncestors(element);
  const probe = root.appendChild(createElement("span", { hidden: true }));
  let previousJson = "";
  function update() {
    const theme = readTheme(ancestors, probe), json = JSON.stringify(theme);
    if (json === previousJson) return;
    previousJson = json;
    onChange(theme);
  }
  const observer = new MutationObserver(update);
  for (const target of [...ancestors, element]) observer.observe(target, { attributes: true });
  observer.observe(document.head, { attributes: true, childList: true, subtree: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update, { signal });
  document.addEventListener("transitionend", ({ target }) => ancestors.some((a) => a === target) && update(), {
    signal,
  });
  document.head.addEventListener("load", update, { signal, capture: true });
  const sentinel = createElement("span", { ontransitionend: update });
  sentinel.style.cssText = SENTINEL_STYLE;
  root.append(sentinel);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    sentinel.remove();
    probe.remove();
  });
  update();
}

/** Return the ancestors from the root down, across shadow roots. @param {Element} element @returns {Element[]} */
function getAncestors(element) {
  const parent = element.assignedSlot ?? element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host;
  return parent ? [...getAncestors(parent), parent] : [];
}

/**
 * @param {Element[]} ancestors
 * @param {HTMLElement} probe Inherits the custom properties, and resolves values such as light-dark().
 * @returns {Theme}
 */
function readTheme(ancestors, probe) {
  const style = getComputedStyle(probe), pageLayers = getBackgroundLayers(ancestors);
  /** @param {string} name @param {(value: string) => string | undefined} parse */
  function readProperty(name, parse) {
    const value = style.getPropertyValue(name).trim(), result = value ? parse(value) : undefined;
    if (value && !result) warnInvalid(name, value);
    return result;
  }
  /** A translucent colour is composited over `layers`. @param {string} value @param {string[]} layers */
  function resolveColour(value, layers) {
    if (!CSS.supports("color", value)) return;
    probe.style.backgroundColor = value;
    return formatColour(compositeLayers([...layers, style.backgroundColor]));
  }
  const pageFont = getComputedStyle(ancestors[ancestors.length - 1]).fontFamily;
  const font = readProperty("--livefig-font", (value) => validateFont(value === "auto" ? pageFont : value));
  const background = readProperty("--livefig-background", (value) => resolveColour(value, pageLayers));
  const accent = readProperty(
    "--livefig-accent",
    (value) => resolveColour(value, background ? [background] : pageLayers),
  );
  return { scheme: computeLuma(pageLayers) < 0.5 ? "dark" : "light", font, background, accent };
}

/** @param {string} name @param {string} value */
function warnInvalid(name, value) {
  if (loggedWarnings.has(name + value)) return;
  loggedWarnings.add(name + value);
  console.warn(`livefig ignores ${name}, whose value is not valid: ${value}`);
}

/**
 * Return the ancestors' backgrounds. Under them, and in place of an image, assume a colour that contrasts with the text.
 * @param {Element[]} ancestors
 */
function getBackgroundLayers(ancestors) {
  const styles = ancestors.map((ancestor) => getComputedStyle(ancestor));
  const assumedBackground = computeLuma(["gray", styles[styles.length - 1].color]) > 0.6 ? "black" : "white";
  const layers = styles.flatMap((
    style,
  ) => [style.backgroundImage === "none" ? [] : assumedBackground, style.backgroundColor]);
  return [assumedBackground, ...layers.flat()];
}

/** Return the RGB channels of the composited `layers`. A canvas parses every colour syntax. @param {string[]} layers */
function compositeLayers(layers) {
  for (const colour of layers) {
    pixelContext.fillStyle = colour;
    pixelContext.fillRect(0, 0, 1, 1);
  }
  return [...pixelContext.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

/** Return the luma (Rec. 601) of the composited `layers`, from 0 to 1. @param {string[]} layers */
function computeLuma(layers) {
  const [red, green, blue] = compositeLayers(layers);
  return (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
}
