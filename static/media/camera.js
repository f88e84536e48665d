// Reads a camera's frames as RGB bytes.

import { createContext, fitSize, packRgb } from "./pixels.js";
import { createElement } from "../util/dom.js";

const FRAME_RATE = 30;
/** The shape of the requested frame. A camera gives its nearest mode. */
const ASPECT_RATIO = 4 / 3;

/** @type {import("./types.js").SourceOpener} */
export async function openCamera({ maxSize, mirror }, { requestStream, badge, signal }) {
  const stream = await requestStream({
    width: { ideal: maxSize },
    height: { ideal: Math.round(maxSize / ASPECT_RATIO) },
    frameRate: { ideal: FRAME_RATE },
  });
  // Safari decodes no frames for an element that is outside the document.
  const video = createElement("video", { muted: true, playsInline: true, srcObject: stream, ariaHidden: "true" });
  badge.append(video);
  signal.addEventListener("abort", () => video.srcObject = null);
  await video.play();
  const { facingMode, deviceId } = stream.getVideoTracks()[0].getSettings();
  const isMirrored = mirror && facingMode !== "environment", context = createContext(1, 1), { canvas } = context;

  let newFrame = Promise.withResolvers();
  function watchFrames() {
    if (signal.aborted) return;
    if (video.videoWidth) newFrame.resolve(undefined);
    // Firefox has requestVideoFrameCallback from version 132.
    if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(watchFrames);
    else setTimeout(watchFrames, 1000 / FRAME_RATE);
  }
  watchFrames();

  async function read() {
    await newFrame.promise;
    newFrame = Promise.withResolvers();
    // The size changes when a phone is rotated.
    const { width, height } = fitSize(video.videoWidth, video.videoHeight, maxSize);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    Object.assign(context, { globalCompositeOperation: "copy", imageSmoothingQuality: "medium" });
    context.drawImage(video, 0, 0, width, height);
    return { header: { width, height }, bytes: packRgb(context.getImageData(0, 0, width, height), isMirrored) };
  }
  return { read, nextDeviceId: await findNextCamera(deviceId) };
}

/** Return the id of the camera after `deviceId`, if there is more than one. @param {string} [deviceId] */
async function findNextCamera(deviceId) {
  const devices = await navigator.mediaDevices.enumerateDevices().catch(() => []);
  const ids = devices.filter(({ kind }) => kind === "videoinput").map((device) => device.deviceId);
  return ids.length > 1 ? ids[(ids.indexOf(deviceId ?? "") + 1) % ids.length] : undefined;
}
