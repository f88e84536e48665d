// The first script of a figure's page and of its embed. It loads page.js, or shows why it cannot.
// Browsers far older than the minimum must be able to parse it.

import {
  diagnoseImport,
  readBoot,
  repairCache,
  requestRepair,
  resolveSiteUrl,
  takeRepairRequest,
} from "../../runtime/resources.js";
import { prepareDocument, runWhenParsed } from "./document.js";
import { checkBrowser, showFailure } from "./failure.js";
import { fitToFrame } from "./framed.js";
import { launchWorker } from "../../runtime/worker-launch.js";
import { translate } from "../../util/config.js";

const html = document.documentElement;
const isFramed = parent !== window && html.hasAttribute("data-embed");
/** The frame of a <live-fig> has its theme in its name. */
const hostedTheme = isFramed ? parseFrameName(self.name) : undefined;

/** The inverse of `formatFrameName`. `applyTheme` validates the values. @param {string} name */
function parseFrameName(name) {
  const match = /^live-fig (light|dark)( .+)?$/.exec(name);
  try {
    return match ? { ...JSON.parse(match[2] ?? "{}"), scheme: match[1] } : undefined;
  } catch {
    return undefined;
  }
}

/** The figure's data is the last element of the page. */
function isPageTruncated() {
  try {
    return !JSON.parse(document.getElementById("figure")?.textContent ?? "");
  } catch {
    return true;
  }
}

async function startPage() {
  const boot = readBoot(), pageUrl = resolveSiteUrl(boot.modules[0].name);
  const { worker, loader, emscripten } = boot.runtime;
  const files = [...boot.modules, ...boot.textures, boot.hub_script, worker, loader, emscripten];
  if (takeRepairRequest()) await repairCache(files);
  // The frame of a <live-fig> uses the hub's worker.
  const getWorker = hostedTheme ? () => undefined : launchWorker(boot.runtime, resolveSiteUrl(""));
  const page = await diagnoseImport("page", import(pageUrl)).catch(async (error) => {
    getWorker()?.terminate();
    // To a sandboxed frame every file is cross-origin. Without a CORS header, only images and opaque responses load.
    const isCorsFailure = self.origin === "null" && isFramed && await isOnlyReachableWithoutCors(pageUrl);
    if (!isCorsFailure) throw error;
    runWhenParsed(() => document.querySelector(".livefig")?.setAttribute("data-poster-only", ""));
    throw new Error(translate("missing_cors"));
  });
  await page.start(getWorker());
}

/** @param {string} url */
async function isOnlyReachableWithoutCors(url) {
  /** @param {RequestMode} mode */
  const isReachable = (mode) => fetch(url, { method: "HEAD", mode }).then(() => true, () => false);
  return !await isReachable("cors") && await isReachable("no-cors");
}

/** @param {Error} error */
function reportStartError(error) {
  runWhenParsed(() => {
    if (!isPageTruncated()) return showFailure(error.message);
    // A reload only revalidates the stored copy.
    const refetchPage = () => fetch(location.href, { cache: "reload" }).then((response) => response.blob());
    showFailure(translate("page_truncated"), () => refetchPage().finally(() => location.reload()));
  });
}

prepareDocument(hostedTheme);
html.toggleAttribute("data-guarded", true);
if (hostedTheme) {
  html.toggleAttribute("data-hosted", true);
  parent.postMessage({ message: "hello" }, "*");
}
addEventListener("pagehide", () => html.dataset.state === "error" && requestRepair());
const environmentMessage = location.protocol === "file:" ? translate("file_protocol") : checkBrowser();
if (environmentMessage) showFailure(environmentMessage);
// `livefig serve` reloads a deferred page once it has compiled the figure.
else if (!html.hasAttribute("data-deferred")) startPage().catch(reportStartError);
if (isFramed) runWhenParsed(() => fitToFrame("./" + location.search));
