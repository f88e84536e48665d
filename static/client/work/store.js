// Holds a reader's work for each history entry in memory, and writes it to the database.

import { getSingleFile } from "../../util/environment.js";
import { throttle } from "../../util/throttle.js";
import { getEmbedRecordId, getEntryRecordId, getPlainFrameKey, setRecordId } from "./anchor.js";
import { applyChanges, getChanges } from "./changes.js";
import { collectGarbage, readWork, writeWork } from "./database.js";

/** @import { SavedWork, WorkRecord } from "./database.js" */

const WRITE_INTERVAL_MS = 250;
const COLLECTION_INTERVAL_MS = 10_000;
/** Marks work that crosses a reload in `window.name`. */
const STASH_PREFIX = "livefig-work ";

/** `crypto.randomUUID` needs HTTPS. */
const createId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Emits "change" when `current` changes. */
export class WorkStore extends EventTarget {
  /** @type {SavedWork} */ current = createWork(location.search);
  /** Sent with `open`, and echoed in each change, so that a late reply cannot alter another entry's work. */ token = 1;
  /** Whether the last write failed, as it does where storage is denied or full. */ isVolatile = false;

  /** The work of this document's other history entries, by record id. @type {Map<string, SavedWork>} */
  #otherEntries = new Map();
  /** @type {Set<IDBValidKey>} */ #storedKeys = new Set();
  /** @type {SavedWork | undefined} */ #lastWritten;
  /** @type {string | undefined} */ #elementKey;
  #scheduleWrite = throttle(WRITE_INTERVAL_MS, () => this.#write());
  #scheduleCollection = throttle(COLLECTION_INTERVAL_MS, () => this.#collectGarbage());

  constructor() {
    super();
    addEventListener("pagehide", () => this.#write());
    document.addEventListener("visibilitychange", () => this.#write());
  }

  /** Whether the current history entry is the one that `current` belongs to. */
  get ownsEntry() {
    return getEntryRecordId() === this.current.record.id;
  }

  /** What `Player.open` takes in order to restore `current` and report changes to it. */
  get playerOptions() {
    const { record: { root }, parts } = this.current;
    return { store: this.token, work: root && { root, parts: Object.fromEntries(parts) } };
  }

  /**
   * Make the work of the current history entry, or of this embed, current.
   * @param {{key?: string, work?: SavedWork}} [element] What the <live-fig> around this frame has.
   */
  async load(element) {
    const token = this.#leaveEntry();
    this.#elementKey = element?.key;
    const id = (element ? undefined : getEntryRecordId()) ?? getEmbedRecordId(this.#getEmbedKey(location.search));
    let work = id ? this.#otherEntries.get(id) : undefined;
    if (!work) {
      const saved = element?.work ?? takeStashedWork() ?? await this.#read(id);
      work = saved ? await this.#fork(saved) : createWork(location.search);
    }
    if (token === this.token) this.#enterEntry(work);
    return token === this.token;
  }

  /** Leave a copy of the work in the current history entry, and continue in a new one. @param {URL} url */
  pushEntry(url) {
    this.#write();
    const { record, parts } = this.current, id = createId();
    this.#otherEntries.set(record.id, this.current);
    // A single file that is shown from `srcdoc` or a blob may not change its URL.
    history.pushState({ livefig: id }, "", /^(about|blob|data):$/.test(location.protocol) ? null : url);
    this.#enterEntry({ record: { ...record, id, search: url.search }, parts });
  }

  /** Attach the work to the current history entry, and to the element's key if that has changed. */
  anchorToEntry(elementKey = this.#elementKey) {
    const { id, openingSearch } = this.current.record;
    this.#elementKey = elementKey;
    setRecordId(id, this.#getEmbedKey(openingSearch));
  }

  /** @param {{store: number, root: string, keys: string[], parts: Record<string, string>}} changes From the player. */
  receiveChanges({ store, root, keys, parts }) {
    if (store !== this.token) return;
    const record = { ...this.current.record, root, keys };
    this.#setCurrent(applyChanges(this.current, { record, parts: new Map(Object.entries(parts)) }));
  }

  /** @param {Partial<WorkRecord>} fields */
  updateRecord(fields) {
    const record = { ...this.current.record, ...fields };
    if (JSON.stringify(record) !== JSON.stringify(this.current.record)) this.#setCurrent({ ...this.current, record });
  }

  /** Delete all that this visit has stored, in every history entry, and begin again from the opening query. */
  clear() {
    const { visitId, openingSearch } = this.current.record;
    this.replace(createWork(openingSearch));
    return this.#collectGarbage(visitId);
  }

  /** Make `work` current, and discard what is in memory. @param {SavedWork} work */
  replace(work) {
    this.token++;
    this.#otherEntries.clear();
    this.#storedKeys.clear();
    this.#lastWritten = undefined;
    this.#enterEntry(work);
  }

  /** Let the work survive the reload that is about to happen, even where storage is denied. */
  stashForReload() {
    const { record, parts } = this.current;
    if (this.isVolatile && !this.#elementKey) self.name = STASH_PREFIX + JSON.stringify({ record, parts: [...parts] });
  }

  #leaveEntry() {
    this.#write();
    this.#otherEntries.set(this.current.record.id, this.current);
    return ++this.token;
  }

  /** @param {SavedWork} work */
  #enterEntry(work) {
    this.#setCurrent(work);
    this.anchorToEntry();
  }

  /** @param {SavedWork} work */
  #setCurrent(work) {
    this.current = work;
    this.#scheduleWrite();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} openingSearch */
  #getEmbedKey(openingSearch) {
    return this.#elementKey ?? getPlainFrameKey(openingSearch);
  }

  /** @param {string | undefined} id */
  async #read(id) {
    const saved = id ? await readWork(id).catch(() => undefined) : undefined;
    if (saved) this.#storedKeys = new Set(saved.parts.keys());
    return saved;
  }

  /**
   * Copy a record to a new id, because a duplicated tab may still be writing to the old one.
   * @param {SavedWork} saved
   */
  async #fork(saved) {
    const fork = { ...saved, record: { ...saved.record, id: createId() } };
    await this.#write(fork);
    return this.isVolatile ? saved : fork;
  }

  async #write(work = this.current) {
    const { root, search, openingSearch } = work.record;
    const isStored = this.#lastWritten?.record.id === work.record.id;
    if (work === this.#lastWritten || !(root || isStored || search !== openingSearch)) return;
    const changes = getChanges(work, this.#storedKeys);
    this.#lastWritten = work;
    this.#storedKeys = new Set(work.parts.keys());
    try {
      await writeWork(changes);
      this.isVolatile = false;
      this.#scheduleCollection();
    } catch {
      this.isVolatile = true;
      this.#storedKeys.clear();
    }
  }

  /** @param {string} [deletedVisitId] */
  async #collectGarbage(deletedVisitId) {
    const written = this.#lastWritten, remainingKeys = await collectGarbage(deletedVisitId).catch(() => undefined);
    if (
      !remainingKeys || written !== this.#lastWritten || !written?.record.keys.some((key) => !remainingKeys.has(key))
    ) {
      return;
    }
    // Another tab has deleted parts that this one still uses.
    this.#storedKeys = remainingKeys;
    this.#lastWritten = undefined;
    this.#scheduleWrite();
  }
}

/** A downloaded single file begins with the work that it contains. @param {string} openingSearch @returns {SavedWork} */
function createWork(openingSearch) {
  const { search = openingSearch, work } = getSingleFile()?.resolveOpeningState(openingSearch) ?? {};
  const parts = new Map(Object.entries(work?.parts ?? {})), keys = [...parts.keys()];
  return { record: { id: createId(), visitId: createId(), openingSearch, search, root: work?.root, keys }, parts };
}

/** @returns {SavedWork | undefined} */
function takeStashedWork() {
  const { name } = self;
  if (!name.startsWith(STASH_PREFIX) || performance.getEntriesByType("navigation")[0]?.toJSON().type !== "reload") {
    return;
  }
  self.name = "";
  const { record, parts } = JSON.parse(name.slice(STASH_PREFIX.length));
  return { record, parts: new Map(parts) };
}
