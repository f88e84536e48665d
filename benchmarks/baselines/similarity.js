// The similarity baseline: bit-parallel edit distance and common subsequence from one spelling to every word.
// One loop compares each word in turn. The other walks a trie, so that a shared prefix is compared once.

let letters, ends, nodeLetters, nodeDepths, wordNodes, nodeResults, editDistances, lcsLengths;
const matchMasks = new Int32Array(128), stack = new Int32Array(4 * 32);

/** Store `words`, and their trie, for later comparisons. */
export function setWords(words) {
  letters = new TextEncoder().encode(words.join(""));
  let end = 0, last = "";
  ends = Int32Array.from(words, (word) => end += word.length);
  const codes = [0], depths = [0], path = [0];
  wordNodes = new Int32Array(words.length);
  for (const index of [...words.keys()].sort((a, b) => words[a] < words[b] ? -1 : +(words[a] > words[b]))) {
    const word = words[index];
    let depth = 0;
    while (depth < word.length && word[depth] === last[depth]) depth++;
    for (; depth < word.length; depth++) {
      path[depth + 1] = codes.push(word.charCodeAt(depth)) - 1;
      depths.push(depth);
    }
    wordNodes[index] = path[word.length];
    last = word;
  }
  nodeLetters = Uint8Array.from(codes), nodeDepths = Uint8Array.from(depths);
  nodeResults = new Uint16Array(codes.length);
  editDistances = new Uint8Array(words.length), lcsLengths = new Uint8Array(words.length);
}

function countBits(bits) {
  bits -= bits >>> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >>> 2 & 0x33333333);
  return Math.imul(bits + (bits >>> 4) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function compareEachWord(length, letters, ends, editDistances, lcsLengths) {
  const mask = (1 << length) - 1;
  for (let word = 0, offset = 0; word < ends.length; word++) {
    const end = ends[word], size = end - offset;
    let positive = -1, negative = 0, lcsBits = -1;
    for (; offset < end; offset++) {
      const match = matchMasks[letters[offset]],
        diagonalZero = ((match & positive) + positive ^ positive) | match | negative;
      const shiftedPositive = (negative | ~(diagonalZero | positive)) << 1 | 1;
      positive = (diagonalZero & positive) << 1 | ~(diagonalZero | shiftedPositive),
        negative = diagonalZero & shiftedPositive;
      lcsBits = lcsBits + (lcsBits & match) | lcsBits & ~match;
    }
    editDistances[word] = size + countBits(positive & mask) - countBits(negative & mask);
    lcsLengths[word] = countBits(~lcsBits & mask);
  }
}

function compareByTrie(length, letters, depths, results, wordNodes, editDistances, lcsLengths) {
  const top = length - 1, mask = (1 << length) - 1;
  stack[0] = -1, stack[1] = 0, stack[2] = mask, stack[3] = results[0] = length;
  for (let node = 1; node < letters.length; node++) {
    const offset = depths[node] << 2,
      positive = stack[offset],
      negative = stack[offset + 1],
      lcsBits = stack[offset + 2];
    const match = matchMasks[letters[node]],
      diagonalZero = ((match & positive) + positive ^ positive) | match | negative;
    const horizontalPositive = negative | ~(diagonalZero | positive),
      horizontalNegative = diagonalZero & positive,
      shiftedPositive = horizontalPositive << 1 | 1,
      sum = lcsBits + (lcsBits & match) | 0;
    stack[offset + 4] = horizontalNegative << 1 | ~(diagonalZero | shiftedPositive),
      stack[offset + 5] = diagonalZero & shiftedPositive,
      stack[offset + 6] = (sum | lcsBits & ~match) & mask;
    results[node] =
      stack[offset + 7] =
        stack[offset + 3] + (horizontalPositive >> top & 1) - (horizontalNegative >> top & 1) + (sum >> length << 8) |
        0;
  }
  for (let word = 0; word < wordNodes.length; word++) {
    const packed = results[wordNodes[word]];
    editDistances[word] = packed, lcsLengths[word] = packed >> 8;
  }
}

/** Compare a spelling with every word, `runs` times. */
export function compare({ text, runs, trie, results }) {
  const startMs = performance.now();
  for (let run = 0; run < runs; run++) {
    matchMasks.fill(0);
    for (let i = 0; i < text.length; i++) matchMasks[text.charCodeAt(i)] |= 1 << i;
    if (trie) compareByTrie(text.length, nodeLetters, nodeDepths, nodeResults, wordNodes, editDistances, lcsLengths);
    else compareEachWord(text.length, letters, ends, editDistances, lcsLengths);
  }
  return results ? [[...editDistances], [...lcsLengths]] : (performance.now() - startMs) / runs;
}
