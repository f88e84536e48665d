// Synchronises the URL and the stored work with the figure, through experiments, Back and Start over.

import { getHistoryUrl } from "../client/url-sync.js";
import { createElement, queryRequired } from "../util/dom.js";
import { throttle } from "../util/throttle.js";
import { getEntryRecordId } from "../client/work/anchor.js";
import { translate } from "../util/config.js";
import { isSandboxed } from "../util/environment.js";

/** @import { Figure } from "./figure.js" */
/** @import { WorkStore } from "../client/work/store.js" */

/** Safari throws on more than a hundred URL changes in half a minute. */
const UPDATE_INTERVAL_MS = 400;

export class FigureNavigation {
  #figure;
  #store;
  /** How many calls that reopen the figure are pending. The URL is not updated until there are none. */
  #pendingCount = 0;
  #lastSearch = location.search;
  #scheduleUrlUpdate = throttle(UPDATE_INTERVAL_MS, () => this.#updateUrl());

  /** @param {Figure} figure @param {WorkStore} store */
  constructor(figure, store) {
    this.#figure = figure;
    this.#store = store;
    figure.session.on("work", (changes) => store.receiveChanges(changes));
    figure.session.on("failed", () => this.#offerRecovery());
    figure.ready.then(() => this.#addListeners(), () => {});
  }

  /** Delete the reader's work, and return to the opening query. A notice can reverse this until the next edit. */
  async startOver() {
    const store = this.#store, previous = store.current;
    await Promise.all([store.clear(), this.#openStoredWork()]);
    if (!previous.record.root) return;
    const notice = this.#figure.status.offerAction(translate("changes_cleared"), translate("restore_changes"), () => {
      store.replace(previous);
      this.#openStoredWork();
    });
    this.#figure.session.addEventListener("edit", () => notice.remove(), { once: true });
  }

  /** Apply a new `src` of the element, which becomes the opening query. @param {string} search */
  changeSource(search) {
    this.#store.updateRecord({ openingSearch: search });
    this.#replaceSearch(search);
    return this.#reopen(() => this.#figure.followLink(new URLSearchParams(search), "reopen"));
  }

  #addListeners() {
    const figure = this.#figure;
    const update = () => {
      if (!this.#pendingCount) this.#store.updateRecord({ search: getHistoryUrl(figure).search });
      this.#scheduleUrlUpdate();
    };
    let lastStep = 0;
    figure.session.on("settings", update);
    figure.session.on("frame", () => {
      const { steps } = figure.session.readouts;
      if (!figure.clock.playing && steps !== lastStep) update();
      lastStep = steps;
    });
    figure.addEventListener("playing", update);
    update();

    document.querySelector("article")?.addEventListener("click", (event) => {
      const link = /** @type {Element} */ (event.target).closest("a[href^='?']");
      if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.#runExperiment(new URL(link.href));
    });
    addEventListener("popstate", () => {
      // A link to a fragment makes an entry with no state and the same query.
      const isFragmentLink = !getEntryRecordId() && location.search === this.#lastSearch && location.href.includes("#");
      if (isFragmentLink || this.#store.ownsEntry) return this.#store.anchorToEntry();
      this.#reopen(async () => await this.#store.load() && this.#openStoredWork());
    });
  }

  /** Apply a link in the text without starting Python again. @param {URL} url */
  #runExperiment(url) {
    const figure = this.#figure, theme = new URLSearchParams(location.search).get("theme");
    if (theme) url.searchParams.set("theme", theme);
    // To its top, since a figure may be taller than the screen, and the stage comes first.
    figure.root.scrollIntoView();
    this.#reopen(async () => {
      await figure.session.waitForIdle();
      this.#replaceSearch(getHistoryUrl(figure).search);
      this.#store.pushEntry(url);
      this.#lastSearch = location.search;
      await figure.followLink(url.searchParams, "experiment");
    });
  }

  #openStoredWork() {
    const { current: { record: { search } }, playerOptions } = this.#store;
    this.#replaceSearch(search);
    return this.#reopen(() => this.#figure.reopen(new URLSearchParams(search), playerOptions));
  }

  /** A failure has already been shown through "failed". @param {() => Promise<unknown>} operation */
  async #reopen(operation) {
    this.#pendingCount++;
    await operation().catch(() => {});
    this.#pendingCount--;
    if (!this.#pendingCount) this.#store.updateRecord({ search: getHistoryUrl(this.#figure).search });
    this.#scheduleUrlUpdate();
  }

  #updateUrl() {
    if (!this.#pendingCount) this.#replaceSearch(getHistoryUrl(this.#figure).search);
  }

  /** @param {string} search */
  #replaceSearch(search) {
    const url = new URL(location.href);
    url.search = search;
    try {
      // A sandboxed frame may not change its URL, which is not visible anyway.
      if (url.href !== location.href && !isSandboxed()) history.replaceState(history.state, "", url);
    } catch {
      // Nor may a single file that is shown from `srcdoc` or a blob.
    }
    this.#lastSearch = location.search;
  }

  /** "Try again" restores the work, so add a button that discards it, in case it causes the failure. */
  #offerRecovery() {
    const store = this.#store, retryButton = queryRequired(this.#figure.root, ".failure button");
    if (!store.current.record.root) return;
    retryButton.addEventListener("click", () => store.stashForReload(), { capture: true });
    const onclick = async () => {
      await store.clear();
      this.#replaceSearch(store.current.record.search);
      location.reload();
    };
    retryButton.after(createElement("button", { type: "button", textContent: translate("discard_changes"), onclick }));
  }
}
