// The script of the sandboxed frame. It starts one worker from the files that the page posts, and reports its failure.

import { createMemoryWorker } from "../../runtime/memory-worker.js";

/** A browser may dispatch the violation event after the blocked request has failed. */
const VIOLATION_DELAY_MS = 100;

/** @param {string} url */
const importModule = (url) => import(url);

addEventListener("message", async ({ source, data: { runtime, config }, ports: [statusPort, playerPort] }) => {
  if (source !== parent) return;
  statusPort.postMessage({ isStarted: true });
  let isBlocked = false;
  addEventListener("securitypolicyviolation", ({ disposition, blockedURI }) => {
    isBlocked ||= disposition === "enforce" && blockedURI.startsWith("data");
  });
  /** @param {string} failed */
  const reportFailure = (failed) => setTimeout(() => statusPort.postMessage({ failed, isBlocked }), VIOLATION_DELAY_MS);
  try {
    // The worker imports Pyodide in this way, under this frame's policy. A violation there dispatches no event here.
    await importModule(URL.createObjectURL(new Blob([], { type: "text/javascript" })))
      .catch(() => importModule("data:text/javascript,"));
    const worker = createMemoryWorker(runtime, config);
    worker.onerror = (event) => {
      event.preventDefault();
      reportFailure(event.message ?? "");
    };
    worker.onmessage = ({ data }) => data?.failed && reportFailure(String(data.failed));
    worker.postMessage({ id: 1, boot: runtime.boot, config }, [playerPort]);
  } catch (error) {
    reportFailure(String(error));
  }
});
