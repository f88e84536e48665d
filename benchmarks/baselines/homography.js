// FAST, descriptor matching and RANSAC in OpenCV.js and jsfeat, for benchmarks/homography.py.

import { decodeArray, loadPeers, measureMs } from "./vision_peers.js";

/** {stage: {peer: {run, getResult}}}. Only `run` is timed. */
let stages;

/** Allocate the inputs and outputs of every stage, and return the peers of each. */
export async function setJob(job) {
  const { cv, jsfeat } = await loadPeers();
  const toMat = (array, type) => cv.matFromArray(...array.shape, type, decodeArray(array));
  const readVector = (vector) => Array.from({ length: vector.size() }, (_, index) => vector.get(index));
  const toPoints = (array) => {
    const values = decodeArray(array);
    return Array.from({ length: array.shape[0] }, (_, index) => ({ x: values[2 * index], y: values[2 * index + 1] }));
  };

  const [height, width] = job.image.shape, image = toMat(job.image, cv.CV_8U), keypoints = new cv.KeyPointVector();
  const detector = new cv.FastFeatureDetector(job.contrast), gray = new jsfeat.matrix_t(width, height, jsfeat.U8C1_t);
  const corners = Array.from({ length: width * height / 16 }, () => new jsfeat.keypoint_t(0, 0, 0, 0));
  let cornerCount;
  gray.data.set(decodeArray(job.image));
  jsfeat.fast_corners.set_threshold(job.contrast);

  const queries = toMat(job.queries, cv.CV_8U), candidates = toMat(job.candidates, cv.CV_8U);
  const matcher = new cv.BFMatcher(cv.NORM_HAMMING, false);
  let matches, matrix;

  const source = toMat(job.source, cv.CV_64F), target = toMat(job.target, cv.CV_64F), mask = new cv.Mat();
  const from = toPoints(job.source), to = toPoints(job.target), kernel = new jsfeat.motion_model.homography2d();
  const model = new jsfeat.matrix_t(3, 3, jsfeat.F32C1_t), flags = new jsfeat.matrix_t(from.length, 1, jsfeat.U8C1_t);
  const options = new jsfeat.ransac_params_t(4, job.tolerance, 0.5, job.confidence);

  stages = {
    corners: {
      "OpenCV.js": {
        run: () => detector.detect(image, keypoints),
        getResult: () => readVector(keypoints).flatMap(({ pt }) => [pt.x, pt.y]),
      },
      jsfeat: {
        run: () => cornerCount = jsfeat.fast_corners.detect(gray, corners, 3),
        getResult: () => corners.slice(0, cornerCount).flatMap(({ x, y }) => [x, y]),
      },
    },
    matching: {
      "OpenCV.js": {
        run() {
          matches?.delete();
          matcher.knnMatch(queries, candidates, matches = new cv.DMatchVectorVector(), 2);
        },
        getResult: () => readVector(matches).map((pair) => pair.get(0).distance),
      },
    },
    ransac: {
      "OpenCV.js": {
        run() {
          matrix?.delete();
          matrix = cv.findHomography(source, target, cv.RANSAC, job.tolerance, mask, 2000, job.confidence);
        },
        getResult: () => [...matrix.data64F],
      },
      jsfeat: {
        run() {
          jsfeat.motion_estimator.ransac(options, kernel, from, to, from.length, model, flags, 2000);
          const isInlier = (_, index) => flags.data[index], inliers = from.filter(isInlier);
          kernel.run(inliers, to.filter(isInlier), model, inliers.length);
        },
        getResult: () => [...model.data.subarray(0, 9)],
      },
    },
  };
  return Object.fromEntries(Object.entries(stages).map(([stage, peers]) => [stage, Object.keys(peers)]));
}

export function getResult({ stage, peer }) {
  stages[stage][peer].run();
  return stages[stage][peer].getResult();
}

export function timeStage({ stage, peer, repeats }) {
  return measureMs(stages[stage][peer].run, repeats);
}
