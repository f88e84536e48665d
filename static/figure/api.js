// The page API, `livefig`.

/** @import { Figure } from "./figure.js" */

/**
 * Calls made before the figure is live wait for it.
 * @param {Figure} figure
 */
export function createPageApi(figure) {
  const { session, ready } = figure;
  return {
    get settings() {
      return structuredClone(session.settings);
    },
    get readouts() {
      return structuredClone(session.readouts);
    },
    frame: () => ({ ...session.frame }),
    /** @param {Record<string, any>} settings */
    async set(settings) {
      if (settings?.constructor?.name !== "Object") throw new TypeError("set takes an object, such as {seed: 2}");
      await ready;
      await session.call("set", settings);
    },
    play: () => ready.then(() => figure.setPlaying(true)),
    pause: () => ready.then(() => figure.setPlaying(false)),
    reset: () => ready.then(() => figure.reset()),
    /** @param {number} [count] */
    async step(count = 1) {
      if (!Number.isSafeInteger(count) || count < 0) throw new RangeError(`step takes a whole number; got ${count}`);
      await ready;
      return session.step(count);
    },
    /** @param {number} step */
    async seek(step) {
      if (!Number.isSafeInteger(step)) throw new RangeError(`seek takes a whole number; got ${step}`);
      await ready;
      await figure.seek(step);
    },
    /** Call one of the simulation's commands. @param {string} name @param {any[]} args */
    async call(name, ...args) {
      await ready;
      return (await session.call("command", [name, ...args])).value;
    },
  };
}
