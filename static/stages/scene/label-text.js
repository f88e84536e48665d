// Creates the DOM nodes of a title or a number, with its formulas and exponents.

import { createTypesetNodes } from "../../util/formula.js";
import { SUPERSCRIPT_DIGITS } from "./ticks.js";

/** By a label's source text. @typedef {Record<string, import("../../util/formula.js").TypesetLines>} TypesetLabels */

const EXPONENT_PATTERN = new RegExp(`([⁻${SUPERSCRIPT_DIGITS}]+)`);

/** @param {string} text @param {TypesetLabels} typesetLabels @returns {(string | Element)[]} */
export function createLabelNodes(text, typesetLabels) {
  if (Object.hasOwn(typesetLabels, text)) return createTypesetNodes(typesetLabels[text]);
  return text.split(EXPONENT_PATTERN).map((run, index) => index % 2 ? createExponent(run) : run);
}

/** The page's font has only some of the superscript characters, and the rest would not match. @param {string} run */
function createExponent(run) {
  const element = document.createElement("sup");
  element.style.cssText = "font-size: 75%; line-height: 0";
  element.textContent = run.replace(/./g, (digit) => digit === "⁻" ? "−" : String(SUPERSCRIPT_DIGITS.indexOf(digit)));
  return element;
}
