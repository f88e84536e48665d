// Diagnoses and repairs the files that the browser loads by itself: modules, the worker's script and textures.
// Their errors give no cause, and a reload takes them from the HTTP cache even if the stored copy is truncated.

import { downloadChunks, getFileName, loadWithRefetch, ResponseError } from "./download.js";
import { findPolicyMessage } from "./policy.js";
import { translate } from "../util/config.js";
import { getSingleFile } from "../util/environment.js";

/** @import { Download } from "./archive.js" */

/** How long an import may be pending before its files are checked for a stall. */
const IMPORT_CHECK_DELAY_MS = 15_000;

/** Browsers run a module only if it has a JavaScript MIME type. @param {Response} response */
function checkContentType({ url, headers }) {
  const type = headers.get("Content-Type")?.split(";")[0] || translate("mime_type_absent"), name = getFileName(url);
  if (!name.endsWith(".js") || /(java|ecma)script/i.test(type)) return;
  if (type === "text/html") throw new ResponseError(translate("mime_type_html", { name, type }));
  throw new ResponseError(translate("mime_type_wrong", { name, type }));
}

/**
 * Reject with the cause if a file is blocked, missing, stalled, truncated or of the wrong type.
 * @param {string | URL} url
 * @param {number} size The expected length, or 0 if unknown.
 */
export async function checkResource(url, size) {
  const policyMessage = await findPolicyMessage(url, getFileName(url));
  if (policyMessage) throw new Error(policyMessage);
  await downloadChunks(url, size, "force-cache", checkContentType);
}

/** The page's `boot` data. A figure under Panel has none. */
export const readBoot = () => JSON.parse(document.getElementById("boot")?.textContent ?? "null");

/** @param {string} name Relative to the root of the site that this figure's page is in. */
export const resolveSiteUrl = (name) => getSingleFile()?.getFileUrl(name) ?? new URL(`../${name}`, location.href).href;

/** Check the module `stem` and the shared chunks, and reject with the first error. @param {string} stem */
async function checkModules(stem) {
  const pattern = new RegExp(`/(${stem}|chunk)[.-]`);
  const modules = /** @type {Download[]} */ (readBoot()?.modules ?? []).filter(({ name }) => pattern.test(name));
  const results = await Promise.allSettled(modules.map(({ name, size }) => checkResource(resolveSiteUrl(name), size)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

/**
 * Settle as a dynamic import of one of the page's modules does, but reject with the cause if it fails or stalls.
 * @template T
 * @param {string} stem The module's file name without its suffix, which the bundler keeps.
 * @param {Promise<T>} pendingImport
 * @returns {Promise<T>}
 */
export function diagnoseImport(stem, pendingImport) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => checkModules(stem).catch(reject), IMPORT_CHECK_DELAY_MS);
    pendingImport.finally(() => clearTimeout(timer)).then(resolve, (error) => {
      requestRepair();
      const fallback = new Error(translate("import_module_failed", { reason: error.message }));
      checkModules(stem).then(() => reject(fallback), reject);
    });
  });
}

/** The sessionStorage key that is set while this page's next load should repair the cache. */
const getRepairKey = () => `livefig-repair ${location.pathname}`;

export function requestRepair() {
  try {
    sessionStorage.setItem(getRepairKey(), "1");
  } catch {
    // Storage is denied. See takeRepairRequest.
  }
}

/** Return and clear the request. Where storage is denied, every reload counts as one. */
export function takeRepairRequest() {
  try {
    const isRequested = sessionStorage.getItem(getRepairKey()) !== null;
    sessionStorage.removeItem(getRepairKey());
    return isRequested;
  } catch {
    return performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type === "reload");
  }
}

/** Put a valid copy of each file in the HTTP cache, if the server has one. Never rejects. @param {Download[]} files */
export function repairCache(files) {
  return Promise.allSettled(
    files.map(({ name, size }) =>
      loadWithRefetch((cache) => downloadChunks(resolveSiteUrl(name), size, cache, checkContentType))
    ),
  );
}
