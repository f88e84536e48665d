// Keeps a sandbox started, so that a run does not wait for Python. A sandbox runs only one version of the code.

import { createSandbox } from "./sandbox.js";
import { decodeReply } from "../../client/wire.js";
import { getSnapshotKey, loadSnapshot } from "../../runtime/snapshot-store.js";
import { isSingleFile } from "../../util/environment.js";
import { resolveSiteUrl } from "../../runtime/resources.js";
import { loadOfflineRuntime } from "../../runtime/offline-runtime.js";
import { readSiteFile } from "../../runtime/site-files.js";
import { translate } from "../../util/config.js";

/** @import { Download } from "../../runtime/archive.js" */
/** @import { EditorData } from "../types.js" */
/** @import { Transport } from "../../util/types.js" */

/** No event reports a worker that the browser has ended, as it may when memory is low. */
const STARTUP_TIMEOUT_MS = 90_000;

/** Emits "change" when `status` changes. */
export class SandboxPool extends EventTarget {
  /** The state of the spare sandbox. @type {"empty" | "starting" | "ready" | "failed"} */
  status = "empty";
  /** Why the spare sandbox failed. @type {Error | undefined} */ failure;
  /** @type {Promise<Transport> | undefined} */ #spare;
  /** @type {Uint8Array | undefined} */ #archiveBytes;
  #data;
  #archive;

  /** @param {EditorData} data @param {Download} archive The Python code of sims/editing/. */
  constructor(data, archive) {
    super();
    this.#data = data;
    this.#archive = archive;
  }

  /** Start a spare sandbox, unless there is one. */
  fill() {
    if (this.#spare && this.status !== "failed") return;
    const spare = this.#spare = this.#startSandbox();
    this.#setStatus("starting");
    spare.then(
      () => spare === this.#spare && this.#setStatus("ready"),
      (error) => spare === this.#spare && this.#setStatus("failed", error),
    );
  }

  /**
   * Wait for the spare sandbox, and remove it from the pool. If `signal` aborts first, it stays there.
   * @param {AbortSignal} signal
   * @returns {Promise<Transport>}
   */
  async acquire(signal) {
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    while (true) {
      this.fill();
      const spare = this.#spare, sandbox = await Promise.race([spare, aborted]);
      signal.throwIfAborted();
      if (spare !== this.#spare) continue;
      this.#spare = undefined;
      this.#setStatus("empty");
      return sandbox;
    }
  }

  /** Take back a sandbox that has run none of the reader's code. @param {Transport} sandbox */
  release(sandbox) {
    if (this.#spare) return sandbox.close();
    this.#spare = Promise.resolve(sandbox);
    this.#setStatus("ready");
  }

  /** Close the spare sandbox, to free its memory. */
  clear() {
    this.#spare?.then((sandbox) => sandbox.close(), () => {});
    this.#spare = undefined;
    this.#setStatus("empty");
  }

  /** Return the site's runtime, with the editing player and a copy of any memory snapshot that the page has stored. */
  async #loadRuntime() {
    const archive = this.#archive;
    const [{ boot, files }, archiveBytes] = await Promise.all([
      loadOfflineRuntime(),
      this.#archiveBytes ?? readSiteFile(archive),
    ]);
    this.#archiveBytes = archiveBytes;
    const runtime = {
      boot: { ...boot, parts: [...boot.parts, archive], playerModule: "sims.editing.player" },
      files: new Map([...files, [archive.name, archiveBytes]]),
    };
    const snapshot = isSingleFile() ? undefined : await loadSnapshot(getSnapshotKey(boot, resolveSiteUrl("")));
    if (snapshot) runtime.files.set("snapshot", snapshot);
    return runtime;
  }

  async #startSandbox() {
    const { files, frameScript } = this.#data, sandbox = createSandbox(await this.#loadRuntime(), frameScript);
    const timeout = Promise.withResolvers();
    const timer = setTimeout(timeout.reject, STARTUP_TIMEOUT_MS, new Error(translate("worker_boot_failed")));
    try {
      const request = sandbox.request(JSON.stringify({ calls: [["prepare", { files }]] }));
      const { error } = decodeReply(/** @type {ArrayBuffer} */ (await Promise.race([request, timeout.promise])));
      if (error) throw new Error(translate("simulation_error"), { cause: error });
      return sandbox;
    } catch (error) {
      sandbox.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {SandboxPool["status"]} status @param {Error} [failure] */
  #setStatus(status, failure) {
    this.status = status;
    this.failure = failure;
    this.dispatchEvent(new Event("change"));
  }
}
