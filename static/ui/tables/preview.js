// Shows how a table was read, and sends the reader's changes to the model. sims/toolkit/table_import/preview.py
// supplies the content.

import { createElement, setText } from "../../util/dom.js";
import { openDialog } from "../dialog.js";
import { handleRefusal } from "../../client/session.js";
import { translate } from "../../util/config.js";

/** @import { Session } from "../../client/session.js" */

/**
 * Open the preview of the model's table, or of one that needs a decision before it can load.
 * @param {HTMLElement} root
 * @param {Session} session
 */
export async function showPreview(root, session) {
  /** @type {(name: string, ...args: unknown[]) => Promise<any>} */
  const runCommand = async (...call) => (await session.call("command", call)).value;
  const initial = await runCommand("preview_table");
  if (!initial || root.querySelector("dialog.table-preview")) return;
  const { dialog, queryDialog } = openDialog(root, "table");
  /** @type {number | null} The index of the first visible row, or null for the rows near the header. */
  let start = null;
  let requestCount = 0;

  /** Run a command, if any, and show the result. @param {[string, ...unknown[]]} [call] */
  async function update(call) {
    const requestNumber = ++requestCount;
    dialog.ariaBusy = "true";
    try {
      if (call) await runCommand(...call);
      const preview = await runCommand("preview_table", start, queryDialog(".only-excluded input").checked);
      if (requestNumber !== requestCount) return;
      if (preview) render(preview);
      else dialog.close();
    } catch (error) {
      if (session.failure) dialog.close();
      else setText(queryDialog(".problem p"), formatSentence(/** @type {Error} */ (error).message));
    } finally {
      if (requestNumber === requestCount) dialog.ariaBusy = null;
    }
  }

  /** @param {Record<string, unknown>} changes */
  function changeOptions(changes) {
    if ("sheet" in changes) start = null;
    update(["change_table", changes]);
  }

  /** @param {any} preview */
  function render(preview) {
    const focusKey = dialog.querySelector(":focus")?.getAttribute("data-key");
    start = preview.start;
    setText(queryDialog(".summary"), preview.summary || translate("table_unchanged"));
    setText(queryDialog(".problem p"), preview.problem && formatSentence(preview.problem));
    setText(queryDialog("[data-action=close]"), preview.problem ? translate("cancel") : translate("done"));
    queryDialog("[data-action=close]").classList.toggle("first", !preview.problem);
    queryDialog(".answers").replaceChildren(...preview.answers.map(createAnswer));
    queryDialog(".fields").replaceChildren(...preview.fields.map(createField));
    queryDialog(".notes").replaceChildren(
      ...preview.notes.map((/** @type {string} */ note) => createElement("li", { textContent: note })),
    );
    queryDialog("thead tr").replaceChildren(
      createHeading({ title: translate("table_use") }),
      ...preview.columns.map(createHeading),
    );
    queryDialog("tbody").replaceChildren(
      ...preview.rows.map((/** @type {any} */ row) => createRow(row, preview.columns)),
    );
    renderPager(preview);
    // Rendering replaces the focused control. After an answer, the focus goes to the next question or to Done.
    if (focusKey) {
      (queryDialog(`[data-key="${focusKey}"]`) ?? queryDialog(".answers button") ?? queryDialog("[data-action=close]"))
        .focus({ preventScroll: focusKey !== "answer" });
    }
  }

  /** @param {any} preview */
  function renderPager({ start: first, rows, rowCount, pageSize, excludedCount }) {
    const format = (/** @type {number} */ count) => count.toLocaleString("en");
    setText(queryDialog(".only-excluded span"), translate("table_only_excluded", { count: format(excludedCount) }));
    queryDialog(".only-excluded").hidden = !excludedCount && !queryDialog(".only-excluded input").checked;
    queryDialog(".pager").hidden = rows.length === rowCount;
    setText(
      queryDialog(".pager span"),
      translate("table_range", {
        first: format(first + 1),
        last: format(first + rows.length),
        count: format(rowCount),
      }),
    );
    const lastStart = Math.max(0, rowCount - pageSize);
    const targets = { previous: Math.max(0, first - pageSize), next: first + pageSize, last: lastStart };
    for (const [action, target] of Object.entries(targets)) {
      const button = queryDialog(`[data-action=${action}]`);
      // Unlike `disabled`, this leaves the focus on the button.
      const isDisabled = action === "previous" ? !first : first >= lastStart;
      button.ariaDisabled = String(isDisabled);
      button.onclick = () => isDisabled || showPage(target);
    }
  }

  /** @param {number | null} first */
  async function showPage(first) {
    start = first;
    await update();
    queryDialog(".rows").scrollTop = 0;
  }

  /** @param {{label: string, options: Record<string, unknown>}} answer */
  function createAnswer({ label, options }) {
    const button = createElement("button", {
      type: "button",
      textContent: label,
      onclick: () => changeOptions(options),
    });
    button.dataset.key = "answer";
    return button;
  }

  /** @param {{name: string, label: string, choices: [unknown, string][], value: unknown}} field */
  function createField({ name, label, choices, value }) {
    const select = document.createElement("select");
    select.onchange = () => changeOptions({ [name]: choices[select.selectedIndex][0] });
    select.append(
      ...choices.map(([choice, text]) => createElement("option", { textContent: text, selected: choice === value })),
    );
    select.dataset.key = name;
    select.ariaLabel = label;
    const element = createElement("label", { textContent: label });
    element.append(select);
    return element;
  }

  /**
   * @param {{line: number, cells: string[], kind: string, reason: string, isFixed: boolean}} row
   * @param {{role: string}[]} columns
   */
  function createRow({ line, cells, kind, reason, isFixed }, columns) {
    const checkbox = document.createElement("input");
    Object.assign(checkbox, { type: "checkbox", checked: kind === "data", disabled: isFixed, tabIndex: -1 });
    checkbox.ariaLabel = translate("table_use_line", { line });
    checkbox.dataset.key = `line-${line}`;
    checkbox.onchange = () => update(["include_table_line", line, checkbox.checked]);
    const label = createElement("label", {}),
      heading = createElement("th", { scope: "row" }),
      element = createElement("tr", {});
    label.append(
      checkbox,
      createElement("span", { textContent: String(line) }),
      createElement("small", { textContent: reason }),
    );
    heading.append(label);
    const colSpan = cells.length === 1 ? columns.length : 1;
    const createCell = (/** @type {string} */ textContent, /** @type {number} */ index) =>
      createElement("td", { textContent, colSpan, className: colSpan === 1 && columns[index].role ? "used" : "" });
    element.append(heading, ...cells.map(createCell));
    element.dataset.kind = kind;
    return element;
  }

  queryDialog(".only-excluded input").onchange = () => showPage(null);
  queryDialog(".rows").addEventListener("keydown", moveAmongRows);
  const refreshAfterUndo = () => setTimeout(() => update(["close_table"]));
  root.addEventListener("beforeundo", refreshAfterUndo);
  dialog.addEventListener("close", () => {
    root.removeEventListener("beforeundo", refreshAfterUndo);
    runCommand("close_table").catch(handleRefusal());
  });
  render(initial);
  (queryDialog(".answers button") ?? queryDialog("select")).focus();
}

/** @param {{title: string, role?: string}} column */
function createHeading({ title, role }) {
  const heading = createElement("th", { scope: "col", textContent: title });
  if (role) heading.append(createElement("small", { textContent: role }));
  return heading;
}

/** Move the focus among the rows' checkboxes with the arrow keys. Tab skips them. @param {KeyboardEvent} event */
function moveAmongRows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const checkboxes = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("input:enabled")];
  const next = step && checkboxes[checkboxes.indexOf(/** @type {Element} */ (event.target)) + step];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

/** @param {string} message */
const formatSentence = (message) => `${message[0].toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;
