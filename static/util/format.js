// Formats numbers for readouts and input fields.

/**
 * Format `value` to `digits` significant digits. Trailing zeros stay, so that a changing number keeps its width.
 * @param {number} value
 * @param {number} digits
 */
export function formatForDisplay(value, digits) {
  const magnitude = Math.abs(value);
  let text;
  if (magnitude >= Math.min(1e9, 1000 ** digits) || (magnitude && magnitude < 1e-3)) {
    text = value.toExponential(digits - 1).replace("e+", "e");
  } else if (Number.isInteger(value) || magnitude >= 10 ** digits) text = Math.round(value).toLocaleString("en");
  else text = value.toLocaleString("en", { minimumSignificantDigits: digits, maximumSignificantDigits: digits });
  return value === 0 ? "0" : text.replaceAll("-", "−");
}

/** Format `value` as text that parses back to a number. @param {number} value */
export function formatForEditing(value) {
  const rounded = Number(value.toPrecision(Number.isInteger(value) ? 15 : 5));
  return rounded && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : String(rounded);
}
