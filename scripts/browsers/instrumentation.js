// Runs first in every page, frame and worker, and reports to the server what WebDriver cannot: errors, workers and files.
{
  /** @param {string} kind @param {BodyInit} body */
  const report = (kind, body) => fetch(`${origin}/reports/${kind}`, { method: "POST", body }).catch(() => {});
  if (!self.document) report("started", "");
  addEventListener("error", (event) => report("problem", event.message));
  addEventListener("unhandledrejection", (event) => report("problem", String(event.reason)));
  console.error = console.warn = (...parts) => report("problem", parts.join(" "));
  // WebKit's browser would ask where to put a download.
  self.HTMLAnchorElement && (HTMLAnchorElement.prototype.click = async function () {
    report(this.download, await (await fetch(this.href)).blob());
  });
}
