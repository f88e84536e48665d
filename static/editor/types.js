// The types that the editor's modules share. sims/editing/ produces those that come from Python.

/** @typedef {Record<string, string>} Sources The text of each file that differs from the site's, by path. */
/** @typedef {{path: string, source: string, summary: string}} EditableFile */
/** @typedef {[name: string, argument: any]} Call */

/**
 * A position in a listed file. Lines and columns count from 1.
 * @typedef {{file?: string | null, line?: number | null}} SourceLocation
 */
/** @typedef {SourceLocation & {key: string | null, values?: Record<string, string>, text: string}} Notice */
/** @typedef {SourceLocation & {name: string, reason: string}} PlainKernel A kernel that runs as plain Python. */

/**
 * @typedef {SourceLocation & {
 *   type: string, message: string, column?: number | null, end_line?: number | null, end_column?: number | null,
 *   frames: (SourceLocation & {function: string, text: string})[], notice?: Notice | null,
 * }} PythonException
 */

/**
 * @typedef {object} ControlDescription
 * @property {string} name
 * @property {string} kind
 * @property {string} label
 * @property {string} unit
 * @property {string} help
 * @property {any} details The other fields of an entry of `spec.controls`.
 * @property {any} widget The slider's range, the option labels, or the text field's size.
 */

/**
 * The result of the player's "edit" call.
 * @typedef {object} ModelDescription
 * @property {Notice[]} notices
 * @property {ControlDescription[]} controls
 * @property {string[]} added
 * @property {string[]} changed
 * @property {string[]} removed
 * @property {Record<string, any>} defaults The site's defaults that still apply.
 * @property {boolean} work_lost Whether the model refused the reader's work.
 */

/**
 * The JSON file that app/site/editing.py writes for a figure.
 * @typedef {object} EditorData
 * @property {EditableFile[]} files
 * @property {string} html
 * @property {{page: string, panel: string}} styles
 * @property {Record<string, string>} strings
 * @property {{name: string, code: string}} frameScript
 * @property {boolean} hasHtmlTooltips Whether a tooltip puts a column's values into markup.
 */

export {};
