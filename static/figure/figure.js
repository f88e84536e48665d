// Composes a figure: the session, the clock, the stage, the controls and the readouts.

import { Clock } from "../client/clock.js";
import { bindCommand, bindSetting, filterControls, updateConditionalVisibility } from "../ui/controls.js";
import { queryRequired } from "../util/dom.js";
import { bindFullscreen } from "../ui/fullscreen.js";
import { GestureController } from "../input/gesture.js";
import { listenToHeldKeys, listenToKeyboard } from "../input/keyboard.js";
import { loadMediaControls } from "./media-loader.js";
import { bindExportMenu } from "../ui/export/menu.js";
import { createPlotStage } from "../stages/plot/stage.js";
import { BoundPlot } from "../stages/plot/bound-plot.js";
import { listenToPointer } from "../input/pointer.js";
import { createProseStage } from "../stages/prose/stage.js";
import { bindReadouts } from "../ui/readouts.js";
import { diagnoseImport } from "../runtime/resources.js";
import { handleRefusal } from "../client/session.js";
import { StageSwitcher } from "../stages/switcher.js";
import { observeTheme } from "../util/theme.js";
import { bindTimeline, runToStep } from "../ui/timeline.js";
import { listenToUndoKey } from "../input/undo-key.js";
import { translate } from "../util/config.js";

/** @import { Session } from "../client/session.js" */
/** @import { Status } from "../ui/status.js" */
/** @import { Stage } from "../util/types.js" */

/**
 * What differs between a built site and Panel.
 * @typedef {object} Environment
 * @property {HTMLElement} themeRoot Its `data-theme` overrides the system's theme.
 * @property {(slot: string) => Promise<any>} getView The Bokeh view that fills a slot.
 * @property {(name: string) => string} getFileUrl The URL of one of the stage's files.
 * @property {import("../ui/file-import.js").TablesImporter} importTables Loads the scripts that read files.
 * @property {import("../ui/export/menu.js").VideoImporter} importVideo Loads the video recorder.
 * @property {import("../ui/export/menu.js").DownloaderImporter} [importDownloader] Absent under Panel.
 * @property {boolean} [isHosted] True under Panel, where the model runs outside the browser.
 * @property {() => Promise<void>} startOver Deletes the reader's work, and restores the initial state.
 * @property {object} [playerOptions] Additional options for the player's `open`, such as the stored work.
 */

const TRUE_PATTERN = /^(1|true|yes|on)$/i;
const FALSE_PATTERN = /^(0|false|no|off)$/i;

/** Emits "playing" when the reader or a script plays or pauses it, and "replace" before its simulation is replaced. */
export class Figure extends EventTarget {
  /** @type {Stage | undefined} */ stage;
  /** @type {BoundPlot[]} */ charts = [];
  /** Whether the reader, a script or the URL paused it, as opposed to `prefers-reduced-motion`. */
  isPausedExplicitly = false;
  /** The latest visible region of each of the stage's plots. @type {Map<unknown, object>} */ plotViews = new Map();
  /** The reader's source for each file that they have edited. @type {Record<string, string> | undefined} */ edits;
  /** The editor replaces this, since edited code may be the cause. @param {Error} error */
  onStageError = (error) => this.session.fail(error);
  #lifetime = new AbortController();
  /** @type {PromiseWithResolvers<void>} */ #readiness = Promise.withResolvers();

  /** @param {HTMLElement} root @param {any} spec @param {Session} session @param {Status} status */
  constructor(root, spec, session, status) {
    super();
    this.root = root;
    this.spec = spec;
    this.session = session;
    this.status = status;
    this.clock = new Clock(session, root, this.#lifetime.signal);
    /** Resolves when the first frame is on screen. */
    this.ready = this.#readiness.promise;
    this.ready.catch(() => {});
    session.on("failed", (error) => {
      this.#readiness.reject(error);
      if (!this.#lifetime.signal.aborted) status.showFailure(error);
    });
    session.on("settings", () => updateConditionalVisibility(root, session.settings));
    updateConditionalVisibility(root, session.settings);
  }

  /**
   * Build the stage, bind everything, and go live.
   * @param {URLSearchParams} query
   * @param {Environment} environment
   */
  async start(query, environment) {
    const { root, spec, session, status } = this;
    const { signal } = this.#lifetime;
    for (const name of filterControls(root, query.get("controls") ?? "")) {
      status.showNotice(translate("unknown_control", { name }));
    }
    const openCall = this.open(query, environment.playerOptions);
    openCall.catch(() => {});

    const stage = this.stage = await this.#createStage(spec.stage, environment);
    const slots = [...root.querySelectorAll(".chart [data-slot]")].map((slot) => slot.getAttribute("data-slot") ?? "");
    const charts = this.charts = (await Promise.all(slots.map(environment.getView))).map((getView) =>
      new BoundPlot(getView)
    );
    observeTheme(
      environment.themeRoot,
      spec,
      (mapColour) => [stage, ...charts].forEach((target) => target.setTheme(mapColour)),
      signal,
    );
    this.#applySettings();
    const shortcuts = { ...await this.#bindControls(environment), ...loadMediaControls(this, environment, signal) };

    await openCall;
    this.#applySettings();
    stage.draw(session.frame, session.frame);
    session.on("settings", () => this.#applySettings());
    session.on("frame", (changed) => stage.draw(session.frame, changed));
    session.on("frame", () => this.#updatePlayButton());
    await stage.waitForPaint();

    const stageElement = this.#query("[data-stage]");
    const gestures = new GestureController(
      session,
      stage,
      stageElement,
      (text) => status.showNotice(text, stageElement),
    );
    listenToPointer(root, gestures, (text) => status.showToast(text), signal);
    listenToKeyboard(gestures, { " ": () => this.togglePlaying(), ...bindTimeline(this), ...shortcuts });
    listenToHeldKeys(gestures, spec.keys, signal);
    this.#bindTools(environment, shortcuts);
    bindExportMenu(this, environment, signal);
    status.setLive();
    this.#readiness.resolve();
    this.#autoplay();
    bindReadouts(root, charts, session, signal);
  }

  /** Start a new run from a link's parameters. @param {URLSearchParams} query @param {object} [playerOptions] */
  open(query, playerOptions) {
    const options = { defaults: this.spec.defaults, query: Object.fromEntries(query), ...playerOptions };
    return this.#applyLink(query, this.session.call("open", options));
  }

  /** As `open`, for a figure that is already live. @param {URLSearchParams} query @param {object} [playerOptions] */
  reopen(query, playerOptions) {
    return this.#replaceRun(() => this.open(query, playerOptions));
  }

  /**
   * As `reopen`, but the reader's work is not lost.
   * @param {URLSearchParams} query
   * @param {"experiment" | "reopen"} call The first keeps the work visible, and the second makes it undoable.
   */
  followLink(query, call) {
    return this.#replaceRun(() => this.#applyLink(query, this.session.call(call, Object.fromEntries(query))));
  }

  /** @param {() => Promise<void>} openLink */
  async #replaceRun(openLink) {
    this.dispatchEvent(new Event("replace"));
    this.stage?.resetView();
    this.clock.setPlaying(false);
    await openLink();
    this.#autoplay();
    this.dispatchEvent(new Event("playing"));
  }

  /**
   * Apply `paused` and `step`, once the player has applied the rest of the link.
   * @param {URLSearchParams} query
   * @param {Promise<{value: string[]}>} playerCall Resolves to the player's notices.
   */
  async #applyLink(query, playerCall) {
    const step = query.get("step"), paused = query.get("paused") ?? (step === null ? "0" : "1");
    this.isPausedExplicitly = TRUE_PATTERN.test(paused);
    if (!this.isPausedExplicitly && !FALSE_PATTERN.test(paused)) {
      this.status.showNotice(translate("invalid_paused", { value: paused.slice(0, 40) }));
    }
    for (const notice of (await playerCall).value) this.status.showNotice(notice);
    const notice = step === null ? "" : await runToStep(this.session, step);
    if (notice) this.status.showNotice(notice);
    if (notice && !query.has("paused")) this.isPausedExplicitly = false;
  }

  /** Play or pause, and resolve once no step is in flight. @param {boolean} playing */
  async setPlaying(playing) {
    this.isPausedExplicitly = !playing;
    if (playing && this.#isFinished) this.seek(0).catch(handleRefusal());
    this.#applyPlaying(playing);
    this.dispatchEvent(new Event("playing"));
    await (playing ? this.session.waitForIdle() : this.session.call("settle").catch(handleRefusal()));
  }

  /** Pause a running figure, and otherwise play it. */
  togglePlaying() {
    return this.setPlaying(!this.clock.playing || this.#isFinished);
  }

  /** Go to a step of the timeline. Only the last of several queued seeks is sent. @param {number} step */
  async seek(step) {
    await this.session.call("seek", step, { merge: "seek" });
  }

  async reset() {
    this.stage?.resetView();
    await this.session.call("reset");
  }

  dispose() {
    this.#lifetime.abort();
    this.session.fail(new Error(translate("figure_removed")));
    this.stage?.dispose();
  }

  /** Whether the run has ended, and has a timeline to play again. */
  get #isFinished() {
    return !this.session.rate && this.session.readouts.last_step > 0;
  }

  #applySettings() {
    this.stage?.applySettings({ ...this.session.settings, paused: !this.clock.playing });
  }

  #autoplay() {
    this.#applyPlaying(!this.isPausedExplicitly && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  /** @param {boolean} playing */
  #applyPlaying(playing) {
    this.clock.setPlaying(playing);
    this.root.toggleAttribute("data-paused", !playing);
    this.#applySettings();
    this.#updatePlayButton();
  }

  #updatePlayButton() {
    const button = this.#query("[data-action=play]");
    const label = this.#isFinished
      ? translate("play_again")
      : this.clock.playing
      ? translate("pause")
      : translate("play");
    if (button.title !== label) button.title = button.ariaLabel = label;
    this.root.toggleAttribute("data-finished", this.#isFinished);
  }

  /** @param {any} spec @param {Environment} environment @returns {Promise<Stage>} */
  async #createStage(spec, environment, fail = (/** @type {Error} */ error) => this.onStageError(error)) {
    const { session } = this, { getView, getFileUrl } = environment;
    if (spec.kind === "several") {
      const choices = /** @type {any[]} */ (spec.stages).map((stageSpec, index) => ({
        value: spec.values[index],
        element: this.#query(`[data-slot=${stageSpec.slot}]`),
        create: (/** @type {typeof fail} */ onFailure) => this.#createStage(stageSpec, environment, onFailure),
      }));
      return new StageSwitcher(spec.setting, choices, {
        fail,
        onFallback: (value, error) => {
          this.status.showNotice(translate("stage_fallback", { reason: error.message }));
          session.call("set", { [spec.setting]: value }).catch(handleRefusal());
        },
      });
    }
    if (spec.kind === "prose") return createProseStage(this.#query(`[data-slot=${spec.slot}]`), spec);
    if (spec.kind === "plot") {
      return createPlotStage(
        await Promise.all((spec.cells ?? [spec.slot]).map(getView)),
        (region) => {
          this.plotViews.set(region.plot, region);
          return session.call("look", region, { merge: `look ${region.plot}` }).catch(handleRefusal());
        },
      );
    }
    const { createSceneStage } = await diagnoseImport("stage", import("../stages/scene/stage.js"));
    return createSceneStage(this.#query(`[data-slot=${spec.slot}]`), spec, { getFileUrl, fail, ready: this.ready });
  }

  /** @param {Environment} around @returns {Promise<Record<string, () => void>>} The figure's keyboard shortcuts. */
  async #bindControls({ getView, importTables }) {
    /** @type {Record<string, () => void>} */
    const shortcuts = {};
    for (const control of this.spec.controls) {
      if (control.media) continue;
      const element = this.#query(`[data-control="${control.name}"]`);
      if (control.kind !== "button") bindSetting(element, control, await getView(`control-${control.name}`), this);
      else {shortcuts[control.key.toLowerCase()] = bindCommand(
          element,
          control,
          this.session,
          importTables,
          this.#lifetime.signal,
        );}
    }
    for (const [keys, call] of Object.entries(this.spec.shortcuts ?? {})) {
      shortcuts[keys.toLowerCase()] = () =>
        void this.session.call("command", call).catch(handleRefusal((text) => this.status.showToast(text)));
    }
    return shortcuts;
  }

  /** @param {Environment} around @param {Record<string, () => void>} shortcuts */
  #bindTools({ startOver }, shortcuts) {
    const notifyRefusal = handleRefusal((text) => this.status.showNotice(text));
    const undo = () =>
      this.session.call("command", ["undo"]).catch(
        handleRefusal(() => this.status.showToast(translate("nothing_to_undo"))),
      );
    const undoShortcut = Object.entries(shortcuts).find(([keys]) => keys.split(" ").includes("ctrl+z"));
    listenToUndoKey(this.root, undoShortcut?.[1] ?? undo, this.#lifetime.signal);
    this.root.querySelector("[data-action=undo]")?.addEventListener("click", undo);
    for (const button of this.root.querySelectorAll("[data-action=start-over]")) {
      button.addEventListener("click", () => startOver().catch(notifyRefusal));
    }
    this.#query("[data-action=play]").onclick = () => this.togglePlaying();
    this.#query("[data-action=step]").onclick = () =>
      this.setPlaying(false).then(() => this.session.step(1)).catch(notifyRefusal);
    this.#query("[data-action=reset]").onclick = () => this.reset().catch(notifyRefusal);
    for (const button of /** @type {NodeListOf<HTMLElement>} */ (this.root.querySelectorAll("[data-settings]"))) {
      button.onclick = () => this.session.call("set", JSON.parse(button.dataset.settings ?? "")).catch(notifyRefusal);
    }
    bindFullscreen(this.root, this.#query("[data-action=fullscreen]"), this.#lifetime.signal);
  }

  /** @param {string} selector */
  #query(selector) {
    return queryRequired(this.root, selector);
  }
}
