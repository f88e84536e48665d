// Copy link and Embed. They are the only way that a reader's file or text reaches a URL, so they disclose what it
// contains.

import { getShareUrl } from "../client/url-sync.js";
import { queryRequired } from "../util/dom.js";
import { createSnippets } from "./embed-snippet.js";
import { openDialog } from "./dialog.js";
import { getConfig, translate } from "../util/config.js";
import { getSingleFile } from "../util/environment.js";

/** @import { FigureHandle } from "./types.js" */

/** @param {FigureHandle} figure */
export function bindSharing(figure) {
  queryRequired(figure.root, "[data-action=link]").onclick = () => copyLink(figure, true);
  queryRequired(figure.root, "[data-action=embed]").onclick = () => showSnippets(figure);
}

/** Return a sentence on the private values in a link, and any on what it omits. @param {FigureHandle} figure */
function describeLink({ session, spec }) {
  /** @param {string[]} names */
  const formatNames = (names) =>
    new Intl.ListFormat(getConfig().language).format(names.map((name) => {
      const label = spec.controls.find((/** @type {any} */ control) => control.name === name)?.label ?? name;
      return name === "state" ? translate("link_item_state") : translate("link_item_text", { label });
    }));
  const { privateNames, tooLong, linkNote } = session;
  const items = formatNames(privateNames);
  const disclosure = items && translate("link_disclosure", { items });
  const consent = items && translate("link_consent", { items });
  const overflow = tooLong.length ? translate("link_overflow", { items: formatNames(tooLong) }) : "";
  return { disclosure, consent, omissions: `${overflow} ${linkNote}`.trim() };
}

/** @param {FigureHandle} figure @param {boolean} includesPrivate */
async function copyLink(figure, includesPrivate) {
  const { root, status } = figure, url = getShareUrl(figure, includesPrivate);
  const { disclosure, omissions } = describeLink(figure);
  const details = [getSingleFile()?.linkNote, includesPrivate && disclosure, omissions].filter(Boolean).join(" ");
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(url.href);
  } catch {
    isCopied = false;
  }
  root.querySelector(".notices [data-link]")?.remove();
  if (isCopied && !details) return status.showToast(translate("link_copied_toast"));
  const outcome = isCopied ? translate("link_copied") : translate("clipboard_denied", { url });
  const text = `${outcome} ${details}`.trim();
  const notice = includesPrivate && disclosure
    ? status.offerAction(text, translate("copy_without_private"), () => copyLink(figure, false))
    : status.showNotice(text);
  notice.toggleAttribute("data-link", true);
  notice.scrollIntoView({ block: "nearest" });
}

/** @param {FigureHandle} figure */
function showSnippets(figure) {
  const { queryDialog } = openDialog(figure.root, "embedding");
  const { consent, omissions } = describeLink(figure), checkbox = queryDialog("[data-note=private] input");
  checkbox.onchange = () => {
    const forms = createSnippets(getShareUrl(figure, checkbox.checked), figure.root, figure.spec.media?.devices);
    for (const [form, html] of Object.entries(forms)) queryDialog(`[data-form=${form}]`).value = html;
  };
  checkbox.onchange();
  queryDialog("[data-note=private]").hidden = !consent;
  queryDialog("[data-note=private] span").textContent = consent;
  Object.assign(queryDialog("[data-note=omissions]"), { textContent: omissions, hidden: !omissions });
  queryDialog("[data-note=local]").hidden = !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  getSingleFile()?.adaptEmbedDialog(queryDialog);
}
