// Records a clip. It takes the steps itself, so the clip is smooth and at true speed however slow the device.

import { queryRequired } from "../../util/dom.js";

/** @import { FigureHandle } from "../types.js" */

/**
 * Play the figure until `addFrame` has filled the clip or the reader stops it. The figure stays interactive.
 * @param {FigureHandle} figure
 * @param {number} frameMs The simulated time between frames.
 * @param {(frameIndex: number) => number | Promise<number>} addFrame Captures the stage, which has just been painted,
 *   and returns how full the clip is, from 0 to 1.
 */
export async function recordFrames(figure, frameMs, addFrame) {
  const { root, clock, session } = figure;
  const badge = queryRequired(root, ".recording");
  const progress = /** @type {HTMLProgressElement} */ (badge.querySelector("progress"));
  const stopButton = queryRequired(badge, "button");
  const wasPlaying = clock.playing;
  let isStopped = false;
  stopButton.onclick = () => isStopped = true;
  badge.hidden = false;
  progress.value = 0;
  stopButton.focus({ preventScroll: true });
  clock.setSuspended(true);
  try {
    // `play` rewinds a finished run only if it has a timeline.
    if (session.readouts.status !== "running" && !(session.readouts.last_step > 0)) await session.call("reset");
    await figure.setPlaying(true);
    let frameIndex = 0, accumulatedTicks = 0;
    do {
      const frameDelay = new Promise((resolve) => setTimeout(resolve, frameMs));
      await figure.stage?.waitForPaint();
      progress.value = await addFrame(frameIndex++);
      if (clock.playing) accumulatedTicks += session.rate * frameMs / 1000;
      const dueTicks = Math.round(accumulatedTicks);
      accumulatedTicks -= dueTicks;
      await Promise.all([session.tick(dueTicks), frameDelay]);
      if (session.failure) throw session.failure;
    } while (!isStopped && progress.value < 1);
  } finally {
    const menuButton = queryRequired(root, "[data-action=menu]");
    if (stopButton.matches(":focus")) menuButton.focus({ preventScroll: true });
    badge.hidden = true;
    if (!wasPlaying) await figure.setPlaying(false);
    clock.setSuspended(false);
  }
}
