// The stages of edge detection in OpenCV.js and jsfeat, for benchmarks/edges.py. Every buffer is allocated beforehand.

import { decodeArray, encodeArray, loadPeers, measureMs } from "./vision_peers.js";

/** {stage: {variant: [run, getResult]}} */
let stages;

export async function setJob({ image, edges, sigma, low, high, angleCount, minVotes }) {
  const { cv, jsfeat } = await loadPeers(), [height, width] = image.shape, size = 2 * Math.ceil(3 * sigma) + 1;
  const pixels = decodeArray(image), kernelSize = new cv.Size(size, size);
  const [bytes, floats, mask] = [[cv.CV_8UC1, pixels], [cv.CV_32FC1, pixels], [cv.CV_8UC1, decodeArray(edges)]]
    .map(([type, values]) => cv.matFromArray(height, width, type, values));
  const first = new cv.Mat(), second = new cv.Mat();
  const createMatrix = (type) => new jsfeat.matrix_t(width, height, type);
  const [featBytes, featFloats, outBytes, outFloats, pairs] =
    [jsfeat.U8C1_t, jsfeat.F32C1_t, jsfeat.U8C1_t, jsfeat.F32C1_t, jsfeat.S32C2_t].map(createMatrix);
  featBytes.data.set(pixels);
  featFloats.data.set(pixels);
  const { imgproc } = jsfeat, count = width * height;
  const getPlanes = (name) => () => Float32Array.from([...first[name], ...second[name]]);
  const runSobel = (source, depth) => () => {
    cv.Sobel(source, first, depth, 1, 0);
    cv.Sobel(source, second, depth, 0, 1);
  };
  stages = {
    blur: {
      "OpenCV.js uint8": [() => cv.GaussianBlur(bytes, first, kernelSize, sigma), () => first.data],
      "OpenCV.js float32": [() => cv.GaussianBlur(floats, first, kernelSize, sigma), () => first.data32F],
      "jsfeat uint8": [() => imgproc.gaussian_blur(featBytes, outBytes, size, sigma), () => outBytes.data.subarray(0, count)],
      "jsfeat float32": [() => imgproc.gaussian_blur(featFloats, outFloats, size, sigma), () => outFloats.data.subarray(0, count)],
    },
    sobel: {
      "OpenCV.js uint8": [runSobel(bytes, cv.CV_16S), getPlanes("data16S")],
      "OpenCV.js float32": [runSobel(floats, cv.CV_32F), getPlanes("data32F")],
      "OpenCV.js spatialGradient": [() => cv.spatialGradient(bytes, first, second), getPlanes("data16S")],
      "jsfeat uint8": [
        () => imgproc.sobel_derivatives(featBytes, pairs),
        () => Float32Array.from({ length: 2 * count }, (_, k) => pairs.data[2 * (k % count) + (k >= count)]),
      ],
    },
    canny: {
      "OpenCV.js": [() => cv.Canny(bytes, first, low, high, 3, true), () => first.data],
      "jsfeat": [() => imgproc.canny(featBytes, outBytes, low, high), () => outBytes.data.subarray(0, count)],
    },
    hough: { "OpenCV.js": [() => cv.HoughLines(mask, first, 1, Math.PI / angleCount, minVotes - 1), () => first.data32F] },
    harris: {
      "OpenCV.js uint8": [() => cv.cornerHarris(bytes, first, 5, 3, 0.04), () => first.data32F.map((value) => value * 255 ** 4)],
      "OpenCV.js float32": [() => cv.cornerHarris(floats, first, 5, 3, 0.04), () => first.data32F],
    },
  };
  return Object.fromEntries(Object.entries(stages).map(([stage, variants]) => [stage, Object.keys(variants)]));
}

export function getResult({ stage, variant }) {
  const [run, getValues] = stages[stage][variant];
  run();
  return encodeArray(getValues());
}

export function timeStage({ stage, variant, repeats }) {
  return measureMs(stages[stage][variant][0], repeats);
}
