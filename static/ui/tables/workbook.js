// Converts the sheets of an .xlsx workbook to CSV, with one line for each row.

import { unzipSync, zipSync } from "npm:fflate@0.8.4";
// @ts-types="npm:@types/papaparse@5.5.3"
import Papa from "npm:papaparse@5.7.2";
import readExcelFile from "npm:read-excel-file@9.3.20/universal";
import { RefusalError } from "../../client/session.js";
import { translate } from "../../util/config.js";

const MAX_XML_BYTES = 200e6;
/** A spreadsheet stores a time of day as a date before this one. */
const FIRST_DATE = "1900-01-01";

/**
 * Return the sheets that are not empty. A formula gives its cached value.
 * @param {Uint8Array} bytes
 * @returns {Promise<import("./tables.js").Sheet[]>}
 */
export async function readWorkbook(bytes) {
  try {
    const sheets = await readExcelFile(new Blob([decompressArchive(bytes)]));
    return sheets.filter(({ data }) => data.length).map(({ sheet, data }) => [
      sheet,
      Papa.unparse(data.map((row) => row.map(formatCell)), { newline: "\n" }),
    ]);
  } catch (cause) {
    if (cause instanceof RefusalError) throw cause;
    throw new RefusalError(translate("workbook_invalid"), { cause });
  }
}

/**
 * Return an uncompressed archive of the XML files. The library would decompress any amount, and in a blob worker,
 * which a content security policy may forbid.
 * @param {Uint8Array} bytes
 */
function decompressArchive(bytes) {
  let xmlBytes = 0;
  const files = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      xmlBytes += originalSize;
      if (xmlBytes > MAX_XML_BYTES) {
        throw new RefusalError(translate("workbook_too_large", { size: MAX_XML_BYTES / 1e6 }));
      }
      return true;
    },
  });
  return /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(files, { level: 0 }));
}

/** A number keeps every digit, and a date is in ISO 8601. @param {unknown} value */
function formatCell(value) {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (!(value instanceof Date)) return String(value ?? "").replace(/\s*[\r\n]\s*/g, " ");
  // A fraction of a day is inexact, and the library rounds it down to a millisecond.
  const [date, time] = new Date(Math.round(value.getTime() / 10) * 10).toISOString().split(/T|(?:\.000)?Z/);
  return date < FIRST_DATE ? time : time === "00:00:00" ? date : `${date} ${time}`;
}
