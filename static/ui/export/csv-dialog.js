// The dialog in which a reader chooses a table to download.

import { openDialog } from "../dialog.js";
import { downloadBlob } from "../download.js";
import { createTables, formatCsv, stackTables } from "./tables.js";
import { translate } from "../../util/config.js";

/** @import { FigureHandle } from "../types.js" */

const PREVIEW_ROWS = 5;
/** Without this mark, Excel does not read a file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** The tables are a snapshot, and the figure keeps playing. @param {FigureHandle} figure @param {string} fileStem */
export async function showCsvDialog({ root, session }, fileStem) {
  const { value: { tables: entries, readouts, settings } } = await session.call("export");
  const singleTables = createTables({ frame: Object.fromEntries(entries), readouts, settings }),
    tables = [stackTables(singleTables), ...singleTables];
  const { dialog, queryDialog } = openDialog(root, "numbers");
  const select = queryDialog("select");
  for (const { name, length } of tables) {
    const values = { name: name || translate("csv_all_tables"), count: length.toLocaleString("en") };
    select.add(new Option(length === 1 ? translate("csv_option_one", values) : translate("csv_option_other", values)));
  }
  select.onchange = () =>
    queryDialog("textarea").value = formatCsv(tables[select.selectedIndex], PREVIEW_ROWS).trimEnd();
  select.onchange();
  queryDialog("[data-action=download]").onclick = () => {
    const table = tables[select.selectedIndex];
    const name = `${[fileStem, table.name].filter(Boolean).join("-")}.csv`;
    dialog.close();
    downloadBlob(root, new Blob([BYTE_ORDER_MARK, formatCsv(table)], { type: "text/csv" }), name);
  };
}
