// Identifies one <live-fig> in one history entry of its host page, in a way that is the same after a reload.

/**
 * Return what distinguishes an element from the others of its page.
 * @param {HTMLElement} element
 */
export function getElementIdentity(element) {
  const source = element.getAttribute("src"), root = /** @type {ParentNode} */ (element.getRootNode());
  const sameSourceElements = [...root.querySelectorAll("live-fig")].filter((other) =>
    other.getAttribute("src") === source
  );
  return JSON.stringify([location.pathname, source, element.id || sameSourceElements.indexOf(element)]);
}

/**
 * `history.state` belongs to the host page. Without the Navigation API, its entries for one URL share a key.
 * @param {string} identity
 */
export function getStorageKey(identity) {
  return `${globalThis.navigation?.currentEntry?.key ?? location.search} ${identity}`;
}
