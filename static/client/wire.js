// Reads a player's reply. sims/runtime/wire.py writes it.

const ARRAY_TYPES = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
};
const UTF8 = new TextDecoder();

/**
 * The arrays in the result are views of `buffer`, except that 64-bit integers become a Float64Array, which can be
 * drawn.
 * That rounds beyond 2^53, so its `exact` property holds the integers themselves.
 * @param {ArrayBuffer} buffer
 * @returns {any}
 */
export function decodeReply(buffer) {
  const headerLength = new DataView(buffer).getUint32(0, true);
  /** Faster than a reviver for JSON.parse, which is called for every number and string. @param {any} value */
  function revive(value) {
    if (value.$) {
      /** @type {{$: keyof ARRAY_TYPES, shape: number[], at: number}} */
      const { $, shape, at: offset } = value;
      const view = new ARRAY_TYPES[$](buffer, 4 + headerLength + offset, shape.reduce((size, extent) => size * extent));
      const is64Bit = view instanceof BigInt64Array || view instanceof BigUint64Array;
      const array = is64Bit ? Object.defineProperty(Float64Array.from(view, Number), "exact", { value: view }) : view;
      return shape.length > 1 ? Object.assign(array, { shape }) : array;
    }
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (value[key] && typeof value[key] === "object") value[key] = revive(value[key]);
    }
    return value;
  }
  return revive(JSON.parse(UTF8.decode(new Uint8Array(buffer, 4, headerLength))));
}
