// Creates, queries and updates elements.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
export const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * Return an element that the figure's templates always contain.
 * @param {ParentNode} root
 * @param {string} selector
 */
export const queryRequired = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * Skip an unchanged `text`, which a screen reader would announce again.
 * @param {Element} element
 * @param {any} [text]
 */
export function setText(element, text = "") {
  if (element.textContent !== String(text)) element.textContent = text;
}
