// Updates the figure for the version that is running: its controls, and its notices about edited code.

import { showEditedControls } from "./ui/edited-controls.js";
import { translate } from "../util/config.js";

/** @import { EditorPanel } from "./ui/panel.js" */
/** @import { Figure } from "../figure/figure.js" */
/** @import { Runner } from "./runner.js" */
/** @import { Version } from "./version.js" */

/** @param {Figure} figure @param {Runner} runner @param {EditorPanel} panel */
export function bindFigureToRunner(figure, runner, panel) {
  const { status } = figure;
  let controlsLifetime = new AbortController();
  /** @type {HTMLElement | undefined} */
  let notice;

  /** While the editor is closed, only this notice says that the figure is not the author's. @param {string} [text] */
  function updateNotice(text = runner.activeVersion && translate("editor_figure_edited")) {
    notice?.remove();
    if (text && !panel.isOpen) notice = status.offerAction(text, translate("editor_open"), () => panel.open());
  }

  runner.on("switch", (/** @type {Version | null} */ version) => {
    controlsLifetime.abort();
    controlsLifetime = new AbortController();
    if (version?.description) showEditedControls(figure, version.description, controlsLifetime.signal);
  });
  runner.on("failure", () => updateNotice(translate("editor_figure_failed")));
  panel.addEventListener("toggle", () => updateNotice());
}
