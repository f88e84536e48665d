// The transformer baseline: the same GPT in TensorFlow.js, without the layers API. Its batches are precomputed, and
// each is padded only to its own longest sequence.

import "./tfjs/tf.es2017.min.js";
import "./tfjs/tf-backend-wasm.es2017.min.js";

const { tf } = globalThis;
tf.enableProdMode();
tf.wasm.setWasmPaths(new URL("./tfjs/", import.meta.url).href);

/** Convert [tokens, positions, targets] triples to one-hot matrices, whose product has a faster gradient than gather. */
function createBatch(examples, vocabularySize, context) {
  const length = Math.max(...examples.map(([tokens]) => tokens.length));
  const encode = (field, depth) =>
    tf.tensor2d(examples.flatMap((example) =>
      Array.from({ length }, (_, i) => Array.from({ length: depth }, (_, k) => Number(example[field][i] === k)))
    ));
  const targets = encode(2, vocabularySize);
  const mask = Array.from({ length }, (_, i) => Array.from({ length }, (_, j) => j > i ? -1e9 : 0));
  return {
    size: examples.length,
    length,
    tokens: encode(0, vocabularySize),
    positions: encode(1, context),
    targets: tf.div(targets, tf.sum(targets)),
    mask: tf.tensor2d(mask),
  };
}

/** `parameters` has livefig's names and layout. Each of `batches` has a learning rate in `rates`. */
export async function createTrainer({ backend, architecture, parameters, batches, rates }) {
  if (!(await tf.setBackend(backend))) throw new Error(`the ${backend} backend did not start`);
  if (backend === "wasm" && !tf.env().get("WASM_HAS_SIMD_SUPPORT")) throw new Error("TensorFlow.js has no SIMD");
  const [vocabularySize, context, width, layerCount, headCount] = architecture, headSize = width / headCount;
  const weights = Object.fromEntries(
    Object.entries(parameters).map(([name, rows]) => {
      const parts = name.endsWith("norm") ? rows : [rows.slice(0, -1), rows.at(-1)];
      const isEmbedding = name === "tokens" || name === "positions";
      return [name, (isEmbedding ? [rows] : parts).map((values) => tf.variable(tf.tensor(values)))];
    }),
  );
  const variables = Object.values(weights).flat(), optimizer = tf.train.adam(0, 0.9, 0.99, 1e-8);
  const tensors = batches.map((examples) => createBatch(examples, vocabularySize, context));

  const applyLinear = (a, name, activation = "linear") =>
    tf.fused.matMul({ a, b: weights[name][0], bias: weights[name][1], activation });
  const normalise = (x, name) => {
    const centered = tf.sub(x, tf.mean(x, 1, true));
    const scale = tf.rsqrt(tf.add(tf.mean(tf.square(centered), 1, true), 1e-5));
    return tf.add(tf.mul(tf.mul(centered, scale), weights[name][0]), weights[name][1]);
  };
  const computeLoss = ({ size, length, tokens, positions, targets, mask }) => {
    let x = tf.add(tf.matMul(tokens, weights.tokens[0]), tf.matMul(positions, weights.positions[0]));
    for (let layer = 0; layer < layerCount; layer++) {
      const qkv = applyLinear(normalise(x, `${layer}.attention_norm`), `${layer}.qkv`);
      const byHead = tf.transpose(tf.reshape(qkv, [size, length, 3 * headCount, headSize]), [2, 0, 1, 3]);
      const [q, k, v] = tf.split(tf.reshape(byHead, [-1, length, headSize]), 3);
      const attention = tf.softmax(tf.add(tf.matMul(tf.mul(q, headSize ** -0.5), k, false, true), mask));
      const mixed = tf.transpose(tf.reshape(tf.matMul(attention, v), [headCount, -1, headSize]), [1, 0, 2]);
      x = tf.add(x, applyLinear(tf.reshape(mixed, [-1, width]), `${layer}.projection`));
      const hidden = applyLinear(normalise(x, `${layer}.perceptron_norm`), `${layer}.expansion`, "relu");
      x = tf.add(x, applyLinear(hidden, `${layer}.contraction`));
    }
    return tf.neg(tf.sum(tf.mul(targets, tf.logSoftmax(applyLinear(normalise(x, "output_norm"), "output")))));
  };

  let updateCount = 0;
  return {
    /** Take one step of AdamW with clipping, and return the loss before it. */
    trainBatch: () =>
      tf.tidy(() => {
        const index = updateCount++ % tensors.length;
        const { value, grads } = tf.variableGrads(() => computeLoss(tensors[index]), variables);
        const norm = Math.sqrt(tf.addN(Object.values(grads).map((g) => tf.sum(tf.square(g)))).dataSync()[0]);
        if (norm > 1) for (const name in grads) grads[name] = tf.mul(grads[name], 1 / (norm + 1e-6));
        for (const variable of variables) variable.assign(tf.mul(variable, 1 - 0.05 * rates[index]));
        optimizer.learningRate = rates[index];
        optimizer.applyGradients(grads);
        return value.dataSync()[0];
      }),
  };
}
