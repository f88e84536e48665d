// Loads static/media/ for a figure that has picture or sound controls, once it is live.

import { queryRequired } from "../util/dom.js";
import { getConfig, translate } from "../util/config.js";

/** @import { Environment, Figure } from "./figure.js" */

/**
 * @param {Figure} figure
 * @param {Environment} environment
 * @param {AbortSignal} signal
 * @returns {Record<string, () => void>} The controls' keyboard shortcuts.
 */
export function loadMediaControls(figure, { getView, getFileUrl, isHosted = false }, signal) {
  if (!figure.spec.media) return {};
  const actions = figure.ready.then(async () => {
    const { bindMediaControls } = await import(getFileUrl("media.js"));
    return bindMediaControls({ figure, config: getConfig(), getView, getFileUrl, isHosted, signal });
  });
  /** @param {Error} error */
  const reportFailure = ({ message }) =>
    figure.session.failure || figure.status.showNotice(translate("import_module_failed", { reason: message }));
  actions.catch(reportFailure);

  /** @type {Record<string, () => void>} */
  const shortcuts = {};
  for (const { name, key, media } of figure.spec.controls) {
    if (!media) continue;
    const element = queryRequired(figure.root, `[data-control="${name}"]`);
    const activate = () => actions.then((actionsByName) => actionsByName[name](), reportFailure);
    queryRequired(element, "[data-slot]").addEventListener("click", activate);
    shortcuts[key.toLowerCase()] = () => void (element.hidden || activate());
  }
  return shortcuts;
}
