// Tells a single file from a site's page. The guard of a single file defines `livefigSingleFile`.

/**
 * The state that a figure had when it was downloaded. Anyone can edit a file, so its values are untrusted.
 * @typedef {object} OpeningState
 * @property {string} search The query of its link.
 * @property {{root: string, parts: Record<string, string>}} [work] As sims/toolkit/stored_work.py defines it.
 * @property {Record<string, string>} [edits] The reader's source, by path. It must run only when the reader asks.
 */

/**
 * @typedef {object} SingleFile
 * @property {(name: string) => Promise<Uint8Array<ArrayBuffer>>} readFile Takes the name that a site would use.
 * @property {(name: string) => string} getFileUrl Returns a blob: URL.
 * @property {OpeningState} [openingState]
 * @property {(search: string) => OpeningState | undefined} resolveOpeningState The state for a URL's query, if any.
 * @property {(url: URL) => URL} resolveLink Returns the link for the document's URL with the figure's parameters.
 * @property {string} linkNote Says so if a link works only on this device.
 * @property {(url: URL) => string} getFrameSource Returns the `src` of a frame that shows a link.
 * @property {(queryDialog: (selector: string) => any) => void} adaptEmbedDialog
 */

/** @returns {SingleFile | undefined} */
export const getSingleFile = () => /** @type {any} */ (self).livefigSingleFile;

export const isSingleFile = () => Boolean(getSingleFile());

export const readOpeningState = () => getSingleFile()?.openingState;

/** Whether this document is sandboxed. A file:// document has an opaque origin too, and is then taken not to be. */
export const isSandboxed = () => origin === "null" && location.protocol !== "file:";
