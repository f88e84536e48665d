// The PGD baseline: TensorFlow.js with no autodiff. It has fused products, transposed weights and precomputed bounds.

import "./tfjs/tf.es2017.min.js";
import "./tfjs/tf-backend-wasm.es2017.min.js";

const { tf } = globalThis;
tf.enableProdMode();
tf.wasm.setWasmPaths(new URL("./tfjs/", import.meta.url).href);

let runAttack;

/** Prepare the attack on a network of two [matrix, biases] `layers`, and return its adversarial examples. */
export async function setJob({ backend, layers, images, labels, epsilon, stepSize, iterations }) {
  if (!(await tf.setBackend(backend))) throw new Error(`the ${backend} backend did not start`);
  if (backend === "wasm" && !tf.env().get("WASM_HAS_SIMD_SUPPORT")) throw new Error("TensorFlow.js has no SIMD");
  const [[w1, b1], [w2, b2]] = layers.map((pair) => pair.map((values) => tf.tensor(values)));
  // On the wasm backend, tf.sign returns 0 for small values. Scaling the gradient prevents that, at no cost.
  const w1Transposed = tf.mul(tf.transpose(w1), 2 ** 60), w2Transposed = tf.transpose(w2);
  const original = tf.tensor(images), oneHot = tf.cast(tf.oneHot(labels, 10), "float32");
  const low = tf.maximum(tf.sub(original, epsilon), 0), high = tf.minimum(tf.add(original, epsilon), 1);
  const step = tf.scalar(stepSize);

  const takeStep = (x) => {
    const hidden = tf.fused.matMul({ a: x, b: w1, bias: b1, activation: "relu" });
    const outputDeltas = tf.sub(tf.softmax(tf.fused.matMul({ a: hidden, b: w2, bias: b2 })), oneHot);
    const hiddenDeltas = tf.mul(tf.fused.matMul({ a: outputDeltas, b: w2Transposed }), tf.step(hidden));
    const gradient = tf.fused.matMul({ a: hiddenDeltas, b: w1Transposed });
    return tf.minimum(tf.maximum(tf.add(x, tf.mul(tf.sign(gradient), step)), low), high);
  };
  runAttack = () => {
    let x = tf.clone(original);
    for (let iteration = 0; iteration < iterations; iteration++) {
      const previous = x;
      x = tf.tidy(() => takeStep(previous));
      previous.dispose();
    }
    const result = x.dataSync();
    x.dispose();
    return result;
  };
  return Array.from(runAttack());
}

/** Return the milliseconds of one attack. */
export function timeJob(repeats) {
  const startMs = performance.now();
  for (let index = 0; index < repeats; index++) runAttack();
  return (performance.now() - startMs) / repeats;
}
