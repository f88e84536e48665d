// Records a clip as a 1080p video, with WebCodecs.

import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from "npm:mediabunny@1.66.10";
import { recordFrames } from "./recorder.js";
import { getBackgroundColour, getScreenshotBounds, takeScreenshot } from "./screenshot.js";
import { translate } from "../../util/config.js";
import { queryRequired } from "../../util/dom.js";

/** @import { VideoCodec } from "npm:mediabunny@1.66.10" */
/** @import { FigureHandle } from "../types.js" */

const WIDTH_PX = 1920, HEIGHT_PX = 1080;
const FRAME_RATE = 30, MAX_DURATION_S = 60;
/** An upper bound, so that a whole video is at most about 90 MB of memory. */
const BITS_PER_S = 12e6;
/** Each container's codecs, the most widely playable first. @type {Record<"mp4" | "webm", VideoCodec[]>} */
const CODECS = { mp4: ["avc", "hevc", "vp9", "av1"], webm: ["vp9", "vp8", "av1"] };

/** @param {FigureHandle} figure @param {keyof CODECS} container @returns {Promise<Blob>} */
export async function recordVideo(figure, container) {
  const quality = new Quality({ bitrate: BITS_PER_S });
  const codec = await getFirstEncodableVideoCodec(CODECS[container], { width: WIDTH_PX, height: HEIGHT_PX, quality });
  if (!codec) throw new Error(translate("video_unsupported"));
  const canvas = new OffscreenCanvas(WIDTH_PX, HEIGHT_PX);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const format = container === "mp4" ? new Mp4OutputFormat({ fastStart: "in-memory" }) : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const source = new CanvasSource(canvas, { codec, quality });
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  await output.start();
  try {
    await recordFrames(figure, 1000 / FRAME_RATE, async (frameIndex) => {
      drawFrame(context, figure);
      await source.add(frameIndex / FRAME_RATE, 1 / FRAME_RATE);
      return (frameIndex + 1) / (FRAME_RATE * MAX_DURATION_S);
    });
  } catch (error) {
    await output.cancel();
    throw error;
  }
  await output.finalize();
  return new Blob([/** @type {ArrayBuffer} */ (output.target.buffer)], { type: format.mimeType });
}

/**
 * Render the figure at the largest size that fits the video, and center it.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {FigureHandle} figure
 */
function drawFrame(context, figure) {
  const { root } = figure, bounds = getScreenshotBounds(root);
  const screenshot = takeScreenshot(figure, Math.min(WIDTH_PX / bounds.width, HEIGHT_PX / bounds.height));
  // A key is on the page's background. Without one, the margins continue the stage's.
  const hasKey = root.querySelector(".key")?.clientHeight;
  context.fillStyle = hasKey
    ? getBackgroundColour(root)
    : getComputedStyle(queryRequired(root, "[data-stage]")).backgroundColor;
  context.fillRect(0, 0, WIDTH_PX, HEIGHT_PX);
  context.drawImage(screenshot, (WIDTH_PX - screenshot.width) >> 1, (HEIGHT_PX - screenshot.height) >> 1);
}
