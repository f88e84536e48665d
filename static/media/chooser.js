// The dialog in which a reader chooses a sample or a file, and the import of that file into the model.

import { decodePicture, decodeSound, MAX_FILE_MB, MAX_MEGAPIXELS } from "./file-decoding.js";
import { addDialog } from "../ui/dialog.js";
import { createElement } from "../util/dom.js";
import { translate } from "../util/config.js";

/** @import { MediaContext, MediaControl } from "./types.js" */

/**
 * @typedef {object} Chooser
 * @property {HTMLElement} element The control.
 * @property {HTMLDialogElement} dialog
 * @property {RegExp} typePattern Matches the MIME type or the name of a file that is meant for this input.
 * @property {() => void} open
 * @property {(file: Blob) => void} importFile
 */

/** After this long, a drop or a paste opens the dialog to show that it is being read. */
const PROGRESS_DELAY_MS = 1000;
const PICTURE_TYPE_PATTERN = /^image\/|\.hei[cf]$/i, SOUND_TYPE_PATTERN = /^(audio|video)\//;

/**
 * @param {MediaContext} context
 * @param {MediaControl} control
 * @param {HTMLElement} element
 * @param {() => void} stopDevice
 * @returns {Chooser}
 */
export function bindChooser({ figure, getFileUrl }, { name, label, media }, element, stopDevice) {
  const { root, session, status } = figure, isPicture = media.kind === "picture";
  const { dialog, queryDialog } = addDialog(root, "media-chooser");
  const picker = queryDialog("input"), refusal = queryDialog(".refusal"), progress = queryDialog(".progress");
  const sampleList = queryDialog(".samples");
  dialog.ariaLabel = queryDialog(".subject").textContent = label;
  queryDialog(".help").textContent = isPicture
    ? translate("picture_help", { megapixels: MAX_MEGAPIXELS, size: MAX_FILE_MB })
    : translate("sound_help", { seconds: media.maxDurationS, size: MAX_FILE_MB });
  // For "image/*", iOS offers its photo library and converts HEIC to JPEG.
  picker.accept = isPicture ? "image/*" : "audio/*";
  /** Incremented to discard the import in progress, so that a slow file cannot replace a later choice. */
  let importId = 0;
  /** @type {HTMLElement | undefined} */
  let truncationNotice;

  function cancelImport() {
    importId++;
    progress.hidden = true;
  }

  function showDialog() {
    // The thumbnails are not downloaded until they are shown.
    if (!sampleList.children.length) sampleList.append(...(media.samples ?? []).map(createSampleButton));
    if (!dialog.open) dialog.showModal();
  }

  /** @param {[string, string]} sample */
  function createSampleButton([sampleLabel, fileName]) {
    const url = getFileUrl(fileName);
    const button = createElement("button", { type: "button", onclick: () => importFile(fetchSample(url)) });
    button.append(createElement("img", { src: url, alt: "" }), sampleLabel);
    return button;
  }

  /** @param {Blob | Promise<Blob>} pendingFile */
  async function importFile(pendingFile) {
    const id = ++importId, isCurrent = () => id === importId;
    const progressTimer = setTimeout(() => isCurrent() && showDialog(), PROGRESS_DELAY_MS);
    refusal.textContent = picker.value = "";
    progress.hidden = false;
    try {
      /** @type {Awaited<ReturnType<typeof decodeSound>>} */
      const { header, bytes, notice } = await (isPicture ? decodePicture : decodeSound)(await pendingFile, media);
      if (!isCurrent()) return;
      stopDevice();
      await session.call("media", { command: name, ...header }, { attachment: bytes });
      truncationNotice?.remove();
      if (notice) truncationNotice = status.showNotice(notice);
      if (isCurrent()) dialog.close();
    } catch (error) {
      if (session.failure) return dialog.close();
      if (!isCurrent()) return;
      showDialog();
      refusal.textContent = translate("import_failed", {
        reason: /** @type {Error} */ (error).message.replace(/\.$/, ""),
      });
    } finally {
      clearTimeout(progressTimer);
      if (isCurrent()) progress.hidden = true;
    }
  }

  picker.onchange = () => picker.files[0] && importFile(picker.files[0]);
  queryDialog("[data-action=choose]").onclick = () => picker.click();
  queryDialog("[data-action=close]").addEventListener("click", cancelImport);
  // The picker's own "cancel" event bubbles.
  dialog.oncancel = ({ target }) => target === dialog && cancelImport();
  figure.addEventListener("replace", cancelImport);
  element.querySelector(".device")?.addEventListener("click", cancelImport);
  function open() {
    refusal.textContent = "";
    showDialog();
  }
  return { element, dialog, typePattern: isPicture ? PICTURE_TYPE_PATTERN : SOUND_TYPE_PATTERN, open, importFile };
}

/** @param {string} url */
async function fetchSample(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(translate("media_sample_failed"));
  return response.blob();
}
