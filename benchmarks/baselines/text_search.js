// The text-search baseline: the squared norm of each document's TF-IDF vector, for every size of the index.

let inputs, squaredNorms;

/** Store the posting lists for later runs. */
export function setInputs({ starts, documents, frequencies, logarithms }) {
  const count = logarithms.length - 1;
  squaredNorms = new Float64Array(count * count);
  inputs = [
    Int32Array.from(starts),
    Int32Array.from(documents),
    Float64Array.from(frequencies),
    Float64Array.from(logarithms),
    new Float64Array(count),
    squaredNorms,
  ];
}

function computeSquaredNorms(starts, documents, frequencies, logarithms, squaredIdfs, squaredNorms) {
  const count = squaredIdfs.length;
  squaredNorms.fill(0);
  for (let term = 0; term < starts.length - 1; term++) {
    const first = starts[term], end = starts[term + 1];
    for (let posting = first; posting < end; posting++) {
      const high = posting + 1 < end ? documents[posting + 1] : count, offset = 1 - logarithms[posting - first + 1];
      for (let i = documents[posting]; i < high; i++) {
        const idf = logarithms[i + 1] + offset;
        squaredIdfs[i] = idf * idf;
      }
    }
    for (let posting = first; posting < end; posting++) {
      const document = documents[posting], squaredTf = frequencies[posting] * frequencies[posting];
      const row = document * count | 0;
      for (let i = document; i < count; i++) squaredNorms[row + i | 0] += squaredTf * squaredIdfs[i];
    }
  }
}

/** Return the mean time of `repeats` runs, in milliseconds. */
export function timeRuns(repeats) {
  const startMs = performance.now();
  for (let run = 0; run < repeats; run++) computeSquaredNorms(...inputs);
  return (performance.now() - startMs) / repeats;
}

export const getResult = () => [...squaredNorms];
