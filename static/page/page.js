// Starts the figure on a page of a built site. Python takes longest, so it starts first.

import { createPageApi } from "../figure/api.js";
import { embedDashboard, runScripts } from "../stages/plot/bokeh-document.js";
import { queryRequired } from "../util/dom.js";
import { connectToElement, isInElement, serveElement } from "../embed/frame-client.js";
import { Figure } from "../figure/figure.js";
import { FigureNavigation } from "../figure/navigation.js";
import { fetchScripts } from "../runtime/download.js";
import { createTransport, Runtime } from "../runtime/worker-client.js";
import { diagnoseImport, resolveSiteUrl } from "../runtime/resources.js";
import { Session } from "../client/session.js";
import { bindEditorButtons } from "./editor-launcher.js";
import { bindSharing } from "../ui/share.js";
import { Status } from "../ui/status.js";
import { WorkStore } from "../client/work/store.js";
import { translate } from "../util/config.js";
import { isSingleFile } from "../util/environment.js";

/** @param {string} id */
const readJsonScript = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "");

/** guard/guard.js calls this once it has checked the browser. @param {Worker} [worker] Already loading Python. */
export async function start(worker) {
  const html = document.documentElement;
  const site = isSingleFile() ? undefined : resolveSiteUrl("");
  const boot = readJsonScript("boot");
  const element = isInElement ? connectToElement(boot.hub, boot.runtime.model) : undefined;
  const port = element?.player ?? new Runtime(boot.runtime, site, worker).connect(boot.runtime, site);
  const scriptUrls = element?.scripts ?? (site ? fetchScripts(boot.scripts, site) : Promise.resolve([]));
  const scripts = scriptUrls.then((urls) => runScripts(urls, boot.scripts));
  scripts.catch(() => {});

  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const { spec, files, dashboard } = readJsonScript("figure");
  const root = queryRequired(document, ".livefig");
  const status = new Status(root, (state) => html.dataset.state = state, () => location.reload());
  const transport = createTransport(port, {
    progress: (fraction, label) => status.showProgress(fraction, label),
    failed: (error) => session.fail(error),
  });
  const session = new Session(transport, spec.settings);
  const figure = new Figure(root, spec, session, status);
  const livefig = createPageApi(figure);
  Object.assign(globalThis, { livefig });
  const store = new WorkStore(), navigation = new FigureNavigation(figure, store);
  bindEditorButtons(figure, store, boot.editor);
  await store.load(element && await serveElement(element.control, { figure, api: livefig, store, navigation }));

  const query = new URLSearchParams(store.current.record.search);
  const theme = query.get("theme") ?? "auto";
  if (!/^(light|dark|auto)$/i.test(theme)) {
    status.showNotice(translate("invalid_theme", { value: theme.slice(0, 40) }));
  }

  bindSharing(figure);
  const views = scripts.then(() => embedDashboard(root, dashboard));
  views.catch((error) => session.fail(error));
  await figure.start(query, {
    themeRoot: html,
    getView: async (slot) => (await views)[slot],
    startOver: () => navigation.startOver(),
    playerOptions: store.playerOptions,
    getFileUrl: (name) => resolveSiteUrl(files[name]),
    importTables: () => diagnoseImport("tables", import("../ui/tables/tables.js")),
    importDownloader: async () => {
      const { downloadFigure } = await diagnoseImport("download-figure", import("../standalone/download-figure.js"));
      return () => downloadFigure(figure, store);
    },
    importVideo: () => diagnoseImport("video-recorder", import("../ui/export/video-recorder.js")),
  }).catch((error) => session.fail(error));
}
