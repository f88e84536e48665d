// Shows why a figure cannot start, before any of its modules has loaded.

import { runWhenParsed } from "./document.js";
import { findMissingFeature, MINIMUM_BROWSERS, requiresTrustedTypes } from "../../runtime/requirements.js";
import { translate } from "../../util/config.js";

/** @param {string} message @param {() => unknown} [retry] */
export function showFailure(message, retry) {
  runWhenParsed(() => showFailureNow(message, retry));
}

/** @param {string} message @param {() => unknown} [retry] */
export function showFailureNow(message, retry = () => location.reload()) {
  const html = document.documentElement;
  if (html.dataset.state === "error") return;
  if (!document.querySelector(".failure button")) createFailureBox();
  const figure = /** @type {HTMLElement} */ (document.querySelector(".livefig"));
  figure.dataset.state = html.dataset.state = "error";
  figure.querySelectorAll(".failure p")[0].textContent = message;
  /** @type {HTMLElement} */ (figure.querySelector(".failure button")).onclick = retry;
  if (html.hasAttribute("data-hosted")) parent.postMessage({ message: "failed", value: message }, "*");
}

/** Replace the body of a page that was truncated before the end of its own failure box. */
function createFailureBox() {
  document.body.innerHTML = `<div class="livefig"><div class="view"><div class="failure" role="alert">
    <p></p><button type="button"></button></div></div></div>`;
  document.querySelectorAll(".failure button")[0].textContent = translate("try_again");
}

/** Return a message if this browser, or this document's policy, can run no figure. */
export function checkBrowser() {
  const feature = findMissingFeature();
  if (feature) return translate("missing_feature", { feature, ...MINIMUM_BROWSERS });
  if (requiresTrustedTypes()) return translate("trusted_types");
}
