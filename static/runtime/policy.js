// Names the Content-Security-Policy directive that blocked a request, which the request's own error does not.

import { translate } from "../util/config.js";

/** A browser may dispatch the violation event after the blocked request has failed. */
const EVENT_DELAY_MS = 100;

/** @type {SecurityPolicyViolationEvent[]} */
const violations = [];
addEventListener("securitypolicyviolation", (event) => event.disposition === "enforce" && violations.push(event));

/** @param {string} subject What is blocked. @param {string} directive The directive, with the sources that it needs. */
export function formatPolicyMessage(subject, directive) {
  return translate("policy_blocks", { subject, directive });
}

/**
 * Return a message that names the directive, if the policy of this document or worker has blocked `url`.
 * @param {string | URL} url
 * @param {string} subject What `url` is, for the message.
 */
export async function findPolicyMessage(url, subject) {
  await new Promise((resolve) => setTimeout(resolve, EVENT_DELAY_MS));
  const { href, origin, protocol } = new URL(url, location.href);
  // blockedURI may be shortened to the origin or the scheme.
  const violation = violations.find(({ blockedURI }) => blockedURI && href.startsWith(blockedURI));
  if (!violation) return;
  const source = !protocol.startsWith("http") ? protocol : origin === location.origin ? "'self'" : origin;
  return formatPolicyMessage(subject, `${violation.effectiveDirective.replace("-elem", "")} ${source}`);
}
