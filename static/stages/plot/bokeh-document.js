// Loads Bokeh, and shows the widgets and plots that were rendered at build time.

import { useConstructedStyleSheets } from "./bokeh-styles.js";
import { createElement } from "../../util/dom.js";
import { getBokeh } from "./bound-plot.js";
import { checkResource, resolveSiteUrl } from "../../runtime/resources.js";
import { patchPainting } from "./bokeh-patches.js";
import { registerMath } from "./math.js";
import { translate } from "../../util/config.js";

/** @param {string} src */
function runScript(src) {
  return new Promise((onload, onerror) => document.head.append(createElement("script", { src, onload, onerror })));
}

/**
 * Run Bokeh's scripts in order.
 * @param {string[]} blobUrls Empty in a single file, whose files have blob: URLs already.
 * @param {import("../../runtime/archive.js").Download[]} files The same scripts, for a policy that blocks blob: URLs.
 */
export async function runScripts(blobUrls, files) {
  for (const [index, { name, size }] of files.entries()) {
    const url = resolveSiteUrl(name);
    await runScript(blobUrls[index] ?? url).catch(() => runScript(url)).catch(async () => {
      await checkResource(url, size);
      throw new Error(translate("bokeh_blocked"));
    });
  }
  if (document.documentElement.hasAttribute("data-inline-styles-blocked")) useConstructedStyleSheets(getBokeh());
  // Bokeh warns of every chart that has no data yet.
  getBokeh().require("core/logging").logger.set_level("error");
  patchPainting(getBokeh());
}

/**
 * Fill the figure's slots, and return the Bokeh view in each.
 * @param {HTMLElement} root
 * @param {{document: any, slots: Record<string, string>, math?: Record<string, any>}} dashboard
 * @param {AbortSignal} [signal] Removes them again.
 * @returns {Promise<Record<string, any>>}
 */
export async function embedDashboard(root, { document, slots, math }, signal) {
  if (math) registerMath(getBokeh(), math);
  const { Document, documents } = getBokeh().require("document");
  const targets = Object.keys(slots).map((slot) => root.querySelector(`[data-slot="${slot}"]`));
  const models = Document.from_json(document);
  const views = await getBokeh().embed.add_document_standalone(models, root, targets);
  function removeViews() {
    views.clear();
    documents.splice(documents.indexOf(models), 1);
  }
  if (signal?.aborted) removeViews();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", removeViews);
  return Object.fromEntries(Object.entries(slots).map(([slot, id]) => [slot, views.get_by_id(id)]));
}
