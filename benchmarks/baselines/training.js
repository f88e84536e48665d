// The training baseline: TensorFlow.js with minimal overhead. It skips the layers API, and its batches are precomputed.

import "./tfjs/tf.es2017.min.js";
import "./tfjs/tf-backend-wasm.es2017.min.js";

const { tf } = globalThis;
tf.enableProdMode();
tf.wasm.setWasmPaths(new URL("./tfjs/", import.meta.url).href);

/** Create a network from [matrix, biases] pairs, to be trained by Adam. Each of `orders` is one epoch's shuffle. */
export async function createNetwork({ backend, layers, activation, rate, batchSize, x, y, orders }) {
  if (!(await tf.setBackend(backend))) throw new Error(`the ${backend} backend did not start`);
  if (backend === "wasm" && !tf.env().get("WASM_HAS_SIMD_SUPPORT")) throw new Error("TensorFlow.js has no SIMD");
  const variables = layers.map((pair) => pair.map((values) => tf.variable(tf.tensor(values))));
  const optimizer = tf.train.adam(rate, 0.9, 0.999, 1e-8);
  const toColumn = (values) => tf.tensor2d(values, [values.length, 1]);
  const epochs = orders.map((order) =>
    Array.from({ length: Math.ceil(order.length / batchSize) }, (_, k) => {
      const points = order.slice(k * batchSize, (k + 1) * batchSize);
      return [x, y].map((values) => toColumn(points.map((point) => values[point])));
    })
  );

  const forward = (input) =>
    variables.reduce((a, [b, bias], depth) => {
      const isHidden = depth < variables.length - 1, isFused = isHidden && activation === "relu";
      const sums = tf.fused.matMul({ a, b, bias, activation: isFused ? "relu" : "linear" });
      return isHidden && !isFused ? tf[activation](sums) : sums;
    }, input);

  return {
    train(count) {
      for (let epoch = 0; epoch < count; epoch++) {
        for (const [inputs, targets] of epochs[epoch % epochs.length]) {
          optimizer.minimize(() => tf.mean(tf.square(tf.sub(forward(inputs), targets))), false, variables.flat());
        }
      }
    },
    predict: () => Array.from(tf.tidy(() => forward(toColumn(x)).dataSync())),
  };
}
