// Decodes a file's bytes as text.

import { detect } from "npm:chardet@2.2.4";

const SAMPLE_BYTES = 16_000;
/** chardet is sure of UTF-8 only after four multi-byte characters, and otherwise misreads a file with one "é". */
const SAMPLE_COPIES = 4;
const NEWLINE = 10;

/** @param {Uint8Array} bytes */
export const decodeText = (bytes) => new TextDecoder(detect(getSample(bytes)) ?? undefined).decode(bytes);

/**
 * Return copies of the lines around the first byte that is not ASCII, since all of a large file would take seconds.
 * @param {Uint8Array} bytes
 */
function getSample(bytes) {
  const first = bytes.findIndex((byte) => byte > 127);
  const lineEnd = bytes.indexOf(NEWLINE, first + SAMPLE_BYTES) + 1 || bytes.length;
  const lines = bytes.subarray(Math.max(0, first - SAMPLE_BYTES), Math.min(lineEnd, first + 8 * SAMPLE_BYTES));
  return Uint8Array.from({ length: SAMPLE_COPIES * lines.length }, (_, index) => lines[index % lines.length]);
}
