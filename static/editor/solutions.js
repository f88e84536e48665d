// Applies an exercise's solution to the reader's files.

/** @import { Sources } from "./types.js" */
/** @typedef {{path: string, old: string, new: string}} Replacement `old` occurs once in the site's file. */

/**
 * Return `text` with `replacement` applied, or undefined if its old text does not occur exactly once.
 * @param {string} text
 * @param {Replacement} replacement
 */
function applyReplacement(text, { old: oldText, new: newText }) {
  // A solution that only adds lines still contains `oldText`, and must not be added twice.
  if (newText.includes(oldText) && text.includes(newText)) return text;
  const parts = text.split(oldText);
  if (parts.length === 2) return parts.join(newText);
  return newText && text.includes(newText) ? text : undefined;
}

/**
 * Return the text of each file that `replacements` change, and the paths whose earlier edits had to be dropped, since
 * they overlap the solution.
 * @param {Replacement[]} replacements
 * @param {Sources} currentTexts
 * @param {Sources} originalTexts
 */
export function applySolution(replacements, currentTexts, originalTexts) {
  /** @type {Sources} */
  const texts = {};
  const resetPaths = [];
  for (const [path, fileReplacements] of Map.groupBy(replacements, ({ path }) => path)) {
    /** @param {string | undefined} text */
    const applyAll = (text) =>
      fileReplacements.reduce((result, item) => result && applyReplacement(result, item), text);
    const mergedText = applyAll(currentTexts[path]);
    if (mergedText === undefined) resetPaths.push(path);
    texts[path] = mergedText ?? applyAll(originalTexts[path]) ?? currentTexts[path];
  }
  return { texts, resetPaths };
}
