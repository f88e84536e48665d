// The messages above the code, each with its own buttons.

import { createElement } from "../../util/dom.js";
import { translate } from "../../util/config.js";

/**
 * Show a banner in place of any that has the same `id`. Its last button dismisses it.
 * @param {HTMLElement} container
 * @param {string} id
 * @param {(string | Node)[]} content
 * @param {[label: string, action: (dismiss: () => void) => void][]} actions
 * @param {() => void} onDismiss Called once it is removed, to move the focus.
 */
export function showBanner(container, id, content, actions, onDismiss) {
  const banner = createElement("div", { className: "banner" }), text = createElement("div", {});
  function dismiss() {
    banner.remove();
    onDismiss();
  }
  const buttons = actions.map(([textContent, action]) =>
    createElement("button", { type: "button", textContent, onclick: () => action(dismiss) })
  );
  text.append(...content);
  banner.dataset.id = id;
  banner.append(
    text,
    ...buttons,
    createElement("button", { type: "button", textContent: translate("dismiss"), onclick: dismiss }),
  );
  removeBanner(container, id);
  container.append(banner);
}

/** @param {HTMLElement} container @param {string} id */
export function removeBanner(container, id) {
  container.querySelector(`[data-id="${CSS.escape(id)}"]`)?.remove();
}
