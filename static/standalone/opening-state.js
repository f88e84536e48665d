// Decides between the state that a single file was downloaded in and the query of its URL.
//
// A link lists every setting that differs from its default, so one that has any setting replaces the file's state.

/** @import { OpeningState } from "../util/environment.js" */

/** Marks a link that has no setting because all are at their defaults. */
const DEFAULTS_PARAMETER = "livefig-defaults";

/** Return the parameters that select settings or work, in a canonical form. @param {string} search @param {string[]} settingNames */
function formatSelection(search, settingNames) {
  const names = [...settingNames, "state", DEFAULTS_PARAMETER];
  return String(new URLSearchParams([...new URLSearchParams(search)].filter(([name]) => names.includes(name)).sort()));
}

/**
 * Return `state` with the parameters of `search` added, such as `theme` and `paused`, unless `search` replaces it.
 * @param {OpeningState | undefined} state
 * @param {string} search
 * @param {string[]} settingNames
 * @returns {OpeningState | undefined}
 */
export function resolveOpeningState(state, search, settingNames) {
  if (!state) return;
  const selection = formatSelection(search, settingNames);
  // The file's own settings are in its URL after a reload, and in a link that has no room for its data.
  if (selection) return selection === formatSelection(state.search, settingNames) ? { ...state, search } : undefined;
  const query = String(
    new URLSearchParams([...new Map([...new URLSearchParams(state.search), ...new URLSearchParams(search)])]),
  );
  return { ...state, search: query && `?${query}` };
}

/**
 * Return `url`, marked if it would otherwise open in `state` and not at the defaults.
 * @param {OpeningState | undefined} state
 * @param {URL} url
 * @param {string[]} settingNames
 */
export function markDefaultsLink(state, url, settingNames) {
  url.searchParams.delete(DEFAULTS_PARAMETER);
  if (state && formatSelection(state.search, settingNames) && !formatSelection(url.search, settingNames)) {
    url.searchParams.set(DEFAULTS_PARAMETER, "1");
  }
  url.search = url.search.replaceAll("%2C", ",");
  return url;
}
