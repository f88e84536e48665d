// Opens the dialogs in app/templates/menu.html and file-import.html.

import { createElement } from "../util/dom.js";
import { measureVisibleRect } from "../util/viewport.js";
import { translate } from "../util/config.js";

const CONFIRMATION_MS = 2000;
/** The minimum height that a dialog may use, however little of its frame is visible. */
const MIN_AREA_HEIGHT_PX = 320;
const MARGIN_PX = 12;

/**
 * Append a clone of the template `name` to `root`, and return it with a function that queries it.
 * @param {HTMLElement} root
 * @param {string} name
 */
export function addDialog(root, name) {
  const template = /** @type {HTMLTemplateElement} */ (root.querySelector(`template.${name}`));
  const dialog = root.appendChild(/** @type {HTMLDialogElement} */ (template.content.children[0].cloneNode(true)));
  /** @param {string} selector @returns {any} */
  const queryDialog = (selector) => dialog.querySelector(selector);
  queryDialog("[data-action=close]").onclick = () => dialog.close();
  if (parent !== window) {
    // It is transparent until positioned. The observer fires however the dialog is opened or closed.
    dialog.style.opacity = "0";
    new ResizeObserver(() => dialog.open ? centerOnScreen(dialog) : dialog.style.opacity = "0").observe(dialog);
  }
  return { dialog, queryDialog };
}

/**
 * Center `dialog` in the visible part of its frame, which may be taller than the screen.
 * @param {HTMLDialogElement} dialog
 */
async function centerOnScreen(dialog) {
  const probe = document.body.appendChild(createElement("div", {}));
  probe.style.cssText = "position: fixed; inset: 0; pointer-events: none";
  const visible = await measureVisibleRect(probe);
  probe.remove();
  if (!dialog.open) return;
  const height = Math.min(innerHeight, Math.max(visible.height, MIN_AREA_HEIGHT_PX));
  const top = Math.min(visible.top, innerHeight - height);
  Object.assign(dialog.style, {
    position: "absolute",
    insetBlock: `${scrollY + top}px ${innerHeight - scrollY - top - height}px`,
    maxHeight: `${height - 2 * MARGIN_PX}px`,
    opacity: "",
  });
  if (height > visible.height) dialog.scrollIntoView({ block: "nearest" });
}

/**
 * Show a new clone of the template `name` until it is closed. A section's button copies its text area.
 * @param {HTMLElement} root
 * @param {string} name
 */
export function openDialog(root, name) {
  const { dialog, queryDialog } = addDialog(root, name);
  dialog.onclose = () => dialog.remove();
  for (const section of dialog.querySelectorAll("section")) {
    const button = section.querySelector("button"), textArea = section.querySelector("textarea");
    if (button && textArea) button.onclick = () => copyText(textArea, button);
  }
  dialog.showModal();
  return { dialog, queryDialog };
}

/** @param {HTMLTextAreaElement} textArea @param {HTMLElement} button */
async function copyText(textArea, button) {
  textArea.select();
  // A frame from another site may be refused the clipboard, but it may still copy its selection.
  const isCopied = await navigator.clipboard?.writeText(textArea.value).then(() => true, () => false) ||
    document.execCommand("copy");
  if (!isCopied) textArea.focus();
  button.textContent = isCopied
    ? translate("copied")
    : matchMedia("(pointer: coarse)").matches
    ? translate("copy_selection")
    : translate("copy_shortcut");
  setTimeout(() => button.textContent = translate("copy"), CONFIRMATION_MS);
}
