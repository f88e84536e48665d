// The types that the modules of media/ share.

/**
 * What `get_media_options` in app/media.py returns. Each kind has only its own fields.
 * @typedef {object} MediaOptions
 * @property {"picture" | "sound" | "playback"} kind
 * @property {"camera" | "microphone" | null} device
 * @property {number} maxSize
 * @property {boolean} mirror
 * @property {[label: string, fileName: string][]} [samples]
 * @property {number} sampleRate
 * @property {number} maxDurationS
 */

/** @typedef {{name: string, label: string, media: MediaOptions}} MediaControl */

/**
 * @typedef {object} MediaContext
 * @property {import("../ui/types.js").FigureHandle & EventTarget} figure
 * @property {import("../util/config.js").Config} config
 * @property {(slot: string) => Promise<any>} getView
 * @property {(name: string) => string} getFileUrl
 * @property {boolean} isHosted Whether the model runs under Panel, and so outside the browser.
 * @property {AbortSignal} signal
 */

/** @typedef {{header: Record<string, number>, bytes: Uint8Array<ArrayBuffer>}} MediaInput See sims/media/inputs.py. */

/**
 * A device that is open until `signal` aborts.
 * @typedef {object} Source
 * @property {() => Promise<MediaInput>} read Resolves with what is new since the last call, once there is any.
 * @property {string} [nextDeviceId] Another camera, if there is one.
 */

/**
 * @callback SourceOpener
 * @param {MediaOptions} options
 * @param {object} parts
 * @param {(constraints: MediaTrackConstraints) => Promise<MediaStream>} parts.requestStream
 * @param {HTMLElement} parts.badge
 * @param {(name: string) => string} parts.getFileUrl
 * @param {AbortSignal} parts.signal
 * @returns {Promise<Source>}
 */

export {};
