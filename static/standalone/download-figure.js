// "Download this figure": packs the figure as it stands into a single file.

import { packFigure } from "./pack.js";
import { getShareUrl } from "../client/url-sync.js";
import { readBoot } from "../runtime/resources.js";
import { readSiteFile, readSiteFiles } from "../runtime/site-files.js";
import { openDialog } from "../ui/dialog.js";
import { downloadBlob } from "../ui/download.js";

/** @import { Figure } from "../figure/figure.js" */
/** @import { Manifest } from "./pack.js" */
/** @import { OpeningState } from "../util/environment.js" */
/** @import { WorkStore } from "../client/work/store.js" */
/** @typedef {Record<"work" | "edits", boolean>} Items */

/** @param {Figure} figure @param {WorkStore} store */
export async function downloadFigure(figure, store) {
  const { state, hasPrivateData } = await captureState(figure, store);
  /** @type {Manifest} */
  const manifest = JSON.parse(new TextDecoder().decode(await readSiteFile(readBoot().single_file)));
  const templates = Object.assign(document.createElement("div"), { innerHTML: manifest.dialog, hidden: true });
  figure.root.append(templates);
  let notice;
  try {
    const included = await requestConsent(figure.root, { work: hasPrivateData, edits: Boolean(state.edits) });
    if (!included) return;
    if (hasPrivateData && !included.work) delete state.work;
    if (!included.edits) delete state.edits;

    notice = figure.status.showNotice(templates.querySelector("[data-note=progress]")?.textContent ?? "");
    const progress = Object.assign(document.createElement("progress"), { value: 0, ariaHidden: "true" });
    notice.firstElementChild?.append(" ", progress);
    const contents = await readSiteFiles([...manifest.files, ...manifest.notices], (value) => progress.value = value);
    downloadBlob(figure.root, await packFigure(manifest, contents, state), `${manifest.name}.html`);
  } finally {
    notice?.remove();
    templates.remove();
  }
}

/**
 * Return the figure's state, in which only `work` can hold the reader's file or text.
 * @param {Figure & {edits?: Record<string, string>}} figure
 * @param {WorkStore} store
 */
async function captureState(figure, store) {
  const { session, edits } = figure;
  const { value: { root, parts, is_private: isPrivate } } = await session.call("export_work");
  // Parameters such as `theme` and `controls` belong to the page around the figure.
  const names = [...Object.keys(session.settings), "state", "paused", "step"];
  const query = String(
    new URLSearchParams([...getShareUrl(figure, false).searchParams].filter(([name]) => names.includes(name))),
  );
  const hasEdits = Object.keys(edits ?? {}).length > 0, hasWork = Boolean(store.current.record.root);
  // Edited code could misreport `isPrivate`.
  const hasPrivateData = Boolean(isPrivate || session.privateNames.length || hasEdits && hasWork);
  /** @type {OpeningState} */
  const state = { search: query && `?${query}` };
  if (hasWork || hasPrivateData || session.tooLong.length) state.work = { root, parts };
  if (hasEdits) state.edits = edits;
  return { state, hasPrivateData };
}

/**
 * Ask which of the `available` items to include, if there are any. Resolve to undefined if the reader cancels.
 * @param {HTMLElement} root
 * @param {Items} available
 * @returns {Promise<Items | undefined>}
 */
function requestConsent(root, available) {
  if (!available.work && !available.edits) return Promise.resolve(available);
  const { dialog, queryDialog } = openDialog(root, "download-figure");
  for (const [item, isAvailable] of Object.entries(available)) queryDialog(`[data-item=${item}]`).hidden = !isAvailable;
  /** @param {keyof Items} item */
  const isIncluded = (item) => available[item] && queryDialog(`[data-item=${item}] input`).checked;
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(undefined));
    queryDialog("[data-action=download]").onclick = () => {
      resolve({ work: isIncluded("work"), edits: isIncluded("edits") });
      dialog.close();
    };
  });
}
