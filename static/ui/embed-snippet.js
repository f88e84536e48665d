// Generates the HTML that embeds a figure in a third-party page.

import { getSingleFile } from "../util/environment.js";

/** A plain frame cannot size itself, so it gets the height that suits a typical column of text. */
const COLUMN_PX = 680;
/** The margin around a figure in its frame, as in embed.css. */
const MARGIN_PX = 8;
/** The button below a single file's figure, as in single-file.css. */
const ABOUT_BUTTON_HEIGHT_PX = 28;

/** @param {string | URL} value */
const escapeHtml = (value) =>
  String(value).replaceAll("&", "&amp;").replace(/[<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/**
 * @param {URL} url The URL of the figure's page or embed, with its current settings.
 * @param {HTMLElement} root The figure's `.livefig`.
 * @param {string[]} [devices] "camera" and "microphone", if the figure uses them.
 * @returns {{element: string, iframe: string}}
 */
export function createSnippets(url, root, devices = []) {
  const title = escapeHtml(root.ariaLabel ?? ""), singleFile = getSingleFile();
  const frame = escapeHtml(singleFile?.getFrameSource(url) ?? new URL(`embed.html${url.search}`, url));
  const height = measureHeightInColumn(root) + (singleFile ? ABOUT_BUTTON_HEIGHT_PX : 0);
  const features = ["fullscreen", "clipboard-write", ...devices].join("; ");
  const iframe = `<iframe src="${frame}" title="${title}" width="100%" height="${height}" ` +
    `style="border: 0" loading="lazy" allow="${features}"></iframe>`;
  if (singleFile) return { element: "", iframe };
  const page = escapeHtml(new URL(`./${url.search}`, url));
  return {
    element: `<script src="${escapeHtml(new URL("../embed.js", url))}"></script>\n` +
      `<live-fig src="${page}"><a href="${page}">${title}</a></live-fig>`,
    iframe,
  };
}

/** Lay out a clone of the figure in its initial state. @param {HTMLElement} root */
function measureHeightInColumn(root) {
  const copy = /** @type {HTMLElement} */ (root.cloneNode(true));
  copy.removeAttribute("data-fullscreen");
  copy.querySelectorAll(".notices > *, dialog, [data-slot] > *").forEach((element) => element.remove());
  copy.querySelector(".more")?.removeAttribute("open");
  copy.querySelector(".view")?.removeAttribute("style");
  Object.assign(copy.style, { position: "fixed", visibility: "hidden", width: `${COLUMN_PX - 2 * MARGIN_PX}px` });
  root.after(copy);
  const height = copy.offsetHeight + 2 * MARGIN_PX;
  copy.remove();
  return height;
}
