// Conditions on settings.

/** @typedef {Record<string, any[]>} Condition */

/**
 * Whether each named setting equals one of its listed values, or is a list that contains one. A missing condition never
 * matches.
 * @param {Condition | null | undefined} condition
 * @param {Record<string, any>} settings
 */
export function matchesCondition(condition, settings) {
  return !!condition &&
    Object.entries(condition).every(([name, values]) => [settings[name]].flat().some((v) => values.includes(v)));
}
