// Finds a line of one text in an edited copy of that text.

/**
 * Return the number, from 1, of the line in `newText` that corresponds to `line` in `oldText`. If that line was itself
 * changed, the result is its distance from the nearest earlier line that was not.
 * @param {string} oldText
 * @param {string} newText
 * @param {number} line
 */
export function mapLine(oldText, newText, line) {
  const oldLines = oldText.split("\n"), newLines = newText.split("\n");
  const index = Math.max(0, Math.min(line, oldLines.length) - 1), shift = newLines.length - oldLines.length;
  if (oldLines.every((text, i) => i > index || text === newLines[i])) return index + 1;
  if (oldLines.every((text, i) => i < index || text === newLines[i + shift])) return index + shift + 1;
  /** @param {string} text */
  const isAnchor = (text) =>
    [oldLines, newLines].every((lines) => lines.includes(text) && lines.indexOf(text) === lines.lastIndexOf(text));
  const anchorIndex = oldLines.findLastIndex((text, i) => i <= index && isAnchor(text));
  const offset = anchorIndex < 0 ? 0 : newLines.indexOf(oldLines[anchorIndex]) - anchorIndex;
  return Math.min(index + offset + 1, newLines.length);
}
