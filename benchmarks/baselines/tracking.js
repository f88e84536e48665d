// Point tracking, warping and region growing in OpenCV.js and jsfeat. Every buffer is allocated beforehand.

import { decodeArray, loadPeers, measureMs } from "./vision_peers.js";

const WINDOW_SIZE = 21, HALVINGS = 3, MAX_ITERATIONS = 30, EPSILON = 0.01, TOLERANCE = 40;
/** {job: {peer: {run, getResult}}} */
let jobs;

export async function setInputs(inputs) {
  const { cv, jsfeat } = await loadPeers();
  const [height, width] = inputs.first.shape, count = inputs.points.shape[0];
  const [first, second, points, matrix, rgb] = ["first", "second", "points", "matrix", "rgb"]
    .map((name) => decodeArray(inputs[name]));
  const createMat = (data, type) => cv.matFromArray(height, width, type, data);
  const createMatrix = (data, type, columns = width, rows = height) => {
    const result = new jsfeat.matrix_t(columns, rows, type | jsfeat.C1_t);
    result.data.set(data);
    return result;
  };

  const images = [first, second].map((data) => createMat(data, cv.CV_8UC1));
  const start = cv.matFromArray(count, 1, cv.CV_32FC2, points);
  const [end, status, errors, warped] = [0, 1, 2, 3].map(() => new cv.Mat());
  const windowSize = new cv.Size(WINDOW_SIZE, WINDOW_SIZE), criteria = new cv.TermCriteria(3, MAX_ITERATIONS, EPSILON);
  const affine = cv.matFromArray(2, 3, cv.CV_64F, matrix.slice(0, 6)), size = new cv.Size(width, height);
  const createOpenCvWarp = (source) => ({
    run: () => cv.warpAffine(source, warped, affine, size, cv.INTER_LINEAR | cv.WARP_INVERSE_MAP, cv.BORDER_REPLICATE),
    getResult: () => source.type() === cv.CV_32FC1 ? warped.data32F : warped.data,
  });
  const colours = createMat(rgb, cv.CV_8UC3), mask = new cv.Mat(height + 2, width + 2, cv.CV_8UC1);
  const seed = new cv.Point(width >> 1, height >> 1), range = new cv.Scalar(TOLERANCE, TOLERANCE, TOLERANCE);
  const fillFlags = 4 | cv.FLOODFILL_FIXED_RANGE | cv.FLOODFILL_MASK_ONLY;

  const frames = [first, second].map((data) => createMatrix(data, jsfeat.U8_t));
  const pyramids = frames.map(() => new jsfeat.pyramid_t(HALVINGS + 1));
  for (const pyramid of pyramids) pyramid.allocate(width, height, jsfeat.U8_t | jsfeat.C1_t);
  const from = Float32Array.from(points), to = new Float32Array(2 * count), flags = new Uint8Array(count);
  const output = createMatrix([], jsfeat.U8_t), transform = createMatrix(matrix, jsfeat.F32_t, 3, 3);
  let area = 0;

  jobs = {
    flow: {
      "OpenCV.js": {
        run: () => cv.calcOpticalFlowPyrLK(...images, start, end, status, errors, windowSize, HALVINGS, criteria),
        getResult: () => end.data32F,
      },
      jsfeat: {
        run() {
          pyramids.forEach((pyramid, index) => pyramid.build(frames[index], false));
          jsfeat.optical_flow_lk.track(...pyramids, from, to, count, WINDOW_SIZE, MAX_ITERATIONS, flags, EPSILON, 1e-4);
        },
        getResult: () => to,
      },
    },
    warp: {
      "OpenCV.js": createOpenCvWarp(images[0]),
      "OpenCV.js, float": createOpenCvWarp(createMat(first, cv.CV_32FC1)),
      jsfeat: { run: () => jsfeat.imgproc.warp_affine(frames[0], output, transform, 0), getResult: () => output.data },
    },
    region: {
      "OpenCV.js": {
        run() {
          mask.data.fill(0);
          area = cv.floodFill(colours, mask, seed, range, new cv.Rect(), range, range, fillFlags);
        },
        getResult: () => [area],
      },
    },
  };
}

export const listPeers = (job) => Object.keys(jobs[job]);

export const timeJob = ({ job, peer, repeats }) => measureMs(jobs[job][peer].run, repeats);

export function getResult({ job, peer, stride }) {
  jobs[job][peer].run();
  return Array.from(jobs[job][peer].getResult()).filter((_, index) => index % stride === 0);
}
