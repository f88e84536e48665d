// The menu that exports a PNG, a GIF, a video, a CSV file or the figure itself.

import { queryRequired } from "../../util/dom.js";
import { diagnoseImport } from "../../runtime/resources.js";
import { downloadBlob } from "../download.js";
import { translate } from "../../util/config.js";

/** @import { FigureHandle } from "../types.js" */
/** @typedef {() => Promise<typeof import("./video-recorder.js")>} VideoImporter */
/** @typedef {() => Promise<() => Promise<void>>} DownloaderImporter Loads "Download this figure". */

/** Keeps an image sharp in an article, even if it is saved on a phone. */
const MIN_IMAGE_WIDTH_PX = 1600;
/** These share the clock, so only one may run at a time. */
const RECORDING_ACTIONS = ["clip", "mp4", "webm"];

/**
 * @param {FigureHandle} figure Must be live.
 * @param {{importVideo: VideoImporter, importDownloader?: DownloaderImporter}} importers
 * @param {AbortSignal} signal
 */
export function bindExportMenu(figure, { importVideo, importDownloader }, signal) {
  const { root, status } = figure;
  /** @param {string} action */
  const getButton = (action) => /** @type {HTMLButtonElement} */ (root.querySelector(`[data-action=${action}]`));
  const name = root.ariaLabel?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "figure";

  /** @param {"mp4" | "webm"} container */
  async function saveVideo(container) {
    const { recordVideo } = await importVideo().catch(throwImportError);
    downloadBlob(root, await recordVideo(figure, container), `${name}.${container}`);
  }
  /** @type {Record<string, () => Promise<void>>} */
  const actions = {
    async png() {
      const { getScreenshotBounds, takeScreenshot } = await diagnoseImport("screenshot", import("./screenshot.js"))
        .catch(throwImportError);
      await figure.stage?.waitForPaint();
      await saveCanvas(root, takeScreenshot(figure, getPixelRatio(getScreenshotBounds(root).width)), `${name}.png`);
    },
    async charts() {
      const { renderCharts } = await diagnoseImport("charts", import("./charts.js")).catch(throwImportError);
      await saveCanvas(root, await renderCharts(figure, getPixelRatio), `${name}-charts.png`);
    },
    async clip() {
      const { recordGif } = await diagnoseImport("gif-recorder", import("./gif-recorder.js")).catch(throwImportError);
      downloadBlob(root, await recordGif(figure), `${name}.gif`);
    },
    mp4: () => saveVideo("mp4"),
    webm: () => saveVideo("webm"),
    async csv() {
      const { showCsvDialog } = await diagnoseImport("csv-dialog", import("./csv-dialog.js")).catch(throwImportError);
      await showCsvDialog(figure, name);
    },
  };
  if (importDownloader) actions.html = async () => (await importDownloader().catch(throwImportError))();
  else getButton("html").remove();
  for (const [action, run] of Object.entries(actions)) {
    getButton(action).onclick = async () => {
      const buttons = (RECORDING_ACTIONS.includes(action) ? RECORDING_ACTIONS : [action]).map(getButton);
      for (const button of buttons) button.disabled = true;
      await run().catch((error) =>
        figure.session.failure || status.showNotice(translate("save_failed", { reason: error.message }))
      );
      for (const button of buttons) button.disabled = false;
    };
  }
  // Settings and `controls=none` hide charts, so this is decided each time that the menu opens.
  getButton("menu").addEventListener("click", () => {
    getButton("charts").hidden = !figure.charts.some(({ view }) => view.el.offsetParent);
  });
  bindDropdown(getButton("menu"), queryRequired(root, ".save-menu"), signal);
}

/** @param {number} width An image's width in CSS pixels. */
function getPixelRatio(width) {
  return Math.max(devicePixelRatio, Math.ceil(MIN_IMAGE_WIDTH_PX / width));
}

/** @param {HTMLElement} root @param {HTMLCanvasElement} canvas @param {string} fileName */
async function saveCanvas(root, canvas, fileName) {
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error(translate("picture_too_large"));
  downloadBlob(root, blob, fileName);
}

/** @returns {never} */
function throwImportError() {
  throw new Error(translate("save_script_failed"));
}

/** @param {HTMLElement} menuButton @param {HTMLElement} menu @param {AbortSignal} signal */
function bindDropdown(menuButton, menu, signal) {
  const getEnabledItems = () => [...menu.querySelectorAll("button")].filter((item) => !item.disabled && !item.hidden);
  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    menu.hidden = !isOpen;
    menuButton.ariaExpanded = String(isOpen);
  }
  function closeMenu() {
    setOpen(false);
    menuButton.focus();
  }
  menuButton.onclick = () => {
    setOpen(Boolean(menu.hidden));
    getEnabledItems()[0]?.focus();
  };
  menu.onclick = closeMenu;
  menu.onkeydown = (event) => {
    const items = getEnabledItems(), index = items.indexOf(/** @type {any} */ (event.target));
    const nextIndex = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
    if (nextIndex !== undefined) items.at(nextIndex % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") closeMenu();
    else return;
    if (event.key !== "Tab") event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", (event) => {
    if (!event.composedPath().some((target) => target === menu || target === menuButton)) setOpen(false);
  }, { signal, capture: true });
  addEventListener("blur", () => setOpen(false), { signal });
}
