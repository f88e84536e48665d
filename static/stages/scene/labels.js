// Text labels at 3-D positions. They are DOM elements, so they stay sharp at any render resolution.

import { Globes } from "./globes.js";
import { createStyledDiv } from "./legend.js";
import { Mark } from "./mark.js";
import { getGap } from "./pick.js";
import { BufferGeometry } from "./three.js";

/** @typedef {import("./mark.js").ScreenShape} ScreenShape */

const STYLE = `position: absolute; left: 0; top: 0; white-space: nowrap; line-height: 1; letter-spacing: 0.02em;
  visibility: hidden; will-change: transform`;
/** The gap that a label needs in order to appear. It then stays until it touches another, which prevents flicker. */
const MIN_GAP_PX = 4;
/** A label may cover a globe of this radius. */
const MAX_COVERED_RADIUS_PX = 3;
/** Below, above, right and left, in order of preference. */
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0]];

/** Text between the screen's pixels is blurred. @param {number} px */
export const snapToDevicePixel = (px) => Math.round(px * devicePixelRatio) / devicePixelRatio;

export class Labels extends Mark {
  /** @type {{element: HTMLElement, halfWidth: number, halfHeight: number, side?: number[]}[]} */
  #labels = [];
  /** @type {ScreenShape[]} */
  #visibleShapes = [];

  /**
   * @param {any} spec
   * @param {import("./mark.js").SceneContext} context
   */
  constructor(spec, context) {
    super(spec, context, new BufferGeometry());
  }

  /** @override */
  warmUp() {}

  /** The font may have changed, so each label is measured again. @override */
  applyTheme() {
    super.applyTheme();
    for (const label of this.#labels) label.halfHeight = 0;
  }

  /** @override */
  updateAttributes() {
    const { spec, context } = this;
    if (!this.hasChanged(spec.text, spec.size, spec.colour)) return;
    const colours = this.resolveColours();
    const halo = `0 0 3px #${context.uniforms.background.value.getHexString()}`;
    for (let row = 0; row < this.count; row++) {
      const label = this.#labels[row] ??= {
        element: context.overlay.appendChild(createStyledDiv(STYLE)),
        halfWidth: 0,
        halfHeight: 0,
      };
      const text = String(this.getValue(spec.text, row)), size = this.getValue(spec.size, row), { element } = label;
      const color = context.mapColour(typeof colours === "string" ? colours : colours[row]);
      Object.assign(element.style, { color, fontSize: `${size}px`, textShadow: [halo, halo, halo].join() });
      if (text === element.textContent && label.halfHeight === size / 2) continue;
      element.textContent = text;
      Object.assign(label, { halfWidth: element.offsetWidth / 2, halfHeight: size / 2 });
    }
  }

  /** Position each label beside its anchor, or hide it if no side is free. @override @param {Mark<any>[]} marks */
  onBeforeRender(marks) {
    const discs = marks.flatMap((mark) => mark instanceof Globes ? mark.getScreenShapes() : []);
    const { x: width, y: height } = this.context.uniforms.stageSize.value;
    const getPriority = (/** @type {ScreenShape} */ shape) => this.getValue(this.spec.priority, shape.row);
    const sides = new Map();
    this.#visibleShapes = [];
    for (const anchor of super.getScreenShapes().sort((a, b) => getPriority(b) - getPriority(a))) {
      const { halfWidth, halfHeight, side: previousSide, element } = this.#labels[anchor.row];
      const overlapping = discs.filter((disc) => getGap(disc, { ...anchor, radius: 0 }) <= 0);
      const ownDisc = overlapping.find((disc) => disc.unitsPerPixel === anchor.unitsPerPixel);
      if (overlapping.some((disc) => disc !== ownDisc && (!ownDisc || disc.unitsPerPixel < anchor.unitsPerPixel))) {
        continue;
      }
      const obstacles = [
        ...this.#visibleShapes,
        ...discs.filter((disc) => disc !== ownDisc && disc.radius > MAX_COVERED_RADIUS_PX),
      ];
      // The previous side is tried first, so that a label does not jump between sides.
      for (const side of previousSide ? [previousSide, ...SIDES] : SIDES) {
        const clearance = (ownDisc?.radius ?? 0) + 6;
        const x = anchor.x + side[0] * (clearance + halfWidth), y = anchor.y + side[1] * (clearance + halfHeight);
        const shape = { ...anchor, x, y, halfWidth, halfHeight, radius: 1 };
        const isInside = x > halfWidth && x < width - halfWidth && y > halfHeight && y < height - halfHeight;
        if (!isInside || obstacles.some((other) => getGap(shape, other) <= (side === previousSide ? 0 : MIN_GAP_PX))) {
          continue;
        }
        const [left, top] = [x - halfWidth, y - halfHeight].map(snapToDevicePixel);
        element.style.transform = `translate(${left}px, ${top}px)`;
        this.#visibleShapes.push(shape);
        sides.set(anchor.row, side);
        break;
      }
    }
    this.#labels.forEach((label, row) => {
      label.side = sides.get(row);
      label.element.style.visibility = label.side ? "inherit" : "hidden";
    });
  }

  /** @override */
  getScreenShapes() {
    return this.#visibleShapes;
  }
}
