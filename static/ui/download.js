// Downloads a file. A sandbox blocks a download silently, so a framed figure offers a fallback.

import { createElement } from "../util/dom.js";
import { openDialog } from "./dialog.js";
import { translate } from "../util/config.js";
import { isSandboxed } from "../util/environment.js";

/** How long the browser gets to start reading the file. */
const REVOKE_DELAY_MS = 60_000;
const FALLBACK_TOAST_MS = 8000;
/** A text area with more text would freeze the page. */
const MAX_TEXT_BYTES = 1e6;

/** @param {HTMLElement} root @param {Blob} blob @param {string} name */
export function downloadBlob(root, blob, name) {
  const href = URL.createObjectURL(blob);
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
  // A frame cannot read its sandbox's flags. Having no origin shows that there is one, and most forbid downloads.
  if (isSandboxed()) showFallbackDialog(root, blob, name);
  else if (parent !== window) {
    const toast = createElement("button", { type: "button", className: "toast" });
    toast.textContent = translate("download_help");
    toast.onclick = () => showFallbackDialog(root, blob, name);
    root.querySelector(".view")?.append(toast);
    setTimeout(() => toast.remove(), FALLBACK_TOAST_MS);
  }
}

/**
 * Show the file in a dialog, from which it can be copied.
 * @param {HTMLElement} root
 * @param {Blob} blob
 * @param {string} name
 */
async function showFallbackDialog(root, blob, name) {
  const format = blob.type.startsWith("image/") ? "picture" : blob.size <= MAX_TEXT_BYTES ? "text" : "none";
  const { dialog, queryDialog } = openDialog(root, "blocked");
  queryDialog(".subject").textContent = dialog.ariaLabel = name;
  queryDialog(`[data-format=${format}]`).hidden = false;
  if (format === "text") queryDialog("textarea").value = await blob.text();
  if (format === "picture") {
    const src = queryDialog("img").src = URL.createObjectURL(blob);
    dialog.addEventListener("close", () => URL.revokeObjectURL(src));
  }
}
