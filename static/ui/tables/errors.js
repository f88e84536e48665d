// Reports failures of reading a file as refusals, which change nothing.

import { RefusalError } from "../../client/session.js";

/**
 * Return a rejection handler that throws a RefusalError.
 * @param {string} message
 * @returns {(cause: unknown) => never}
 */
export const rejectWith = (message) => (cause) => {
  throw new RefusalError(message, { cause });
};
