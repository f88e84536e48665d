// Computes MFCCs for benchmarks/sound.py: with Meyda, or with an FFT library and tuned JavaScript for the other stages.

let job, samples, window, weights, bins, dct, power, levels, output, peers;

/** Build every table and FFT plan, none of which is timed. @param {any} newJob */
export async function setJob(newJob) {
  job = newJob;
  [samples, window, weights, dct] = [job.samples, job.window, job.weights, job.dct].map((a) => Float32Array.from(a));
  bins = Int32Array.from(job.bins);
  power = new Float32Array(job.fftSize / 2 + 1);
  levels = new Float64Array(job.filterCount);
  output = new Float32Array(job.frameCount * job.coefficientCount);
  const { FFT, Meyda } = await import("./sound-libraries.js");
  const pffft = await (await import("./pffft/pffft.js")).default();
  peers = { "PFFFT": createPffftPeer(pffft), "fft.js": createFftJsPeer(FFT), "Meyda": createMeydaPeer(Meyda) };
}

/** Convert `power` to the MFCCs of `frame`. Each filter visits only its own bins. */
function writeMfcc(frame) {
  const { filterCount, coefficientCount } = job, p = power, w = weights, l = levels, d = dct;
  for (let m = 0, i = 0; m < filterCount; m++) {
    let energy = 0;
    for (let k = bins[2 * m], end = bins[2 * m + 1]; k < end; k++) energy += w[i++] * p[k];
    l[m] = 10 * Math.LOG10E * Math.log(Math.max(energy, 1e-10));
  }
  for (let order = 0, i = 0; order < coefficientCount; order++) {
    let total = 0;
    for (let m = 0; m < filterCount; m++) total += d[i++] * l[m];
    output[frame * coefficientCount + order] = total;
  }
}

function createPffftPeer(module) {
  const n = job.fftSize, hop = job.hopLength, setup = module._pffft_new_setup(n, 0);
  const pointers = [0, 1, 2].map(() => module._pffft_aligned_malloc(4 * n));
  const [input, spectrum] = pointers.map((pointer) => module.HEAPF32.subarray(pointer / 4, pointer / 4 + n));
  return (frame) => {
    const x = samples, w = window, p = power, start = frame * hop;
    for (let i = 0; i < n; i++) input[i] = x[start + i] * w[i];
    module._pffft_transform_ordered(setup, pointers[0], pointers[1], pointers[2], 0);
    // The first pair holds the real values at 0 Hz and at Nyquist.
    p[0] = spectrum[0] * spectrum[0];
    p[n >> 1] = spectrum[1] * spectrum[1];
    for (let i = 2; i < n; i += 2) p[i >> 1] = spectrum[i] * spectrum[i] + spectrum[i + 1] * spectrum[i + 1];
    writeMfcc(frame);
  };
}

function createFftJsPeer(FFT) {
  const n = job.fftSize, hop = job.hopLength, fft = new FFT(n);
  const input = new Float64Array(n), spectrum = new Float64Array(2 * n);
  return (frame) => {
    const x = samples, w = window, p = power, start = frame * hop;
    for (let i = 0; i < n; i++) input[i] = x[start + i] * w[i];
    fft.realTransform(spectrum, input);
    for (let i = 0; i <= n; i += 2) p[i >> 1] = spectrum[i] * spectrum[i] + spectrum[i + 1] * spectrum[i + 1];
    writeMfcc(frame);
  };
}

function createMeydaPeer(Meyda) {
  const { fftSize, hopLength, sampleRate, filterCount, coefficientCount } = job;
  Object.assign(Meyda, { bufferSize: fftSize, sampleRate, melBands: filterCount });
  Meyda.numberOfMFCCCoefficients = coefficientCount;
  return (frame) => {
    const start = frame * hopLength;
    output.set(Meyda.extract("mfcc", samples.subarray(start, start + fftSize)), frame * coefficientCount);
  };
}

/** Return the mean time for the whole signal, in milliseconds. @param {{name: string, runs: number}} options */
export function timeMfcc({ name, runs }) {
  const analyseFrame = peers[name], start = performance.now();
  for (let run = 0; run < runs; run++) for (let frame = 0; frame < job.frameCount; frame++) analyseFrame(frame);
  return (performance.now() - start) / runs;
}

export const getOutput = () => Array.from(output);
