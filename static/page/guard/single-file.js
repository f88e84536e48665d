// The first script of a single file. It unpacks the document's files, and starts the worker and page.js from them.
// Browsers far older than the minimum must be able to parse it.

import { prepareDocument, runWhenParsed } from "./document.js";
import { checkBrowser, showFailure, showFailureNow } from "./failure.js";
import { fitToFrame } from "./framed.js";
import { createMemoryWorker } from "../../runtime/memory-worker.js";
import { loadOfflineRuntime } from "../../runtime/offline-runtime.js";
import { findPolicyMessage } from "../../runtime/policy.js";
import { readBoot } from "../../runtime/resources.js";
import { markDefaultsLink, resolveOpeningState } from "../../standalone/opening-state.js";
import { listPackedFiles, PackedFiles } from "../../standalone/packed-files.js";
import { adaptEmbedDialog, getFrameSource, getLinkNote, hasAddress } from "../../standalone/sharing.js";
import { getConfig, translate } from "../../util/config.js";
import { queryRequired } from "../../util/dom.js";

/** @import { SingleFile } from "../../util/environment.js" */

const POLL_INTERVAL_MS = 100;
const STALL_TIMEOUT_MS = 15_000;
/** The part of the progress bar that the document's download fills. The worker reports the same. */
const DOWNLOAD_PROGRESS_FRACTION = 0.9;

const html = document.documentElement, files = new PackedFiles();

/** @param {string} id */
const readJsonScript = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "");

/** Show each poster whose file has been parsed. */
function showPosters() {
  for (const { dataset: { name = "" } } of listPackedFiles()) {
    const image = document.querySelector(`img[data-file="${CSS.escape(name)}"]`);
    if (!image) continue;
    image.removeAttribute("data-file");
    files.readFile(name).then(() => image.setAttribute("src", files.getFileUrl(name)), () => {});
  }
}

/** Show the progress of the document's own download, and report a stall. */
function monitorDownload() {
  // Ticks are counted in place of elapsed time, so that a busy thread does not cause a timeout.
  let lastLength = 0, idleTicks = 0;
  const timer = setInterval(() => {
    const container = document.getElementById("packed-files");
    if (!container) return;
    showPosters();
    const textNodes = /** @type {Text[]} */ ([...container.children].flatMap((child) => [...child.childNodes]));
    const length = textNodes.reduce((sum, node) => sum + node.length, 0);
    const fraction = length / Number(container.dataset.length);
    document.querySelector(".loading progress")?.setAttribute("value", String(DOWNLOAD_PROGRESS_FRACTION * fraction));
    idleTicks = length === lastLength ? idleTicks + 1 : 0;
    lastLength = length;
    if (idleTicks * POLL_INTERVAL_MS < STALL_TIMEOUT_MS) return;
    showFailureNow(translate("download_stalled", { name: `${readBoot().name}.html` }));
  }, POLL_INTERVAL_MS);
  runWhenParsed(() => clearInterval(timer));
}

/** @returns {SingleFile} */
function createSingleFile() {
  const openingState = readJsonScript("opening-state") ?? undefined;
  const settingNames = Object.keys(readJsonScript("figure").spec.settings);
  return {
    readFile: (name) => files.readFile(name),
    getFileUrl: (name) => files.getFileUrl(name),
    openingState,
    resolveOpeningState: (search) => resolveOpeningState(openingState, search, settingNames),
    resolveLink: (url) => markDefaultsLink(openingState, url, settingNames),
    linkNote: getLinkNote(),
    getFrameSource: (url) => getFrameSource(url, readBoot().name),
    adaptEmbedDialog,
  };
}

function addFonts() {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("font-faces"));
  const rules = template.content.textContent.replace(/url\((.+?)\)/g, (_, name) => `url(${files.getFileUrl(name)})`);
  document.head.append(Object.assign(document.createElement("style"), { textContent: rules }));
}

async function startWorker() {
  const worker = createMemoryWorker(await loadOfflineRuntime(), getConfig());
  // `Runtime` replaces this handler.
  worker.onerror = async () => {
    const url = origin === "null" ? "data:," : "blob:";
    showFailure(await findPolicyMessage(url, translate("policy_subject_worker")) ?? translate("worker_not_started"));
  };
  return worker;
}

async function startPage() {
  try {
    Object.assign(self, { livefigSingleFile: createSingleFile() });
  } catch {
    throw new Error(translate("single_file_truncated"));
  }
  // The download has resumed after a stall.
  queryRequired(document, ".livefig").dataset.state = html.dataset.state = "loading";
  if (!hasAddress()) queryRequired(document, "[data-action=link]").style.display = "none";
  const worker = await startWorker();
  try {
    await files.decompressAll();
    addFonts();
    const pageUrl = files.getFileUrl(readBoot().entry);
    const page = await import(pageUrl).catch(async (error) => {
      const policyMessage = await findPolicyMessage(pageUrl, "page.js");
      throw new Error(policyMessage ?? translate("import_module_failed", { reason: error.message }));
    });
    await page.start(worker);
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** In a frame, the text below the figure is collapsed behind a button. */
function prepareFrame() {
  const button = queryRequired(document, "button.about");
  button.onclick = () => button.ariaExpanded = String(html.toggleAttribute("data-expanded"));
  fitToFrame(location.href, button.offsetHeight);
}

prepareDocument();
html.toggleAttribute("data-guarded", true);
html.toggleAttribute("data-framed", parent !== window);
const browserMessage = checkBrowser();
if (browserMessage) showFailure(browserMessage);
else {
  monitorDownload();
  runWhenParsed(() => startPage().catch((error) => showFailure(error.message)));
}
runWhenParsed(showPosters);
if (parent !== window) runWhenParsed(prepareFrame);
