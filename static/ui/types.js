// What the user interface needs of a figure. figure/figure.js implements it, and imports this layer.

/**
 * @typedef {object} FigureHandle
 * @property {HTMLElement} root
 * @property {any} spec
 * @property {import("../client/session.js").Session} session
 * @property {import("../client/clock.js").Clock} clock
 * @property {import("./status.js").Status} status
 * @property {import("../util/types.js").Stage | undefined} stage
 * @property {import("../stages/plot/bound-plot.js").BoundPlot[]} charts
 * @property {boolean} isPausedExplicitly
 * @property {(playing: boolean) => Promise<void>} setPlaying
 * @property {() => Promise<void>} togglePlaying
 * @property {(step: number) => Promise<void>} seek
 */

export {};
