// The entry that Panel runs: shows a figure's shell, then fetches the rest over the connection, so that a notebook need
// not store it.

import { applyTheme } from "../util/apply-theme.js";
import { setConfig, translate } from "../util/config.js";
import { createElement, queryRequired } from "../util/dom.js";
import { observeHostTheme } from "../util/host-theme.js";
import { Status } from "../ui/status.js";
import { HostConnection } from "./transport.js";
import { importScript } from "./import-script.js";

/** The loaded script and fonts, by file name. @type {Map<string, Promise<any>>} */
const loadedFiles = new Map();

/** @param {{view: any, model: any, el: HTMLElement}} parts */
export function render({ view, model, el }) {
  const page = JSON.parse(model.esm_constants.page);
  setConfig(page.config);
  // Whenever Panel rebuilds a layout, it renders again without disposing of the previous rendering.
  view.closeFigure?.();
  const container = document.createElement("div"), shadow = container.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>${page.style}</style><div class="host">${page.shell}</div>`;
  el.replaceChildren(container);
  const themeRoot = queryRequired(shadow, ".host");
  const root = queryRequired(shadow, ".livefig");
  const connection = new HostConnection(view), lifetime = new AbortController();
  /**
   * A figure whose theme differs from the page's gets an opaque background.
   * @param {import("../util/apply-theme.js").Theme} hostTheme
   */
  function handleHostTheme(hostTheme) {
    const requested = page.theme === "auto" ? hostTheme : { ...hostTheme, scheme: page.theme };
    const { scheme, background } = applyTheme(themeRoot, page.config, requested);
    themeRoot.toggleAttribute("data-opaque", scheme !== hostTheme.scheme || Boolean(background));
  }
  // Panel may render a component before it is in the document, where it has no computed colours.
  const attachObserver = new ResizeObserver(() => {
    if (!container.isConnected) return;
    attachObserver.disconnect();
    if (!lifetime.signal.aborted) observeHostTheme(container, shadow, lifetime.signal, handleHostTheme);
  });
  attachObserver.observe(container);
  const retry = () => view.model.document.livefigLost ? location.reload() : render({ view, model, el });
  view.model.document.on_event("connection_lost", () => view.model.document.livefigLost = true);
  const status = new Status(root, () => {}, retry);
  model.on(
    "remove",
    view.closeFigure = () => {
      lifetime.abort();
      connection.close();
    },
  );
  reportSlowReplies(connection, root);
  suppressNotebookShortcuts(root);

  status.showProgress(0.2, translate("connecting_to_python"));
  for (const [family, name] of Object.entries(page.fonts)) {
    loadOnce(connection, name, (bytes) => document.fonts.add(new FontFace(family, bytes, { weight: "100 900" }))).catch(
      () => {},
    );
  }
  loadOnce(connection, page.script, importScript)
    .then(({ start }) =>
      lifetime.signal.aborted || start({ page, connection, status, themeRoot, signal: lifetime.signal })
    )
    .catch((error) => status.showFailure(error));
}

/**
 * Fetch a file and pass it to `load`, unless another figure on the page already has.
 * @param {HostConnection} connection @param {string} name @param {(bytes: ArrayBuffer) => any} load
 */
async function loadOnce(connection, name, load) {
  // A disconnected figure must not block the others, so a file is shared only once it has arrived.
  if (!loadedFiles.has(name)) {
    const bytes = await connection.request("file", name);
    if (!loadedFiles.has(name)) loadedFiles.set(name, load(bytes));
  }
  return loadedFiles.get(name);
}

/** @param {HostConnection} connection @param {HTMLElement} root */
function reportSlowReplies(connection, root) {
  const note = createElement("p", { className: "toast", role: "status", textContent: translate("waiting_for_python") });
  connection.addEventListener("slow", () => root.querySelector(".view")?.append(note));
  for (const type of ["reply", "close"]) connection.addEventListener(type, () => note.remove());
}

/**
 * A notebook cannot inspect a shadow root, so it would treat keys that are typed here as its own shortcuts.
 * @param {HTMLElement} root
 */
function suppressNotebookShortcuts(root) {
  root.addEventListener("keydown", (event) => event.stopPropagation());
  let outermost = /** @type {any} */ (root);
  root.addEventListener("focusin", () => {
    while (outermost.getRootNode().host) outermost = outermost.getRootNode().host;
    outermost.dataset.lmSuppressShortcuts = "true";
  });
  root.addEventListener("focusout", () => delete outermost.dataset.lmSuppressShortcuts);
}
