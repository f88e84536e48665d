// The numbers and titles of the axes. They are DOM elements, so they stay sharp and upright at any resolution and angle.

import { createLabelNodes } from "./label-text.js";
import { snapToDevicePixel } from "./labels.js";
import { createStyledDiv } from "./legend.js";
import { getGap } from "./pick.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{element: HTMLElement, text: string, halfWidth: number, halfHeight: number}} Label */
/** @typedef {Point & {halfWidth: number, halfHeight: number, radius: number}} Rectangle */
/**
 * An axis on the screen, in CSS pixels. `normal` is the unit vector that points away from the box.
 * @typedef {{ends: Point[], normal: Point, ticks: (Point & {multiplier: number, text: string})[], title: string[], isVertical: boolean}} ScreenAxis
 */

const STYLE = `position: absolute; left: 0; top: 0; white-space: nowrap; line-height: 1; visibility: hidden;
  font-variant-numeric: tabular-nums`;
const NUMBER_SIZE_PX = 12, TITLE_SIZE_PX = 13;
/** From an axis to its numbers, and from those to its title. */
const NUMBER_OFFSET_PX = 9, TITLE_OFFSET_PX = 7;
/** The minimum distance between two labels, and from a label to the stage's edge. */
const MIN_GAP_PX = 4;
const CORNER_GAP_PX = 10;
/** Every nth tick has a number, for the first n here at which they do not collide. */
const STRIDES = [1, 2, 4, 5, 10];

export class AxisLabels {
  #container = createStyledDiv("");
  /** @type {{numbers: Label[], title: Label}[]} */
  #axes = [];
  /** @type {Rectangle[]} */
  #occupied = [];
  /** @type {Set<Label>} */
  #visibleLabels = new Set();
  #stageSize;
  #typesetLabels;

  /** @param {HTMLElement} overlay @param {Point} stageSize @param {import("./label-text.js").TypesetLabels} typesetLabels */
  constructor(overlay, stageSize, typesetLabels) {
    this.#typesetLabels = typesetLabels;
    this.#stageSize = stageSize;
    overlay.append(this.#container);
    this.#axes = [0, 1, 2].map((axis) => ({ numbers: [], title: this.#createLabel(axis, "title") }));
  }

  /** @param {string} titleColour @param {string} numberColour @param {string} background */
  setColours(titleColour, numberColour, background) {
    const halo = `0 0 3px ${background}`;
    Object.assign(this.#container.style, { color: numberColour, textShadow: [halo, halo].join() });
    for (const { title } of this.#axes) title.element.style.color = titleColour;
    // The font may have changed with the colours, so each label is measured again.
    for (const label of this.#axes.flatMap(({ title, numbers }) => [title, ...numbers])) label.halfWidth = 0;
  }

  /** @param {(ScreenAxis | null)[]} axes Null hides an axis. */
  layOut(axes) {
    this.#occupied = [];
    this.#visibleLabels.clear();
    // Titles are placed first, so that a number never displaces one.
    const numberLayouts = axes.map((axis, index) => {
      if (!axis) return [];
      const { numbers, title } = this.#axes[index];
      const placements = axis.ticks.map((tick, tickIndex) => {
        const label = numbers[tickIndex] ??= this.#createLabel(index, "number");
        this.#setText(label, [tick.text]);
        return {
          label,
          multiplier: tick.multiplier,
          rectangle: offsetLabel(label, tick, axis.normal, NUMBER_OFFSET_PX),
        };
      });
      this.#setText(title, axis.title);
      if (axis.title.length) {
        this.#showLabel(
          title,
          this.#placeTitle(
            title,
            axis,
            placements.map(({ label }) => label),
          ),
        );
      }
      return thinNumbers(placements);
    });
    const titleCount = this.#occupied.length;
    for (const placements of numberLayouts) {
      // Two axes' numbers at one corner would read as one, so they need a wider gap.
      const others = this.#occupied.slice(titleCount);
      for (const { label, rectangle } of placements) {
        if (others.every((other) => getGap(rectangle, other) >= CORNER_GAP_PX)) this.#showLabel(label, rectangle);
      }
    }
    for (const label of this.#axes.flatMap(({ numbers, title }) => [title, ...numbers])) {
      label.element.style.visibility = this.#visibleLabels.has(label) ? "inherit" : "hidden";
    }
  }

  /** Measuring forces a layout, so it is done only when the text changes. @param {Label} label @param {string[]} parts */
  #setText(label, parts) {
    const { element } = label, text = parts.join(" ");
    if (text === label.text && (label.halfWidth || !text)) return;
    element.replaceChildren(...parts.flatMap((part) => [" ", ...createLabelNodes(part, this.#typesetLabels)]).slice(1));
    Object.assign(label, { text, halfWidth: element.offsetWidth / 2, halfHeight: element.offsetHeight / 2 });
  }

  /** @param {Label} title @param {ScreenAxis} axis @param {Label[]} numbers */
  #placeTitle(title, { ends: [start, end], normal, isVertical }, numbers) {
    const { x: width, y: height } = this.#stageSize;
    const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
    const clearance = 2 * Math.max(0, ...numbers.map((label) => getHalfThickness(label, normal)));
    let rectangle = offsetLabel(title, middle, normal, NUMBER_OFFSET_PX + clearance + TITLE_OFFSET_PX);
    const minX = title.halfWidth + 2 * MIN_GAP_PX, maxX = width - minX;
    if (isVertical && !(rectangle.x > minX && rectangle.x < maxX)) {
      const top = start.y < end.y ? start : end;
      rectangle = {
        ...rectangle,
        x: top.x + normal.x * Math.max(title.halfWidth / 2, NUMBER_OFFSET_PX),
        y: top.y - TITLE_SIZE_PX - title.halfHeight,
      };
    }
    // A title that would cross the stage's edge slides parallel to its axis, and so stays clear of the numbers.
    const shift = Math.min(Math.max(rectangle.x, minX), maxX) - rectangle.x;
    const isOnStage = middle.x > 0 && middle.x < width && middle.y > 0 && middle.y < height;
    if (!isOnStage) return rectangle;
    rectangle.x += shift;
    if (!isVertical && Math.abs(normal.y) > 0.2) rectangle.y -= shift * normal.x / normal.y;
    rectangle.y = Math.min(
      Math.max(rectangle.y, title.halfHeight + MIN_GAP_PX),
      height - title.halfHeight - MIN_GAP_PX,
    );
    return rectangle;
  }

  /** Show `label` at `rectangle`, unless it would cross another or the stage's edge. @param {Label} label @param {Rectangle} rectangle */
  #showLabel(label, rectangle) {
    const { x, y, halfWidth, halfHeight } = rectangle, { x: width, y: height } = this.#stageSize;
    const isInside = x >= halfWidth && x <= width - halfWidth && y >= halfHeight && y <= height - halfHeight;
    if (!isInside || this.#occupied.some((other) => getGap(rectangle, other) < MIN_GAP_PX)) return;
    const [left, top] = [x - halfWidth, y - halfHeight].map(snapToDevicePixel);
    label.element.style.transform = `translate(${left}px, ${top}px)`;
    this.#occupied.push(rectangle);
    this.#visibleLabels.add(label);
  }

  /** @param {number} axis @param {"number" | "title"} role @returns {Label} */
  #createLabel(axis, role) {
    const size = role === "title" ? TITLE_SIZE_PX : NUMBER_SIZE_PX;
    const element = createStyledDiv(`${STYLE}; font-size: ${size}px; font-weight: ${role === "title" ? 500 : 400}`);
    Object.assign(element.dataset, { axis, role });
    this.#container.append(element);
    return { element, text: "", halfWidth: 0, halfHeight: size / 2 };
  }
}

/** @param {Label} label @param {Point} direction */
function getHalfThickness(label, direction) {
  return label.halfWidth * Math.abs(direction.x) + label.halfHeight * Math.abs(direction.y);
}

/**
 * Return the rectangle of `label` with its nearest corner `distance` from `anchor`, as measured along `normal`.
 * @param {Label} label @param {Point} anchor @param {Point} normal @param {number} distance
 * @returns {Rectangle}
 */
function offsetLabel(label, anchor, normal, distance) {
  const { halfWidth, halfHeight } = label, offset = distance + getHalfThickness(label, normal);
  return { x: anchor.x + offset * normal.x, y: anchor.y + offset * normal.y, halfWidth, halfHeight, radius: 0 };
}

/** Keep evenly spaced numbers that do not collide. @template {{multiplier: number, rectangle: Rectangle}} T @param {T[]} placements */
function thinNumbers(placements) {
  const candidates = STRIDES.flatMap((stride) => [
    placements.filter(({ multiplier }) => multiplier % stride === 0),
    placements.filter((_, index) => index % stride === 0),
  ]);
  const isSpaced = (/** @type {T[]} */ kept) =>
    kept.length > 1 &&
    kept.slice(1).every((next, index) => getGap(next.rectangle, kept[index].rectangle) >= MIN_GAP_PX);
  return candidates.find(isSpaced) ?? [];
}
