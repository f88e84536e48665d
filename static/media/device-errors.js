// Names the reason that a camera or microphone is not available.

import { translate } from "../util/config.js";

/** Only Chromium exposes the Permissions Policy of a document. @returns {{allowsFeature(name: string): boolean} | undefined} */
const getPolicy = () => /** @type {any} */ (document).permissionsPolicy ?? /** @type {any} */ (document).featurePolicy;

/** Throw if a request for `device` cannot succeed in this document. @param {string} device */
export function checkDeviceAccess(device) {
  if (!isSecureContext) throw new Error(translate("device_insecure"));
  if (getPolicy()?.allowsFeature(device) === false) {
    throw new Error(
      parent === window ? translate("device_policy_blocked") : translate("device_frame_blocked", { device }),
    );
  }
  if (!navigator.mediaDevices?.getUserMedia) throw new Error(translate("device_unsupported"));
}

/** Return the message for an error of `getUserMedia`, or else the error's own. @param {Error} error */
export function describeDeviceError({ name, message }) {
  switch (name) {
    case "NotAllowedError":
      // Without the policy, a frame that lacks the permission is indistinguishable from the reader's refusal.
      return parent !== window && !getPolicy() ? translate("device_denied_in_frame") : translate("device_denied");
    case "SecurityError":
      return translate("device_policy_blocked");
    case "NotFoundError":
    case "OverconstrainedError":
      return translate("device_missing");
    case "NotReadableError":
    case "AbortError":
      return translate("device_busy");
    case "NotSupportedError":
      return translate("device_unsupported");
    default:
      return message.replace(/\.$/, "");
  }
}
