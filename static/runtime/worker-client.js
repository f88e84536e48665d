// The page's client of the worker: starts it, runs a watchdog, and opens a port to each of its players.

import { findPolicyMessage } from "./policy.js";
import { checkResource } from "./resources.js";
import { getEntryUrl } from "./worker-launch.js";
import { getConfig, translate } from "../util/config.js";

/** @import { Download } from "./archive.js" */
/** @import { Transport } from "../util/types.js" */

/**
 * What `livefig.runtime.Runtime.boot` returns.
 * @typedef {Record<"worker" | "loader" | "emscripten" | "pyodide" | "core", Download>
 *   & {model: string, player: string, parts: Download[], playerModule?: string}} Boot
 */

/** How long the worker may be unresponsive before it counts as hung. */
const HANG_TIMEOUT_S = 30;
/** How long one request may block other figures. */
const SHARED_HANG_TIMEOUT_S = 10;
/** How long a new worker may be silent before the download of its script is checked for a stall. */
const SCRIPT_CHECK_DELAY_S = 10;

/** Another figure's player crashed or hung the shared worker. */
export class InterruptionError extends Error {}

/** One worker, for any number of figures from one site. */
export class Runtime {
  /** The failure message, once the worker has ended. @type {string | undefined} */
  failure;
  /** Each client's port, by player id. @type {Map<number, MessagePort>} */
  #clientPorts = new Map();
  #lastPlayerId = 0;
  /** @type {Worker | undefined} */
  #worker;
  #watchdog;

  /**
   * @param {Boot} boot
   * @param {string | undefined} siteUrl Absent for a worker from `createMemoryWorker`, which has no script to check.
   * @param {Worker} [launchedWorker] From `launchWorker` or `createMemoryWorker`.
   */
  constructor(boot, siteUrl, launchedWorker) {
    const url = siteUrl && new URL(boot.worker.name, siteUrl), entryUrl = url ? getEntryUrl(url) : "";
    /** @param {Error} error */
    const failWith = (error) => this.#fail(error.message);
    let silentS = 0, hasStartedPlayer = false;
    /** The worker's last status message. @type {{activePlayerId?: number, isLoading?: boolean} | undefined} */
    let workerStatus;
    // Ticks are counted in place of elapsed time, so that a page that was frozen with its worker does not time out.
    this.#watchdog = setInterval(() => {
      const isBlockingOthers = !workerStatus?.isLoading && workerStatus?.activePlayerId &&
        [...this.#clientPorts.keys()].some((id) => id !== workerStatus?.activePlayerId);
      const timeoutS = isBlockingOthers ? SHARED_HANG_TIMEOUT_S : HANG_TIMEOUT_S;
      if (url && !workerStatus && silentS === SCRIPT_CHECK_DELAY_S) checkResource(url, 0).catch(failWith);
      if (++silentS <= timeoutS) return this.#worker?.postMessage("ping");
      // No event reports that a worker has ended. Before a model's code runs, that is the likely cause of silence.
      const message = hasStartedPlayer
        ? translate("simulation_timeout", { seconds: timeoutS })
        : translate("worker_boot_failed");
      this.#fail(message, workerStatus?.activePlayerId);
    }, 1000);
    async function checkWorkerScript() {
      if (!url) return;
      const policyMessage = await findPolicyMessage(entryUrl, translate("policy_subject_worker"));
      if (policyMessage) throw new Error(policyMessage);
      await checkResource(url, boot.worker.size);
    }
    try {
      this.#worker = launchedWorker ?? new Worker(entryUrl, { type: "module" });
    } catch (error) {
      checkWorkerScript().then(() => this.#fail(translate("worker_not_created", { reason: error })), failWith);
      return;
    }
    this.#worker.onmessage = ({ data }) => {
      if (data.failed) return this.#fail(data.failed, data.faultyPlayerId);
      silentS = 0;
      hasStartedPlayer ||= Boolean(data.activePlayerId);
      workerStatus = data.downloading ? { ...workerStatus, isLoading: true } : data;
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      const message = event.message
        ? translate("worker_crashed", { reason: event.message })
        : translate("worker_not_started");
      // Only some browsers report a truncated script as a SyntaxError, and none gives the cause of a failed load.
      if (event.message && !event.message.includes("SyntaxError")) this.#fail(message);
      else checkWorkerScript().then(() => this.#fail(message), failWith);
    };
  }

  /**
   * Start a player, and return its port. See `createTransport`.
   * @param {Boot} boot
   * @param {string} [siteUrl]
   */
  connect(boot, siteUrl = "") {
    const { port1, port2 } = new MessageChannel();
    this.startPlayer(port1, boot, siteUrl);
    return port2;
  }

  /**
   * Start a player on a port, whose other end may be in another frame.
   * @param {MessagePort} clientPort
   * @param {Boot} boot
   * @param {string} siteUrl
   * @returns {() => void} Ends the player.
   */
  startPlayer(clientPort, boot, siteUrl) {
    // Messages are relayed here, because a dead worker cannot notify its ports.
    const { port1: playerPort, port2 } = new MessageChannel(), id = ++this.#lastPlayerId;
    const closePlayer = () => this.#clientPorts.delete(id) && playerPort.postMessage(null);
    if (this.failure) {
      clientPort.postMessage({ failed: this.failure });
      return closePlayer;
    }
    this.#clientPorts.set(id, clientPort);
    playerPort.onmessage = ({ data, ports }) =>
      clientPort.postMessage(data, data instanceof ArrayBuffer ? [data] : [...ports]);
    clientPort.onmessage = ({ data }) => data === null ? closePlayer() : playerPort.postMessage(data);
    this.#worker?.postMessage({ id, boot, site: String(siteUrl), config: getConfig() }, [port2]);
    return closePlayer;
  }

  terminate() {
    this.#fail(translate("simulation_stopped"));
  }

  /** @param {string} message @param {number} [faultyPlayerId] The player at fault, if any. The others may restart. */
  #fail(message, faultyPlayerId) {
    this.failure ??= message;
    clearInterval(this.#watchdog);
    this.#worker?.terminate();
    for (const [id, clientPort] of this.#clientPorts) {
      clientPort.postMessage({
        failed: message,
        isInterruption: faultyPlayerId !== undefined && faultyPlayerId !== id,
      });
    }
    this.#clientPorts.clear();
  }
}

/**
 * Create a transport to the player behind `port`. Requests made before Python has started wait for it.
 * @param {MessagePort} port
 * @param {{progress?: (fraction: number, label: string) => void, failed?: (error: Error) => void}} listener
 * @returns {Transport}
 */
export function createTransport(port, { progress: onProgress, failed: onFailure } = {}) {
  /** @type {{resolve: (reply: ArrayBuffer) => void, reject: (error: Error) => void}[]} */
  const pendingRequests = [];
  /** @type {Error | undefined} */
  let closeError;
  /** The player's direct port, once it has one, and the port that requests currently use. */
  let directPort = port, requestPort = port;
  /** @param {Error} error */
  const closeWith = (error) => {
    closeError = error;
    port.postMessage(null);
    port.close();
    directPort.close();
    for (const { reject } of pendingRequests.splice(0)) reject(error);
    return error;
  };
  port.onmessage = function handleMessage({ data, ports: [newPort] }) {
    if (closeError) return;
    if (newPort) (directPort = newPort).onmessage = handleMessage;
    if (data instanceof ArrayBuffer) pendingRequests.shift()?.resolve(data);
    else if ("failed" in data) {
      const error = closeWith(new (data.isInterruption ? InterruptionError : Error)(data.failed));
      onFailure?.(error);
    } else onProgress?.(data.progress, data.label);
  };
  return {
    request: (request, attachment) =>
      new Promise((resolve, reject) => {
        if (closeError) return reject(closeError);
        // Switching ports with a request in flight could reorder the replies.
        if (!pendingRequests.length) requestPort = directPort;
        pendingRequests.push({ resolve, reject });
        if (attachment) requestPort.postMessage({ request, attachment }, [attachment.buffer]);
        else requestPort.postMessage(request);
      }),
    close: () => void (closeError ?? closeWith(new Error(translate("figure_closed")))),
  };
}
