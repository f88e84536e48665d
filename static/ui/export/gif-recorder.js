// Records a short, small clip as a GIF.

import { GifWriter } from "./gif.js";
import { recordFrames } from "./recorder.js";
import { getScreenshotBounds, takeScreenshot } from "./screenshot.js";
import { translate } from "../../util/config.js";

/** @import { FigureHandle } from "../types.js" */

const FRAME_MS = 40;
const MAX_FRAMES = 150;
/** Fills the column of an article or an e-mail. */
const LONG_SIDE_PX = 720;
/** A clip ends early at this size, which an e-mail can carry. */
const MAX_BYTES = 8e6;

/** @param {FigureHandle} figure @returns {Promise<Blob>} */
export async function recordGif(figure) {
  const { root, status } = figure;
  const bounds = getScreenshotBounds(root), ratio = LONG_SIDE_PX / Math.max(bounds.width, bounds.height);
  const canvas = new OffscreenCanvas(Math.round(bounds.width * ratio), Math.round(bounds.height * ratio));
  const context =
    /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  const gif = new GifWriter(canvas.width, canvas.height, FRAME_MS);

  await recordFrames(figure, FRAME_MS, (frameIndex) => {
    const screenshot = takeScreenshot(figure, ratio);
    // If the window changes shape, the image is cropped rather than stretched.
    const scale = Math.max(canvas.width / screenshot.width, canvas.height / screenshot.height);
    const width = screenshot.width * scale, height = screenshot.height * scale;
    context.drawImage(screenshot, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
    gif.addFrame(context.getImageData(0, 0, canvas.width, canvas.height).data);
    return Math.max((frameIndex + 1) / MAX_FRAMES, gif.byteLength / MAX_BYTES);
  });
  if (!gif.hasMotion) status.showToast(translate("clip_still"));
  if (gif.byteLength >= MAX_BYTES) status.showToast(translate("clip_truncated", { size: MAX_BYTES / 1e6 }));
  return gif.finish();
}
