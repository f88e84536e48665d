// Lays out a figure's numbers as tables, and writes them as CSV.

// @ts-types="npm:@types/papaparse@5.5.3"
import Papa from "npm:papaparse@5.7.2";

/** @import { Column } from "../../util/types.js" */
/** @typedef {Record<string, Column> | [string, Column][]} Columns Only entries keep headings such as "2020" in order. */
/** @typedef {{name: string, header: string[], length: number, rows: () => Iterable<any[]>}} Table */

/** A row of up to this many numbers is a point or a colour, and each number gets a column. */
const MAX_VECTOR_LENGTH = 4;
/** A spreadsheet would run such text as a formula. sims/tables/writer.py has the same rule. */
const FORMULA_PATTERN = /^ *[=+\-@\t\r]/;

/**
 * The model's tables that have any rows, then the readouts and the settings.
 * @param {{frame: Record<string, Columns>, readouts: Record<string, any>, settings: Record<string, any>}} state
 * @returns {Table[]}
 */
export function createTables({ frame, readouts, settings }) {
  const layers = Object.entries(frame).map(([name, columns]) => createLayerTable(name, columns));
  return [...layers, createKeyValueTable("readouts", readouts), createKeyValueTable("settings", settings)].filter((
    { length },
  ) => length);
}

/** Concatenate `tables`. The first column names each row's table. @param {Table[]} tables @returns {Table} */
export function stackTables(tables) {
  const columns = [...new Set(tables.flatMap(({ header }) => header))];
  return {
    name: "",
    header: [getUniqueName("table", columns), ...columns],
    length: tables.reduce((sum, { length }) => sum + length, 0),
    *rows() {
      for (const { name, header, rows } of tables) {
        const indices = columns.map((column) => header.indexOf(column));
        for (const row of rows()) yield [name, ...indices.map((index) => index < 0 ? null : row[index])];
      }
    },
  };
}

/** @param {Table} table @param {number} [maxRows] How many rows to write. */
export function formatCsv({ header, rows }, maxRows = Infinity) {
  const lines = [header];
  for (const row of rows()) if (lines.push(row.map(formatCell)) > maxRows) break;
  return Papa.unparse(lines, { escapeFormulae: FORMULA_PATTERN, newline: "\n" }) + "\n";
}

/** @param {any} value */
const formatCell = (value) => Number.isNaN(value) ? null : value instanceof Object ? formatJson(value) : value;
/** @param {any} value */
const formatJson = (value) => JSON.stringify(value, (_, part) => ArrayBuffer.isView(part) ? Object.values(part) : part);
/** @param {any} value @returns {boolean} */
const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);
/** @param {string} name @param {string[]} usedNames @returns {string} */
const getUniqueName = (name, usedNames) => usedNames.includes(name) ? getUniqueName(`${name}_`, usedNames) : name;

/** @param {string} name @param {Record<string, any>} values @returns {Table} */
function createKeyValueTable(name, values) {
  const rows = Object.entries(values);
  return { name, header: ["name", "value"], length: rows.length, rows: () => rows };
}

/**
 * A layer whose rows hold whole lines or images has a row for each point: `row` is the layer's row, and `i` and `j`
 * index the point.
 * @param {string} name
 * @param {Columns} layer
 * @returns {Table}
 */
function createLayerTable(name, layer) {
  const entries = Array.isArray(layer) ? layer : Object.entries(layer);
  const namedColumns = entries.flatMap(([title, values]) => unflattenColumn(title, values));
  const titles = namedColumns.map(([title]) => title), columns = namedColumns.map(([, values]) => values);
  const length = Math.max(0, ...columns.map((values) => values.length));
  /** @param {number} row */
  const getCells = (row) => columns.map((values) => readValue(values, row));
  const nested = columns.filter((values) => Array.isArray(values) && values.some(isList));
  if (!nested.length) {
    return {
      name,
      header: titles,
      length,
      *rows() {
        for (let row = 0; row < length; row++) yield getCells(row);
      },
    };
  }
  const sizes = Array.from({ length }, (_, row) => Math.max(...nested.map((values) => values[row]?.length ?? 0)));
  const image = nested.find((values) => values[0]?.shape);
  return {
    name,
    header: [...["row", "i", ...image ? ["j"] : []].map((index) => getUniqueName(index, titles)), ...titles],
    length: sizes.reduce((sum, size) => sum + size, 0),
    *rows() {
      for (let row = 0; row < length; row++) {
        const rowCells = getCells(row), imageWidth = sizes[row] / (image?.[row]?.shape?.[0] ?? 1);
        for (let k = 0; k < sizes[row]; k++) {
          const index = image ? [Math.floor(k / imageWidth), k % imageWidth] : [k];
          yield [row, ...index, ...rowCells.map((value) => isList(value) ? readValue(value, k) : value)];
        }
      }
    },
  };
}

/**
 * Undo the flattening of an array of rank 2 or more.
 * @param {string} title
 * @param {any} values
 * @returns {[string, any][]}
 */
function unflattenColumn(title, values) {
  if (!isList(values)) return [[title, [values]]];
  if (values.exact) values = Object.assign(values.exact, { shape: values.shape });
  if (!values.shape || !values.length) return [[title, values]];
  const [length, ...shape] = values.shape, size = values.length / length;
  if (shape.length === 1 && size <= MAX_VECTOR_LENGTH) {
    /** @param {number} k */
    const getComponent = (k) =>
      values.filter((/** @type {number} */ _, /** @type {number} */ index) => index % size === k);
    return Array.from({ length: size }, (_, k) => [`${title}[${k}]`, getComponent(k)]);
  }
  const extra = shape.length > 1 ? { shape } : {};
  /** @param {number} row */
  const getRow = (row) => Object.assign(values.subarray(row * size, (row + 1) * size), extra);
  return [[title, Array.from({ length }, (_, row) => getRow(row))]];
}

/**
 * A float32 gets the fewest digits that round-trip: 0.1, not 0.10000000149011612.
 * @param {any} values
 * @param {number} index
 */
function readValue(values, index) {
  const value = (values.exact ?? values)[index];
  if (!(values instanceof Float32Array) || !Number.isFinite(value)) return value;
  for (let digits = 6;; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
}
