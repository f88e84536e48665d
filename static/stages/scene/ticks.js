// Round numbers for ticks and limits, and their text.

export const SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** A multiple that misses a limit by this fraction of a step does so only by rounding error. */
const TOLERANCE = 1e-6;
/** Numbers that would need more digits than this are written as offsets from a round one. */
const MAX_DIGITS = 6;

/** Return the smallest step of 1, 2 or 5 times a power of ten that is at least `minStep`. @param {number} minStep */
export function ceilStep(minStep) {
  const decade = 10 ** Math.floor(Math.log10(minStep));
  return decade * ([1, 2, 5].find((mantissa) => mantissa * decade >= minStep * (1 - TOLERANCE)) ?? 10);
}

/** Return the integers whose product with `step` is within `range`. @param {number[]} range @param {number} step */
export function getMultipliers([low, high], step) {
  const first = Math.ceil(low / step - TOLERANCE), last = Math.floor(high / step + TOLERANCE);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Return a round step with at most `maxIntervals` in `range`, or more if it takes that to have two ticks.
 * @param {number[]} range @param {number} maxIntervals */
export function chooseStep(range, maxIntervals) {
  let step = ceilStep((range[1] - range[0]) / maxIntervals);
  // The next smaller round step is 0.4 or 0.5 times this one.
  for (let attempt = 0; attempt < 4 && getMultipliers(range, step).length < 2; attempt++) step = ceilStep(0.35 * step);
  return step;
}

/** Expand `range` to multiples of `step`. @param {number[]} range @param {number} step */
export function roundOutwards([low, high], step) {
  return [Math.floor(low / step + TOLERANCE) * step, Math.ceil(high / step - TOLERANCE) * step];
}

/**
 * Return a formatter for the multiples of `step` within `range`, and a suffix for the axis's label. The suffix has any
 * power of ten or offset that was factored out to keep the numbers short.
 * @param {number[]} range @param {number} step
 */
export function createTickFormat([low, high], step) {
  const offsetStep = 10 ** Math.ceil(Math.log10(high - low));
  const hasOffset = Math.max(-low, high) / step >= 10 ** MAX_DIGITS;
  const offset = hasOffset ? Math.round(low / offsetStep) * offsetStep : 0;
  const magnitude = Math.floor(Math.log10(Math.max(offset - low, high - offset)) + TOLERANCE);
  const exponent = magnitude >= 5 || magnitude < -3 ? magnitude : 0;
  const decimalCount = Math.max(exponent - Math.floor(Math.log10(step) + TOLERANCE), 0);
  const terms = [exponent && `×${formatPower(exponent)}`, offset && `${offset > 0 ? "+" : ""}${formatLimit(offset)}`];
  return {
    suffix: terms.some(Boolean) ? `(${terms.filter(Boolean).join(" ")})` : "",
    formatTick(/** @type {number} */ value) {
      const text = ((value - offset) / 10 ** exponent).toFixed(decimalCount);
      return Number(text) ? text.replace("-", "−") : "0";
    },
  };
}

/** Format a round number in full, without the noise of binary arithmetic. @param {number} value */
export function formatLimit(value) {
  const rounded = Number(value.toPrecision(14)), magnitude = Math.abs(rounded);
  if (!rounded || magnitude >= 1e-3 && magnitude < 1e6) return String(rounded).replace("-", "−");
  const [mantissa, exponent] = rounded.toExponential().split("e");
  return `${mantissa}×${formatPower(Number(exponent))}`.replace(/^(-?)1×/, "$1").replace("-", "−");
}

/** @param {number} exponent */
function formatPower(exponent) {
  return "10" + String(exponent).replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPT_DIGITS[Number(digit)]);
}
