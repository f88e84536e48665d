// `livefig serve` adds this to each page. It reloads after a successful build, and shows the error of a failed one.
// A page that waits for the first build, or for its figure to be compiled, also shows the progress.
(function () {
  const { build, events, figure } = /** @type {HTMLElement} */ (document.currentScript).dataset;
  const html = document.documentElement, isWaiting = html.hasAttribute("data-deferred");
  if (window !== top && !isWaiting) return;
  const overlay = Object.assign(document.createElement("div"), { id: "livefig-problem", role: "alert" });
  overlay.style.cssText = `position: fixed; z-index: 1000; inset: auto 12px 12px; max-width: 900px; max-height: 60vh;
    margin: auto; overflow: auto; box-sizing: border-box; padding: 14px 18px; border-left: 4px solid #f67c4f;
    border-radius: 8px; background: #262a33; color: #eceef2; box-shadow: 0 6px 30px #0006;
    font: 14px/1.5 Inter, system-ui, sans-serif`;
  const heading = document.createElement("strong"), message = document.createElement("pre");
  heading.textContent = build ? "The build failed. This page is from the last good one." : "The build failed.";
  message.style.cssText = `margin: 8px 0 0; white-space: pre-wrap; overflow-wrap: anywhere;
    font: 13px/1.5 ui-monospace, monospace`;
  overlay.append(heading, message);

  /** @param {string} selector */
  const queryRequired = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

  /** @param {{text: string, fraction: number | null}} progress */
  function showProgress({ text, fraction }) {
    const bar = /** @type {HTMLProgressElement} */ (queryRequired(".loading progress"));
    queryRequired(".loading span").textContent = text || "Building the site";
    bar.hidden = fraction === null;
    bar.value = fraction ?? 0;
  }

  /** Show `errorMessage` in the figure's own failure box. @param {string} errorMessage */
  function showFigureFailure(errorMessage) {
    if (html.dataset.state === "error") return;
    queryRequired(".livefig").dataset.state = html.dataset.state = "error";
    queryRequired(".failure p").textContent = "This figure could not be compiled.";
    Object.assign(queryRequired(".failure pre"), { textContent: errorMessage, hidden: false });
    queryRequired(".failure pre").style.whiteSpace = "pre-wrap";
    queryRequired(".failure button").onclick = () => location.reload();
    if (html.hasAttribute("data-hosted")) parent.postMessage({ message: "failed", value: errorMessage }, "*");
  }

  /** @type {EventSource | undefined} */
  let source;
  function connect() {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(String(events));
    source.onmessage = ({ data }) => {
      const status = JSON.parse(data);
      if ((status.build && status.build !== build) || (figure && status.compiled.includes(figure))) {
        source?.close();
        return location.reload();
      }
      if (isWaiting) showProgress(status.progress);
      if (figure && Object.hasOwn(status.failures, figure)) showFigureFailure(status.failures[figure]);
      if (!build) html.dataset.state = status.problem ? "error" : "loading";
      if (!status.problem || (figure && window !== top)) return overlay.remove();
      if (message.textContent !== status.problem) message.textContent = status.problem;
      if (!overlay.isConnected) document.body.append(overlay);
    };
  }
  if (figure) {
    queryRequired(".loading").style.cssText = "max-width: calc(100% - 24px); white-space: pre-line";
    queryRequired(".loading progress").style.flex = "none";
    if (html.hasAttribute("data-hosted")) parent.postMessage({ message: "show" }, "*");
  }
  document.addEventListener("visibilitychange", connect);
  connect();
})();
