// The entry point of "Edit and run". static/page/editor-launcher.js imports it when a reader first asks for it.

import { EditorPanel } from "./ui/panel.js";
import { getConfig } from "../util/config.js";
import { isSingleFile } from "../util/environment.js";
import { readSiteFile } from "../runtime/site-files.js";
import { bindFigureToRunner } from "./figure-binding.js";
import { bindWorkBackup } from "./work-backup.js";
import { DraftStore } from "./drafts.js";
import { Runner } from "./runner.js";
import { SandboxPool } from "./sandbox/pool.js";

/** @import { Download } from "../runtime/archive.js" */
/** @import { EditorData } from "./types.js" */
/** @import { Figure } from "../figure/figure.js" */
/** @import { WorkStore } from "../client/work/store.js" */

/** @param {Download} file */
const readJsonFile = async (file) => JSON.parse(new TextDecoder().decode(await readSiteFile(file)));

/**
 * @param {Figure} figure
 * @param {WorkStore} store
 * @param {Record<"data" | "project" | "archive", Download>} downloads From app/site/editing.py.
 */
export async function createEditor(figure, store, downloads) {
  /** @type {EditorData} */
  const data = await readJsonFile(downloads.data);
  Object.assign(getConfig().strings, data.strings);
  await figure.ready;

  const pool = new SandboxPool(data, downloads.archive), runner = new Runner(figure, store, pool, data.hasHtmlTooltips);
  // CodeMirror converts line endings, which must not count as an edit.
  const files = data.files.map((file) => ({ ...file, source: file.source.replace(/\r\n?/g, "\n") }));
  // A figure's page and its embed share their drafts. A single file may be renamed, so its content identifies it.
  const drafts = new DraftStore(isSingleFile() ? downloads.data.name : location.pathname.replace(/[^/]*$/, ""), files);
  const readProject = () => readJsonFile(downloads.project);
  const panel = new EditorPanel({ figure, runner, pool, drafts, readProject, data: { ...data, files } });
  bindFigureToRunner(figure, runner, panel);
  bindWorkBackup(figure, store, runner);
  return panel;
}
