// Reads a picture file's format and size from its header, so that one that is too large is refused before decoding.

/** @typedef {{format: string, width?: number, height?: number}} PictureHeader */

/** The metadata of an AVIF or HEIC file is within this many bytes of its start. */
const HEADER_BYTE_COUNT = 1 << 16;
/** The markers from 0xC0 to 0xCF start a frame, except these three. ITU-T T.81, table B.1. */
const JPEG_TABLE_MARKERS = [0xc4, 0xc8, 0xcc];

/** @param {DataView} view */
function readJpegSize(view) {
  for (let offset = 2; view.getUint8(offset) === 0xff;) {
    const marker = view.getUint8(offset + 1);
    if (marker >> 4 === 0xc && !JPEG_TABLE_MARKERS.includes(marker)) {
      return [view.getUint16(offset + 7), view.getUint16(offset + 5)];
    }
    offset += marker === 0xff ? 1 : 2 + view.getUint16(offset + 2);
  }
  return [];
}

/** RFC 9649, sections 2.5 to 2.7 and 3.4. @param {DataView} view @param {string} text */
function readWebpSize(view, text) {
  if (text[15] === "X") return [24, 27].map((offset) => (view.getUint32(offset, true) & 0xffffff) + 1);
  if (text[15] === "L") return [0, 14].map((shift) => (view.getUint32(21, true) >> shift & 0x3fff) + 1);
  return [26, 28].map((offset) => view.getUint16(offset, true) & 0x3fff);
}

/** Return the largest image spatial extent, since tiles and thumbnails have one too. @param {DataView} view @param {string} text */
function readHeifSize(view, text) {
  const sizes = [...text.matchAll(/\0\0\0.ispe\0\0\0\0/gs)].map(({ index }) =>
    [12, 16].map((offset) => view.getUint32(index + offset))
  );
  return sizes.sort(([a, b], [c, d]) => c * d - a * b)[0] ?? [];
}

/** @type {[format: string, signature: RegExp, readSize?: (view: DataView, text: string) => number[]][]} */
const FORMATS = [
  ["JPEG", /^\xff\xd8\xff/, readJpegSize],
  ["PNG", /^\x89PNG/, (view) => [view.getUint32(16), view.getUint32(20)]],
  ["GIF", /^GIF8/, (view) => [view.getUint16(6, true), view.getUint16(8, true)]],
  ["WebP", /^RIFF.{4}WEBP/s, readWebpSize],
  ["BMP", /^BM.{4}\0{4}/s],
  ["AVIF", /^.{4}ftyp(.{4}){0,6}avi[fs]/s, readHeifSize],
  ["HEIC", /^.{4}ftyp(hei[cmsx]|hev[cx]|m[is]f1)/s, readHeifSize],
  ["TIFF", /^(II\*\0|MM\0\*)/],
  ["SVG", /^(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg\b/],
];

/** @param {Uint8Array} bytes The whole file. @returns {PictureHeader | undefined} Undefined for an unknown format. */
export function readPictureHeader(bytes) {
  const text = Array.from(bytes.subarray(0, HEADER_BYTE_COUNT), (byte) => String.fromCharCode(byte)).join("");
  const [format, , readSize] = FORMATS.find(([, signature]) => signature.test(text)) ?? [];
  if (!format) return;
  try {
    const [width, height] = readSize?.(new DataView(bytes.buffer, bytes.byteOffset, bytes.length), text) ?? [];
    return { format, width, height };
  } catch (error) {
    // The file ends within its header.
    if (error instanceof RangeError) return { format };
    throw error;
  }
}
