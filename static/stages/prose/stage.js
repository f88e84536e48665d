// A stage of text. The browser lays it out, and all of it goes in as `textContent`, so none is ever markup.

import { appendSvg, findNearestLabel, renderStrokes, scrollToMarkedHeading, updateStrokes } from "./diagram.js";
import { createElement, setText } from "../../util/dom.js";

/** @import { Column, Frame, Stage } from "../../util/types.js" */

/** The font scales that are tried in turn until the text fits. */
const FONT_SCALES = [1, 0.85, 0.72, 0.6, 0.5];
/** The minimum fraction of the width that can hold a label. */
const MIN_LABEL_FRACTION = 0.18;

/** @param {HTMLElement} element @param {{blocks: any[]}} spec @returns {Stage} */
export function createProseStage(element, { blocks }) {
  const container = appendDiv(element, "prose");
  const blockViews = blocks.map((block) => ({ ...block, ...createBlockView(container, block) }));
  const refitBlocks = () => blockViews.forEach(({ kind, list }) => kind === "words" && fitFontSize(list));
  const observer = new ResizeObserver(() => {
    refitBlocks();
    for (const { kind, list } of blockViews) if (kind === "diagram") scrollToMarkedHeading(list, true);
  });
  observer.observe(element);
  document.fonts.ready.then(refitBlocks);
  const noop = () => {};

  return {
    navigable: false,
    draw(frame, changed) {
      for (const { layer, ticks, scrolls, strokes = [], blockElement, list, scale, drawings, colours } of blockViews) {
        if (layer in changed) blockElement.hidden = !updateItems(list, frame[layer], colours);
        if (scrolls && layer in changed) list.scrollTop = list.scrollHeight;
        if (ticks in changed) updateItems(scale, frame[ticks], colours);
        for (const [index, name] of strokes.entries()) {
          if (name in changed) updateStrokes(drawings[index], frame[name], colours);
        }
        if (strokes.length && layer in changed) {
          blockElement.style.setProperty("--headings", sumHeadingSpans(frame[layer]));
          scrollToMarkedHeading(list);
        }
      }
      if (blockViews.some(({ kind, layer }) => kind !== "diagram" && changed[layer]?.text !== undefined)) refitBlocks();
    },
    locatePointer(x, y, reach) {
      const { clientWidth: width, clientHeight: height } = element, rect = element.getBoundingClientRect();
      const root = /** @type {Document} */ (element.getRootNode());
      const left = rect.x + x / width * rect.width, top = rect.y + y / height * rect.height;
      const hitElements = root.elementsFromPoint(left, top);
      const pointerLocation = { x: x / width, y: 1 - y / height, reach: reach / width, aspect: width / height };
      for (const { kind, layer, list } of blockViews) {
        const isInDiagram = kind === "diagram" && hitElements.includes(list);
        const item = isInDiagram
          ? findNearestLabel(list, left, top)
          : hitElements.find((item) => item.parentElement === list);
        if (item) return { ...pointerLocation, layer, row: [...list.children].indexOf(item) };
      }
      return pointerLocation;
    },
    drag: noop,
    zoom: noop,
    resetView: noop,
    // The font may have changed.
    setTheme: refitBlocks,
    applySettings: noop,
    waitForPaint: () => Promise.resolve(),
    // A screenshot rasterises the stage's text over this canvas.
    renderToCanvas: (ratio = 1) => renderStrokes(element, ratio),
    dispose: () => observer.disconnect(),
  };
}

/** @param {HTMLElement} parent @param {string} className */
const appendDiv = (parent, className) => parent.appendChild(createElement("div", { className }));

/** @param {Frame[string]} layer */
function sumHeadingSpans(layer) {
  /** @type {Record<string, Column | undefined>} */
  const { heading = [], span } = layer ?? {};
  let sum = 0;
  for (let row = 0; row < heading.length; row++) if (heading[row]) sum += Number(span?.[row] ?? 1);
  return sum;
}

/** @param {HTMLElement} container @param {any} block */
function createBlockView(container, block) {
  const { kind, title, size, font, scrolls, reserved_space = 0, min_heading_fraction = 0, strokes = [] } = block;
  const blockElement = appendDiv(container, `prose-${kind}`);
  blockElement.hidden = true;
  blockElement.style.cssText = `--size: ${size}; --reserved: ${reserved_space}; font-family: var(--${font})`;
  blockElement.style.setProperty("--heading-fraction", min_heading_fraction);
  if (title) appendDiv(blockElement, "prose-title").textContent = title;
  const drawings = strokes.map(() => appendSvg(blockElement));
  const scale = kind === "spans" ? appendDiv(blockElement, "prose-scale") : undefined,
    list = appendDiv(blockElement, "prose-list");
  if (kind === "words") list.dir = "auto";
  if (scrolls) list.role = "log";
  // Otherwise a figure that has been tapped would capture the swipe.
  const isScrollable = () =>
    kind === "diagram" ? blockElement.scrollWidth > blockElement.clientWidth + 1 : isOverflowing(list);
  list.addEventListener("touchmove", (event) => isScrollable() && event.stopPropagation(), { passive: true });
  return { blockElement, list, scale, drawings };
}

/**
 * Update the list's items from a layer's rows, and return the row count.
 * @param {HTMLElement} list @param {Frame[string]} layer @param {string[]} colours
 */
function updateItems(list, layer, colours) {
  /** @type {Record<string, Column | undefined>} */
  const { text, note, colour, strength, marked, struck, breaks, heading, side, x, y, start = x, end = start } = layer ??
    {};
  const count = (text ?? start)?.length ?? 0;
  const items = /** @type {HTMLElement[]} */ ([...list.children]);
  for (const extraItem of items.splice(count)) extraItem.remove();
  for (let row = 0; row < count; row++) {
    const item = items[row] ?? appendItem(list);
    const [, textElement, noteElement] = /** @type {HTMLCollectionOf<HTMLElement>} */ (item.children);
    setText(textElement, text?.[row]);
    setText(noteElement, note?.[row]);
    const from = start?.[row] ?? 0, to = end?.[row] ?? 0, low = Math.min(from, to), high = Math.max(from, to);
    const properties = { colour: colours[colour?.[row] ?? 0], strength: strength?.[row] ?? 1, low, high };
    if (y) Object.assign(properties, { y: y[row], side: side?.[row] ?? 0, span: layer.span?.[row] ?? 1 });
    for (const [name, value] of Object.entries(properties)) item.style.setProperty(`--${name}`, value);
    // A bar's text goes on whichever side has more space, or on the bar if neither has enough.
    const placement = { far: low + high > 1, wide: low < MIN_LABEL_FRACTION && high > 1 - MIN_LABEL_FRACTION };
    const flags = {
      marked: marked?.[row],
      struck: struck?.[row],
      breaks: breaks?.[row],
      heading: heading?.[row],
      ...placement,
    };
    for (const [name, isSet] of Object.entries(flags)) item.classList.toggle(name, Boolean(isSet));
  }
  return count;
}

/** @param {HTMLElement} list */
function appendItem(list) {
  const item = list.appendChild(document.createElement("span"));
  item.append(...["i", "span", "small"].map((tag) => document.createElement(tag)));
  return item;
}

/** @param {HTMLElement} list */
const isOverflowing = (list) => list.scrollHeight > list.clientHeight + 1;

/** @param {HTMLElement} list */
function fitFontSize(list) {
  // Each attempt forces a layout, and this many words never fit at a larger scale.
  for (const fontScale of list.childElementCount > 200 ? FONT_SCALES.slice(-1) : FONT_SCALES) {
    list.style.setProperty("--fit", String(fontScale));
    if (!isOverflowing(list)) return;
  }
}
