// Stores records of a reader's work, and the parts that they refer to, in IndexedDB.

/**
 * The state of one figure in one history entry or embed. sims/toolkit/stored_work.py defines the parts.
 * @typedef {object} WorkRecord
 * @property {string} id
 * @property {string} visitId Shared by all the records that descend from one opening of the figure.
 * @property {string} openingSearch The query that the figure first opened with.
 * @property {string} search The query of its address, which has `paused` and `step`.
 * @property {string} [root] The key of the root part, once the reader has changed something.
 * @property {string[]} keys The keys of all its parts.
 */
/** @typedef {{record: WorkRecord, parts: Map<string, string>}} SavedWork */

const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const MAX_RECORDS = 1000;

/** @type {Promise<IDBDatabase> | undefined} */
let connection;
/** Set once the database is open, so that a write can start synchronously while the page unloads. */
let /** @type {IDBDatabase | undefined} */ database;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function getResult(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("livefig", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("records", { keyPath: "id" });
    request.result.createObjectStore("parts");
  };
  database = await getResult(request);
  database.onversionchange = database.onclose = () => {
    database?.close();
    database = connection = undefined;
  };
  return database;
}

/**
 * Resolve to the result of `operation` once its transaction has committed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(records: IDBObjectStore, parts: IDBObjectStore) => T | Promise<T>} operation
 */
async function runTransaction(mode, operation) {
  const transaction = (database ?? await (connection ??= openDatabase())).transaction(["records", "parts"], mode);
  const completion = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [records, parts] = ["records", "parts"].map((name) => transaction.objectStore(name));
  return (await Promise.all([operation(records, parts), completion]))[0];
}

/** @param {string} id @returns {Promise<SavedWork | undefined>} */
export function readWork(id) {
  return runTransaction("readonly", async (records, parts) => {
    /** @type {WorkRecord | undefined} */
    const record = await getResult(records.get(id));
    if (!record) return;
    const texts = await Promise.all(record.keys.map((key) => getResult(parts.get(key))));
    return { record, parts: new Map(record.keys.flatMap((key, index) => texts[index] ? [[key, texts[index]]] : [])) };
  });
}

/** Write a record and some of its parts. This completes even if the page then unloads. @param {SavedWork} work */
export function writeWork({ record, parts: newParts }) {
  return runTransaction("readwrite", (records, parts) => {
    for (const [key, text] of newParts) parts.put(text, key);
    records.put({ ...record, updatedAt: Date.now() });
    records.transaction.commit();
  });
}

/**
 * Delete the expired records, those of `deletedVisitId`, and every part that no record refers to.
 * @param {string} [deletedVisitId]
 * @returns {Promise<Set<IDBValidKey>>} The keys of the remaining parts.
 */
export function collectGarbage(deletedVisitId) {
  return runTransaction("readwrite", async (records, parts) => {
    const newestFirst = (await getResult(records.getAll())).sort((a, b) => b.updatedAt - a.updatedAt);
    const usedKeys = new Set();
    for (const [index, { id, visitId, updatedAt, keys }] of newestFirst.entries()) {
      if (visitId === deletedVisitId || index >= MAX_RECORDS || Date.now() - updatedAt > MAX_AGE_MS) records.delete(id);
      else for (const key of keys) usedKeys.add(key);
    }
    const storedKeys = await getResult(parts.getAllKeys());
    for (const key of storedKeys) if (!usedKeys.has(key)) parts.delete(key);
    return new Set(storedKeys.filter((key) => usedKeys.has(key)));
  });
}
