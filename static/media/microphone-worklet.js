// Runs on the audio thread, and posts its mono input to the page in chunks with no gaps.

/** About 21 ms at 48 kHz. */
const CHUNK_LENGTH = 1024;

const { AudioWorkletProcessor, registerProcessor } = /** @type {any} */ (globalThis);

class CaptureProcessor extends AudioWorkletProcessor {
  #chunk = new Float32Array(CHUNK_LENGTH);
  #length = 0;

  /** @param {Float32Array[][]} inputs The one input has no channels until its track delivers audio. */
  process([[samples = new Float32Array()]]) {
    for (let index = 0; index < samples.length; index++) {
      this.#chunk[this.#length++] = samples[index];
      if (this.#length < CHUNK_LENGTH) continue;
      this.port.postMessage(this.#chunk);
      this.#length = 0;
    }
    return true;
  }
}

registerProcessor("capture", CaptureProcessor);
