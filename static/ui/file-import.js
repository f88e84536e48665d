// Imports a reader's file or pasted text into a model.

import { createElement, queryRequired, setText } from "../util/dom.js";
import { addDialog } from "./dialog.js";
import { RefusalError } from "../client/session.js";
import { rejectWith } from "./tables/errors.js";
import { translate } from "../util/config.js";

/** @import { Session } from "../client/session.js" */
/** @typedef {() => Promise<typeof import("./tables/tables.js")>} TablesImporter */

/** After this long, a drop or a paste opens the dialog to show that it is being read. */
const PROGRESS_DELAY_MS = 1000;

/**
 * Accept input from a file picker, the dialog's text area, a drop on the figure, or a paste on its stage.
 * @param {HTMLElement} root
 * @param {{name: string, label: string, table: boolean}} spec With `table`, the model has the table commands.
 * @param {Session} session
 * @param {TablesImporter} importTables
 * @param {AbortSignal} signal
 * @returns {() => void} A function that opens the dialog.
 */
export function bindFileImport(root, { name, label, table }, session, importTables, signal) {
  const { dialog, queryDialog } = addDialog(root, "file-import");
  const picker = queryDialog("input"),
    textArea = queryDialog("textarea"),
    refusal = queryDialog(".refusal"),
    progress = queryDialog(".progress");
  dialog.ariaLabel = queryDialog(".subject").textContent = label;
  const loadScript = () => importTables().catch(rejectWith(translate("import_script_failed")));
  const openPreview = async () => (await loadScript()).showPreview(root, session);

  /** @param {Error} error */
  function showError(error) {
    if (session.failure) return dialog.close();
    if (!dialog.open) dialog.showModal();
    refusal.textContent = translate("import_failed", { reason: error.message.replace(/\.$/, "") });
  }

  /** @param {File | string} input */
  async function importInput(input) {
    refusal.textContent = picker.value = "";
    progress.hidden = false;
    const progressTimer = setTimeout(() => dialog.open || dialog.showModal(), PROGRESS_DELAY_MS);
    try {
      const sheets = typeof input === "string" ? [["", input]] : await (await loadScript()).readSheets(input);
      if (!sheets.length) throw new RefusalError(translate("workbook_empty"));
      const { value } = await session.call("command", table ? ["open_table", sheets] : [name, sheets[0][1]]);
      clearTimeout(progressTimer);
      dialog.close();
      if (table && !value) await openPreview();
    } catch (error) {
      showError(/** @type {Error} */ (error));
    } finally {
      clearTimeout(progressTimer);
      progress.hidden = true;
    }
  }

  picker.onchange = () => picker.files[0] && importInput(picker.files[0]);
  queryDialog("[data-action=choose]").onclick = () => picker.click();
  queryDialog("[data-action=use]").onclick = () => importInput(textArea.value);
  root.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  root.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    /** @type {HTMLDialogElement | null} */ (root.querySelector("dialog.table-preview"))?.close();
    importInput(file);
  });
  document.addEventListener("paste", ({ clipboardData }) => {
    if (!root.querySelector("[data-stage]:focus")) return;
    const input = clipboardData?.getData("text/plain") || clipboardData?.files[0];
    if (input) importInput(input);
  }, { signal });
  if (table) addSummaryLine(root, session, () => openPreview().catch(showError));
  return () => dialog.showModal();
}

/**
 * Show the model's summary of how its table was read, as a button.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {() => void} onclick
 */
function addSummaryLine(root, session, onclick) {
  const line = createElement("p", { className: "table-summary", role: "status" });
  const text = createElement("span", {}),
    button = createElement("button", { type: "button", ariaHasPopup: "dialog", onclick });
  button.append(text, " ", createElement("b", { textContent: translate("table_review") }));
  line.append(button);
  queryRequired(root, ".bar").append(line);
  function refresh() {
    const summary = session.readouts.table_summary ?? "";
    if (line.hidden === Boolean(summary)) line.hidden = !summary;
    setText(text, summary && `${summary}.`);
  }
  session.on("frame", refresh);
  refresh();
}
