// Routes a file that is dropped or pasted on a figure to one of its picture and sound inputs.

/** @import { Chooser } from "./chooser.js" */
/** @import { MediaContext } from "./types.js" */

/** @param {MediaContext} context @param {Chooser[]} choosers */
export function listenToFiles({ figure: { root, spec }, isHosted, signal }, choosers) {
  if (!choosers.length) return;
  const hasUpload = spec.controls.some((/** @type {{upload?: boolean}} */ control) => control.upload);

  /** @param {Event} event @param {File | undefined} file */
  function routeFile(event, file) {
    if (!file) return;
    const path = event.composedPath();
    const matches = choosers.filter(({ typePattern }) => typePattern.test(file.type) || typePattern.test(file.name));
    const chooser = choosers.find(({ dialog }) => dialog.open) ??
      matches.find(({ element }) => path.includes(element)) ??
      matches.find(({ element }) => !element.hidden) ?? matches[0] ??
      // A file of an unknown type is for the Upload button, if there is one. Otherwise its content decides.
      (hasUpload ? undefined : choosers[0]);
    if (!chooser) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    chooser.importFile(file);
  }

  root.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  root.addEventListener("drop", (event) => routeFile(event, event.dataTransfer?.files[0]), { capture: true });
  document.addEventListener("paste", (event) => {
    // Under Panel the document may have other figures.
    const hasFocus = root.matches(":focus-within") || (!isHosted && document.activeElement === document.body);
    // A spreadsheet copies a picture of its cells with their text.
    const isText = event.clipboardData?.getData("text/plain") &&
      (hasUpload || /** @type {Element} */ (event.composedPath()[0]).matches("input, textarea"));
    if (hasFocus && !isText) routeFile(event, event.clipboardData?.files[0]);
  }, { capture: true, signal });
}
