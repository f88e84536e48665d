// Decodes a picture or sound file with the browser's decoders.

import { readPictureHeader } from "./picture-header.js";
import { downscaleBitmap, fitSize } from "./pixels.js";
import { createResampler } from "./resampler.js";
import { createElement } from "../util/dom.js";
import { translate } from "../util/config.js";

/** @import { MediaInput, MediaOptions } from "./types.js" */

export const MAX_FILE_MB = 50;
/** This admits a phone's 64-megapixel photograph, which takes 257 MB when decoded. */
export const MAX_MEGAPIXELS = 70;
/** A browser decodes the whole of a sound at once: ten minutes of 48 kHz stereo take 230 MB. */
export const MAX_SOUND_MINUTES = 10;
const METADATA_TIMEOUT_MS = 3000;
/** Decoding resamples to the context's rate, but Chromium's filter is too short for a large ratio, and aliases. */
const MIN_DECODING_RATE = 48_000;
const CHUNK_LENGTH = 1 << 16;
/** The formats that only some browsers decode. */
const OPTIONAL_FORMATS = ["TIFF", "SVG"];

/** @param {Blob} file */
async function readBytes(file) {
  if (file.size > MAX_FILE_MB * 1e6) throw new Error(translate("import_too_large", { size: MAX_FILE_MB }));
  const buffer = await file.arrayBuffer().catch(() => Promise.reject(new Error(translate("import_unreadable"))));
  if (!buffer.byteLength) throw new Error(translate("media_file_empty"));
  return buffer;
}

/** @param {{width?: number, height?: number}} size */
function checkPixelCount({ width = 0, height = 0 }) {
  if (width * height <= MAX_MEGAPIXELS * 1e6) return;
  throw new Error(translate("picture_too_many_pixels", { width, height, limit: MAX_MEGAPIXELS }));
}

/** @param {string} [format] */
function describePictureFailure(format) {
  if (!format) return translate("picture_unknown_format");
  if (format === "HEIC") return translate("picture_heic");
  if (OPTIONAL_FORMATS.includes(format)) return translate("picture_unsupported", { format });
  return translate("picture_damaged", { format });
}

/** @param {Blob} file @param {MediaOptions} options @returns {Promise<MediaInput>} */
export async function decodePicture(file, { maxSize }) {
  const header = readPictureHeader(new Uint8Array(await readBytes(file)));
  checkPixelCount(header ?? {});
  // By default this applies the EXIF orientation and converts to sRGB.
  const bitmap = await createImageBitmap(file).catch(() =>
    Promise.reject(new Error(describePictureFailure(header?.format)))
  );
  try {
    checkPixelCount(bitmap);
    const { width, height } = fitSize(bitmap.width, bitmap.height, maxSize);
    return { header: { width, height }, bytes: await downscaleBitmap(bitmap, width, height) };
  } finally {
    bitmap.close();
  }
}

/**
 * Return the duration in seconds without decoding, or NaN if the file does not state it or a policy blocks blob: URLs.
 * @param {Blob} file
 * @returns {Promise<number>}
 */
async function probeDuration(file) {
  const url = URL.createObjectURL(file), audio = createElement("audio", { preload: "metadata", src: url });
  await new Promise((resolve) => {
    audio.onloadedmetadata = audio.onerror = resolve;
    setTimeout(resolve, METADATA_TIMEOUT_MS);
  });
  const { duration } = audio;
  audio.removeAttribute("src");
  audio.load();
  URL.revokeObjectURL(url);
  return Number.isFinite(duration) ? duration : NaN;
}

/** @param {number} durationS */
function checkDuration(durationS) {
  if (durationS > 60 * MAX_SOUND_MINUTES) throw new Error(translate("sound_too_long", { minutes: MAX_SOUND_MINUTES }));
}

/** Return the mean of the channels from index `start`, padded with silence. @param {AudioBuffer} buffer @param {number} start */
function readMonoChunk(buffer, start) {
  const chunk = new Float32Array(CHUNK_LENGTH), channelCount = buffer.numberOfChannels;
  for (let channel = 0; channel < channelCount; channel++) {
    const values = buffer.getChannelData(channel).subarray(start, start + CHUNK_LENGTH);
    for (let index = 0; index < values.length; index++) chunk[index] += values[index] / channelCount;
  }
  return chunk;
}

/** @param {Blob} file @param {MediaOptions} options @returns {Promise<MediaInput & {notice?: string}>} */
export async function decodeSound(file, { sampleRate, maxDurationS }) {
  const bytes = await readBytes(file), decodingRate = Math.max(sampleRate, MIN_DECODING_RATE);
  checkDuration(await probeDuration(file));
  const buffer = await new OfflineAudioContext(1, 1, decodingRate).decodeAudioData(bytes)
    .catch(() => Promise.reject(new Error(translate("sound_undecodable"))));
  checkDuration(buffer.duration);
  const fullCount = Math.ceil(buffer.length * sampleRate / decodingRate);
  const samples = new Float32Array(Math.min(fullCount, Math.ceil(maxDurationS * sampleRate)));
  const resample = createResampler(decodingRate, sampleRate);
  for (let start = 0, sampleCount = 0; sampleCount < samples.length; start += CHUNK_LENGTH) {
    const chunk = resample(readMonoChunk(buffer, start)).subarray(0, samples.length - sampleCount);
    samples.set(chunk, sampleCount);
    sampleCount += chunk.length;
    // The page stays responsive between chunks.
    await new Promise((resolve) => setTimeout(resolve));
  }
  const notice = samples.length < fullCount ? translate("sound_truncated", { seconds: maxDurationS }) : undefined;
  return { header: { sample_rate: sampleRate }, bytes: new Uint8Array(samples.buffer), notice };
}
