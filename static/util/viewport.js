// Finds the part of an element that is on screen. Only an IntersectionObserver can do so from a cross-origin frame.

/**
 * Resolve, after the next rendering update, to the visible part of `element` in its window's client coordinates.
 * The rectangle is empty if no part is visible.
 * @param {Element} element
 * @returns {Promise<DOMRectReadOnly>}
 */
export function measureVisibleRect(element) {
  return new Promise((resolve) => {
    new IntersectionObserver(([entry], observer) => {
      observer.disconnect();
      resolve(entry.intersectionRect);
    }).observe(element);
  });
}
