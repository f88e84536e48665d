// Converts a stream's sample rate by band-limited interpolation (J. O. Smith, "Digital Audio Resampling").
// Firefox cannot connect a microphone to an AudioContext of another rate, so this is not left to the browser.

/** The zero crossings on each side of the filter's centre, and the table entries between two of them. */
const ZERO_CROSSING_COUNT = 32, ENTRIES_PER_CROSSING = 256;
/** The cutoff as a fraction of the lower Nyquist frequency, so that the stop band begins at that frequency. */
const CUTOFF_FRACTION = 0.92;

/** One side of a sinc under a Blackman window, and one more entry to interpolate towards. */
function createFilterTable() {
  return Float32Array.from({ length: ZERO_CROSSING_COUNT * ENTRIES_PER_CROSSING + 2 }, (_, index) => {
    const angle = Math.PI * index / ENTRIES_PER_CROSSING, windowAngle = angle / ZERO_CROSSING_COUNT;
    const taper = 0.42 + 0.5 * Math.cos(windowAngle) + 0.08 * Math.cos(2 * windowAngle);
    return index ? taper * Math.sin(angle) / angle : 1;
  });
}

/**
 * Return a function from each chunk of a stream to the output samples that it completes.
 * @param {number} inputRate
 * @param {number} outputRate
 * @returns {(chunk: Float32Array) => Float32Array}
 */
export function createResampler(inputRate, outputRate) {
  if (inputRate === outputRate) return (chunk) => chunk;
  const table = createFilterTable(), step = inputRate / outputRate;
  const cutoff = CUTOFF_FRACTION * Math.min(1, 1 / step), radius = ZERO_CROSSING_COUNT / cutoff;
  // The stream is preceded by silence. `position` is the index in `history` of the next output sample.
  let history = new Float32Array(Math.ceil(radius)), position = history.length;
  return (chunk) => {
    const input = new Float32Array(history.length + chunk.length), output = [];
    input.set(history);
    input.set(chunk, history.length);
    for (; position + radius < input.length; position += step) {
      let sum = 0;
      for (let index = Math.ceil(position - radius); index <= position + radius; index++) {
        const tablePosition = Math.abs(index - position) * cutoff * ENTRIES_PER_CROSSING, entry = tablePosition | 0;
        sum += input[index] * (table[entry] + (tablePosition - entry) * (table[entry + 1] - table[entry]));
      }
      output.push(cutoff * sum);
    }
    const consumedCount = Math.floor(position - radius);
    history = input.subarray(consumedCount);
    position -= consumedCount;
    return Float32Array.from(output);
  };
}
