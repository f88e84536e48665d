// Plays the sound that a command returns.

import { translate } from "../util/config.js";

/** @import { MediaContext, MediaControl } from "./types.js" */

/** @param {MediaContext} context @param {MediaControl} control @param {any} view The button's Bokeh view. */
export function bindPlayback({ figure: { session, status } }, { name, label }, view) {
  /** It exists from the click until the sound ends. @type {AudioContext | undefined} */
  let activeContext;
  /** @type {HTMLElement | undefined} */
  let notice;

  function stop() {
    activeContext?.close();
    activeContext = undefined;
    view.model.label = label;
  }

  async function play() {
    notice?.remove();
    // Safari starts a context only during a click.
    const context = activeContext = new AudioContext();
    try {
      const { value } = await session.call("command", [name]);
      if (context !== activeContext) return;
      if (!(value?.samples instanceof Float32Array && value.samples.length)) throw new Error(translate("sound_absent"));
      const buffer = new AudioBuffer({ length: value.samples.length, sampleRate: value.sample_rate });
      buffer.copyToChannel(value.samples, 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.onended = () => context === activeContext && stop();
      source.connect(context.destination);
      source.start();
      view.model.label = translate("media_stop");
    } catch (error) {
      if (context !== activeContext) return;
      stop();
      notice = status.showNotice(/** @type {Error} */ (error).message);
    }
  }

  return { toggle: () => activeContext ? stop() : void play(), stop };
}
