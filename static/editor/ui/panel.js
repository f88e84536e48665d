// The editor's panel, app/templates/editor.html: binds its buttons, the code and the report to a Runner.

import { applySolution } from "../solutions.js";
import { CodeView } from "./code-view.js";
import { createElement, queryRequired } from "../../util/dom.js";
import { createFilePicker, getShortName } from "./file-picker.js";
import { createProjectZip } from "../project.js";
import { downloadBlob } from "../../ui/download.js";
import { mapLine } from "../line-mapping.js";
import { readOpeningState } from "../../util/environment.js";
import { removeBanner, showBanner } from "./banners.js";
import { Report } from "./report.js";
import { showSplitView } from "./split-view.js";
import { translate } from "../../util/config.js";

/** @import { DraftStore, OutdatedDraft } from "../drafts.js" */
/** @import { EditorData, PythonException, SourceLocation, Sources } from "../types.js" */
/** @import { Figure } from "../../figure/figure.js" */
/** @import { Project } from "../project.js" */
/** @import { Runner } from "../runner.js" */
/** @import { SandboxPool } from "../sandbox/pool.js" */

/**
 * @typedef {object} PanelParts
 * @property {Figure} figure
 * @property {Runner} runner
 * @property {SandboxPool} pool
 * @property {DraftStore} drafts
 * @property {EditorData} data
 * @property {() => Promise<Project>} readProject
 */

/** @param {string} css */
function createStyleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** @param {Sources} a @param {Sources} b */
const hasSameSources = (a, b) => Object.keys({ ...a, ...b }).every((path) => a[path] === b[path]);

/** Emits "toggle" when it opens or closes. */
export class EditorPanel extends EventTarget {
  #host = createElement("div", { className: "code-editor", hidden: true });
  #root = this.#host.attachShadow({ mode: "open" });
  /** Aborted when the panel closes. @type {AbortController | undefined} */ #openLifetime;
  /** The element that gets the focus back. @type {HTMLElement | undefined} */ #opener;
  /** @type {Sources} */ #failedSources = {};
  /** @type {Sources} */ #originals;
  #parts;
  #code;
  #report;
  #updatePicker;

  /** @param {PanelParts} parts */
  constructor(parts) {
    super();
    const { figure, runner, pool, drafts, data } = this.#parts = parts;
    this.#originals = Object.fromEntries(data.files.map(({ path, source }) => [path, source]));
    document.adoptedStyleSheets.push(createStyleSheet(data.styles.page));
    this.#root.adoptedStyleSheets = [createStyleSheet(data.styles.panel)];
    this.#root.innerHTML = data.html;
    figure.root.after(this.#host);

    const { sources, outdatedDrafts } = drafts.load();
    const restoredSources = { ...this.#readCarriedEdits(), ...sources };
    const phrases = [...this.#root.querySelectorAll("data")].map(({ value, textContent }) => [value, textContent]);
    this.#code = new CodeView(
      this.#query(".code"),
      { ...this.#originals, ...restoredSources },
      Object.fromEntries(phrases),
      (path) => this.#saveDraft(path),
    );
    this.#report = new Report(this.#query(".report"), (...parts) => this.#createLocationLink(...parts));
    this.#updatePicker = createFilePicker(this.#root, data.files, (path) => this.#showFile(path));
    this.#showFile(Object.keys(restoredSources)[0] ?? data.files[0].path);
    for (const draft of outdatedDrafts) this.#showOutdatedDraft(draft);

    this.#bindButtons();
    runner.on("change", () => {
      // Starting the next sandbox any earlier would slow this run.
      if (this.isOpen && pool.status === "empty" && !runner.isStarting) pool.fill();
      this.#update();
    });
    runner.on("output", ({ text, droppedCount }) => this.#report.appendOutput(text, droppedCount));
    runner.on("failure", ({ error, sources }) => this.#showFailure(error, sources));
    pool.addEventListener("change", () => {
      if (pool.failure) this.#report.showError(pool.failure);
      this.#update();
    });
  }

  get isOpen() {
    return Boolean(this.#openLifetime);
  }

  /**
   * Show the panel.
   * @param {HTMLElement} [button] Its `data-edit` is a file's path, `data-line` a line of the site's version, and
   *   `data-solution` the replacements to insert.
   */
  open(button) {
    if (!this.#openLifetime) {
      const { signal } = this.#openLifetime = new AbortController();
      this.#opener = button ?? this.#opener;
      this.#host.hidden = false;
      showSplitView(signal);
      document.addEventListener("keydown", (event) => this.#handleRunKey(event), { signal, capture: true });
      this.dispatchEvent(new Event("toggle"));
    }
    const { edit: path = "", line, solution } = button?.dataset ?? {};
    if (Object.hasOwn(this.#originals, path)) {
      this.#showFile(path);
      if (line) this.#code.moveToLine(path, mapLine(this.#originals[path], this.#code.getText(path), Number(line)));
    }
    if (button) this.#showExercise(button);
    if (solution) this.#insertSolution(solution);
    this.#parts.pool.fill();
    // On a touch screen, the keyboard would cover the code before the reader has seen it.
    if (matchMedia("(pointer: coarse)").matches) this.#query(".panel").focus();
    else this.#code.focus();
  }

  close() {
    this.#openLifetime?.abort();
    this.#openLifetime = undefined;
    this.#host.hidden = true;
    this.#parts.pool.clear();
    this.dispatchEvent(new Event("toggle"));
    this.#opener?.focus({ preventScroll: true });
  }

  /** The files that differ from the site's. @returns {Sources} */
  get #editedSources() {
    const entries = Object.keys(this.#originals).map((path) => [path, this.#code.getText(path)]);
    return Object.fromEntries(entries.filter(([path, text]) => text !== this.#originals[path]));
  }

  /** Return the edits that a single file was downloaded with. @returns {Sources} */
  #readCarriedEdits() {
    const entries = Object.entries(readOpeningState()?.edits ?? {});
    return Object.fromEntries(
      entries.filter(([path, text]) => Object.hasOwn(this.#originals, path) && typeof text === "string"),
    );
  }

  #bindButtons() {
    /** @type {Record<string, () => unknown>} */
    const actions = {
      run: () => this.#run(this.#editedSources),
      stop: () => this.#parts.runner.stop(),
      revert: () => this.#revert([this.#code.path]),
      "revert-all": () => this.#revert(Object.keys(this.#originals)),
      download: () => this.#downloadProject(),
      close: () => this.close(),
    };
    for (const [action, runAction] of Object.entries(actions)) {
      const button = this.#query(`[data-action=${action}]`);
      // A `disabled` button would lose the focus.
      button.onclick = () => button.ariaDisabled === "true" || runAction();
    }
    this.#query(".panel").toggleAttribute("data-apple", /Mac|iP/.test(navigator.platform));
    this.#query(".panel").addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && !/** @type {Element} */ (target).closest(".code, select")) this.close();
    });
  }

  /** @param {KeyboardEvent} event */
  #handleRunKey(event) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) this.#run(this.#editedSources);
  }

  /** @param {Sources} sources */
  #run(sources) {
    const { runner, figure } = this.#parts;
    this.#code.clearErrors();
    this.#report.clearError();
    this.#report.clearOutput();
    figure.root.scrollTop = 0;
    runner.run(sources);
  }

  /** Restore files, in the editor and in the running code. No other draft runs. @param {string[]} paths */
  #revert(paths) {
    const { runner } = this.#parts, running = Object.entries(runner.activeVersion?.sources ?? {});
    for (const path of paths) this.#code.setText(path, this.#originals[path]);
    const remaining = running.filter(([path]) => !paths.includes(path));
    if (this.#query("[data-action=revert-all]").hidden && !this.#root.activeElement) this.#query(".panel").focus();
    if (remaining.length < running.length || runner.isStarting) return this.#run(Object.fromEntries(remaining));
    this.#code.clearErrors();
    this.#report.clearError();
  }

  async #downloadProject() {
    const { figure, runner, data, readProject } = this.#parts;
    try {
      const project = await readProject(),
        defaults = runner.activeVersion?.description?.defaults ?? figure.spec.defaults;
      downloadBlob(
        figure.root,
        createProjectZip(project, data.files, this.#editedSources, defaults),
        `${project.name}.zip`,
      );
    } catch (error) {
      this.#report.showError(new Error(translate("save_failed", { reason: /** @type {Error} */ (error).message })));
    }
  }

  /** @param {string} path */
  #saveDraft(path) {
    const { drafts } = this.#parts, wasVolatile = drafts.isVolatile;
    drafts.save(path, this.#code.getText(path));
    if (drafts.isVolatile && !wasVolatile) this.#showBanner("storage", [translate("editor_not_stored")]);
    this.#update();
  }

  /** @param {string} path */
  #showFile(path) {
    this.#code.showFile(path);
    this.#update();
  }

  #update() {
    const { runner, pool, figure } = this.#parts, version = runner.activeVersion;
    const sources = this.#editedSources, editedPaths = Object.keys(sources);
    figure.edits = editedPaths.length ? sources : undefined;
    this.#updatePicker(this.#code.path, editedPaths);
    this.#query("[data-action=stop]").ariaDisabled = String(!version && !runner.isStarting);
    this.#query("[data-action=revert]").ariaDisabled = String(
      !editedPaths.includes(this.#code.path) && !version?.sources[this.#code.path],
    );
    this.#query("[data-action=revert-all]").hidden = editedPaths.length < 2;
    this.#query(".panel").toggleAttribute("data-blocked", runner.isBlocked);
    this.#query(".panel").dataset.sandbox = pool.status;
    this.#report.showNotices(version?.description?.notices ?? [], version?.plainKernels ?? [], version?.sources ?? {});

    if (runner.isBlocked) return this.#report.showStatus(translate("editor_status_blocked"), "busy");
    if (runner.isStarting) {
      const text = pool.status === "starting" ? translate("starting_python") : translate("editor_status_starting");
      return this.#report.showStatus(text, "busy");
    }
    const isCurrent = hasSameSources(sources, version?.sources ?? {});
    const text = version
      ? (isCurrent ? translate("editor_status_edited") : translate("editor_status_earlier"))
      : (isCurrent || hasSameSources(sources, this.#failedSources)
        ? translate("editor_status_original")
        : translate("editor_status_not_run"));
    this.#report.showStatus(text, version ? "edited" : "idle");
  }

  /** @param {Error & {exception?: PythonException}} error @param {Sources} sources The code that failed. */
  #showFailure(error, sources) {
    const { exception } = error;
    this.#failedSources = sources;
    this.#report.showError(error, sources);
    const position = exception && this.#resolveLocation(exception, sources);
    if (position) {
      const { path, line } = position, isSameText = this.#code.getText(path) === sources[path];
      const endColumn = exception.end_line === exception.line ? exception.end_column : undefined;
      const columns = isSameText ? [exception.column, endColumn].map((column) => Number(column) || undefined) : [];
      this.#code.markError(path, line, ...columns);
      // A late exception must not move the view while the reader is typing other code.
      if (hasSameSources(sources, this.#editedSources)) this.#code.scrollToLine(path, line, "nearest");
    }
    this.#update();
  }

  /**
   * Return the present position of a line that the sandbox reported, if it is in a listed file.
   * @param {SourceLocation} location
   * @param {Sources} sources The code that the sandbox ran.
   */
  #resolveLocation({ file, line }, sources) {
    if (!file || !Object.hasOwn(this.#originals, file) || !Number.isInteger(line)) return;
    const source = sources[file] ?? this.#originals[file];
    return { path: file, line: mapLine(source, this.#code.getText(file), Number(line)) };
  }

  /** @param {SourceLocation} location @param {Sources} sources */
  #createLocationLink(location, sources) {
    const position = this.#resolveLocation(location, sources);
    if (!position) return;
    const { path, line } = position, textAtCreation = this.#code.getText(path);
    const textContent = `${getShortName(path, Object.keys(this.#originals))}:${line}`;
    const onclick = () => {
      this.#showFile(path);
      this.#code.moveToLine(path, mapLine(textAtCreation, this.#code.getText(path), line));
      this.#code.focus();
    };
    return createElement("button", { type: "button", className: "location", textContent, onclick });
  }

  /** @param {OutdatedDraft} draft */
  #showOutdatedDraft({ key, path, text }) {
    const { drafts, figure } = this.#parts;
    /** @type {Parameters<typeof showBanner>[3]} */
    const actions = [
      [translate("editor_draft_download"), () => downloadBlob(figure.root, new Blob([text]), getShortName(path, []))],
      [translate("editor_draft_delete"), (dismiss) => {
        drafts.remove(key);
        dismiss();
      }],
    ];
    if (Object.hasOwn(this.#originals, path)) {
      actions.unshift([translate("editor_draft_use"), (dismiss) => {
        this.#showFile(path);
        this.#code.setText(path, text);
        if (!drafts.isVolatile) drafts.remove(key);
        dismiss();
      }]);
    }
    this.#showBanner(key, [translate("editor_draft_outdated", { path })], actions);
  }

  /** Repeat an exercise's text, since the panel covers the article. @param {HTMLElement} button */
  #showExercise(button) {
    const exercise = button.closest(".exercise");
    removeBanner(this.#query(".banners"), "exercise");
    if (!exercise) return;
    const content = [...exercise.querySelectorAll("[data-task]")].map((element) => element.cloneNode(true));
    const { solution } = /** @type {HTMLElement | null} */ (exercise.querySelector("[data-solution]"))?.dataset ?? {};
    this.#showBanner(
      "exercise",
      content,
      solution ? [[translate("editor_insert_solution"), () => this.#insertSolution(solution)]] : [],
    );
    const query = /** @type {HTMLElement | null} */ (button.closest("[data-settings-query]"))?.dataset.settingsQuery;
    if (query) this.#parts.figure.followLink(new URLSearchParams(query), "experiment").catch(() => {});
  }

  /** @param {string} solutionJson */
  #insertSolution(solutionJson) {
    const previousTexts = { ...this.#originals, ...this.#editedSources };
    const { texts, resetPaths } = applySolution(JSON.parse(solutionJson), previousTexts, this.#originals);
    for (const [path, text] of Object.entries(texts)) this.#code.setText(path, text);
    const [path] = Object.keys(texts), previousLines = previousTexts[path].split("\n");
    const changedIndex = texts[path].split("\n").findIndex((line, index) => line !== previousLines[index]);
    this.#showFile(path);
    if (changedIndex >= 0) this.#code.moveToLine(path, changedIndex + 1);
    if (resetPaths.length) {
      this.#showBanner("solution", [translate("editor_solution_replaced", { path: resetPaths.join(", ") })]);
    }
  }

  /** @param {string} id @param {(string | Node)[]} content @param {Parameters<typeof showBanner>[3]} [actions] */
  #showBanner(id, content, actions = []) {
    showBanner(this.#query(".banners"), id, content, actions, () => this.#query(".panel").focus());
  }

  /** @param {string} selector */
  #query(selector) {
    return queryRequired(this.#root, selector);
  }
}
