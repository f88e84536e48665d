// Reads a microphone as consecutive chunks of mono samples.

import { createResampler } from "./resampler.js";
import { translate } from "../util/config.js";

/** Samples are never dropped, so the stream ends if the model falls this far behind. */
const MAX_BACKLOG_S = 10;
/** A browser's processing for speech would remove a whistle, and change the spectrum and the level. */
const RAW_AUDIO = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** @param {AudioContext} context @param {string} url */
async function addWorklet(context, url) {
  // A document with an opaque origin, such as a file on disk, cannot load a worklet from a blob: URL.
  if (url.startsWith("blob:null/")) url = `data:text/javascript,${encodeURIComponent(await (await fetch(url)).text())}`;
  await context.audioWorklet.addModule(url);
}

/** @type {import("./types.js").SourceOpener} */
export async function openMicrophone({ sampleRate }, { requestStream, getFileUrl, signal }) {
  // Safari starts a context only during a click.
  const context = new AudioContext();
  signal.addEventListener("abort", () => context.close());
  const stream = await requestStream(RAW_AUDIO);
  await addWorklet(context, getFileUrl("microphone-worklet.js")).catch(() => {
    throw new Error(translate("microphone_script_failed"));
  });
  signal.throwIfAborted();
  const node = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
  // The node's output is silent. A node that reaches no destination may not be run.
  const source = context.createMediaStreamSource(stream);
  source.connect(node).connect(context.destination);
  // This reference also keeps Firefox from collecting the source.
  signal.addEventListener("abort", () => source.disconnect());
  await context.resume();

  const resample = createResampler(context.sampleRate, sampleRate), maxSampleCount = MAX_BACKLOG_S * sampleRate;
  /** @type {Float32Array[]} */
  const chunks = [];
  let sampleCount = 0, newChunk = Promise.withResolvers();
  node.port.onmessage = ({ data }) => {
    if (sampleCount > maxSampleCount) return;
    const chunk = resample(data);
    chunks.push(chunk);
    sampleCount += chunk.length;
    if (sampleCount) newChunk.resolve(undefined);
  };

  async function read() {
    await newChunk.promise;
    newChunk = Promise.withResolvers();
    if (sampleCount > maxSampleCount) throw new Error(translate("microphone_backlog", { seconds: MAX_BACKLOG_S }));
    const samples = new Float32Array(sampleCount);
    chunks.splice(0).reduce((offset, chunk) => (samples.set(chunk, offset), offset + chunk.length), 0);
    sampleCount = 0;
    return { header: { sample_rate: sampleRate }, bytes: new Uint8Array(samples.buffer) };
  }
  return { read };
}
