// Associates a record's id with a history entry or an embed. Only the id goes in the history entry.

/** Storage throws where it is denied. @template T @param {() => T} operation */
function tryStorage(operation) {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/**
 * A frame loses its history entry when its parent reloads, so an embed also has a key in sessionStorage.
 * @param {string} openingSearch
 */
export function getPlainFrameKey(openingSearch) {
  if (parent === window) return undefined;
  const frameIndex = Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(window);
  return JSON.stringify([location.pathname, openingSearch, frameIndex]);
}

/** @returns {string | undefined} */
export function getEntryRecordId() {
  return history.state?.livefig;
}

/** @param {string | undefined} embedKey */
export function getEmbedRecordId(embedKey) {
  return embedKey && tryStorage(() => sessionStorage.getItem(`livefig ${embedKey}`)) || undefined;
}

/** @param {string} id @param {string | undefined} embedKey */
export function setRecordId(id, embedKey) {
  if (getEntryRecordId() !== id) history.replaceState({ livefig: id }, "");
  if (embedKey) tryStorage(() => sessionStorage.setItem(`livefig ${embedKey}`, id));
}
