// Encodes bytes as printable ASCII that is safe inside a <script>, at 13 bits to a pair of characters.
//
// That adds 23% where Base64 adds 33%, which is 0.8 MB of a single file. The alphabet is "#" to "~" without "<".

const RADIX = 91, PAIR_BITS = 13;
const FIRST_CODE = 35, LESS_THAN_CODE = 60;

/** @param {number} digit */
const encodeDigit = (digit) => digit + FIRST_CODE + Number(digit + FIRST_CODE >= LESS_THAN_CODE);
/** @param {number} code */
const decodeDigit = (code) => code - FIRST_CODE - Number(code > LESS_THAN_CODE);

/** @param {number} byteCount */
export const getEncodedLength = (byteCount) => 2 * Math.ceil(8 * byteCount / PAIR_BITS);

/** Return the character codes. @param {Uint8Array} bytes */
export function encodeBytes(bytes) {
  const codes = new Uint8Array(getEncodedLength(bytes.length));
  let bits = 0, bitCount = 0, byteIndex = 0;
  for (let index = 0; index < codes.length; index += 2) {
    for (; bitCount < PAIR_BITS; bitCount += 8) bits |= (byteIndex < bytes.length ? bytes[byteIndex++] : 0) << bitCount;
    const value = bits & (1 << PAIR_BITS) - 1;
    codes[index] = encodeDigit(value % RADIX);
    codes[index + 1] = encodeDigit(value / RADIX | 0);
    bits >>= PAIR_BITS;
    bitCount -= PAIR_BITS;
  }
  return codes;
}

/** Reverse `encodeBytes`. Throw unless `text` has the length for `byteCount`. @param {string} text @param {number} byteCount */
export function decodeBytes(text, byteCount) {
  const codes = new TextEncoder().encode(text), expectedLength = getEncodedLength(byteCount);
  if (codes.length !== expectedLength) {
    throw new RangeError(`expected ${expectedLength} characters; got ${codes.length}`);
  }
  const bytes = new Uint8Array(byteCount);
  let bits = 0, bitCount = 0, byteIndex = 0;
  for (let index = 0; index < codes.length; index += 2) {
    bits |= decodeDigit(codes[index]) + RADIX * decodeDigit(codes[index + 1]) << bitCount;
    for (bitCount += PAIR_BITS; bitCount >= 8 && byteIndex < byteCount; bitCount -= 8) {
      bytes[byteIndex++] = bits;
      bits >>= 8;
    }
  }
  return bytes;
}
