// What Copy link and Embed say in a single file, whose address may be of no use to anyone else.

import { translate } from "../util/config.js";

const isPublished = () =>
  /^https?:$/.test(location.protocol) && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** A document from `srcdoc` or a blob has no URL that takes a query. */
export const hasAddress = () => /^(https?|file):$/.test(location.protocol);

export const getLinkNote = () => isPublished() ? "" : translate("single_file_link_note");

/**
 * Return the `src` of a frame that shows `url`. An unpublished file is named relative to the embedding page.
 * @param {URL} url
 * @param {string} figureName
 */
export function getFrameSource(url, figureName) {
  if (isPublished()) return url.href;
  return `./${hasAddress() ? url.pathname.split("/").pop() : `${figureName}.html`}${url.search}`;
}

/** A single file has no embed.js, and so no <live-fig>. @param {(selector: string) => any} queryDialog */
export function adaptEmbedDialog(queryDialog) {
  queryDialog("section:has([data-form=element])").style.display = "none";
  queryDialog("[data-note=local]").textContent = translate("single_file_embed_note");
  queryDialog("[data-note=local]").hidden = isPublished();
}
