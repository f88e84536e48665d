// The entry of the scripts that load only when a reader brings a file or opens a table's preview.

import { diagnoseImport } from "../../runtime/resources.js";
import { RefusalError } from "../../client/session.js";
import { rejectWith } from "./errors.js";
import { translate } from "../../util/config.js";

export { showPreview } from "./preview.js";

/** A sheet's name and its cells as CSV. A text file is one sheet, named "". @typedef {[string, string]} Sheet */

/** Well above the largest table that a model takes. */
const MAX_FILE_BYTES = 64e6;
const ZIP_SIGNATURE = [0x50, 0x4b, 3, 4];

/**
 * Read a text file or an .xlsx workbook, or reject with a RefusalError.
 * @param {File} file
 * @returns {Promise<Sheet[]>}
 */
export async function readSheets(file) {
  if (file.size > MAX_FILE_BYTES) throw new RefusalError(translate("import_too_large", { size: MAX_FILE_BYTES / 1e6 }));
  const bytes = new Uint8Array(await file.arrayBuffer().catch(rejectWith(translate("import_unreadable"))));
  if (ZIP_SIGNATURE.every((byte, index) => bytes[index] === byte)) {
    const { readWorkbook } = await diagnoseImport("workbook", import("./workbook.js")).catch(
      rejectWith(translate("import_script_failed")),
    );
    return readWorkbook(bytes);
  }
  const { decodeText } = await diagnoseImport("text", import("./text.js")).catch(
    rejectWith(translate("import_script_failed")),
  );
  return [["", decodeText(bytes)]];
}
