// Passes saved work between frames, and to the database, as differences, so that a large part is copied only once.

/** @import { SavedWork } from "./database.js" */

/**
 * Return `work` without the parts that the receiver has.
 * @param {SavedWork} work
 * @param {{has(key: string): boolean}} receivedKeys
 * @returns {SavedWork}
 */
export function getChanges({ record, parts }, receivedKeys) {
  return { record, parts: new Map([...parts].filter(([key]) => !receivedKeys.has(key))) };
}

/**
 * Return the record of `changes`, with all its parts.
 * @param {SavedWork | undefined} previous
 * @param {SavedWork} changes
 * @returns {SavedWork}
 */
export function applyChanges(previous, { record, parts }) {
  const available = new Map([...previous?.parts ?? [], ...parts]);
  return { record, parts: new Map(record.keys.map((key) => [key, /** @type {string} */ (available.get(key))])) };
}
