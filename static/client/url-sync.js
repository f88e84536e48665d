// Builds a figure's URLs: the history entry's, which has nothing private, and the link that a reader shares.

import { getSingleFile } from "../util/environment.js";

/** @import { Clock } from "./clock.js" */
/** @import { Session } from "./session.js" */
/** @typedef {{session: Session, clock: Clock, isPausedExplicitly: boolean}} FigureState */

/**
 * Return the page's URL with the figure's parameters replaced by `query`. Other parameters stay.
 * @param {FigureState} figure
 * @param {Record<string, string>} query
 * @param {boolean} includesStep
 */
function createUrl({ session, isPausedExplicitly, clock }, query, includesStep) {
  const url = new URL(location.href), { steps, last_step: lastStep } = session.readouts;
  for (const name of [...Object.keys(session.settings), "state", "paused", "step"]) url.searchParams.delete(name);
  for (const [name, text] of Object.entries(query)) url.searchParams.set(name, text);
  if (isPausedExplicitly) url.searchParams.set("paused", "1");
  if (includesStep && lastStep !== undefined && steps > 0) {
    if (clock.playing) url.searchParams.set("paused", "0");
    url.searchParams.set("step", steps);
  }
  url.search = url.search.replaceAll("%2C", ",");
  return url;
}

/**
 * Return the URL for the history entry. A private value stays only if it is already there, as in a shared link.
 * @param {FigureState} figure
 */
export function getHistoryUrl(figure) {
  const { query, privateNames } = figure.session, current = new URLSearchParams(location.search);
  const entries = Object.entries(query).filter(([name, text]) =>
    !privateNames.includes(name) || current.get(name) === text
  );
  return createUrl(figure, Object.fromEntries(entries), !figure.clock.playing);
}

/**
 * Return the URL for Copy link and Embed.
 * @param {FigureState} figure
 * @param {boolean} includesPrivate
 */
export function getShareUrl(figure, includesPrivate) {
  const { query, privateNames } = figure.session;
  const entries = Object.entries(query).filter(([name]) => includesPrivate || !privateNames.includes(name));
  const url = createUrl(figure, Object.fromEntries(entries), true);
  url.hash = "";
  const singleFile = getSingleFile();
  if (singleFile) return singleFile.resolveLink(url);
  url.pathname = url.pathname.replace(/(embed|index)\.html$/, "");
  return url;
}
