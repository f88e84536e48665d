// Decimates a mesh for a software renderer. Boundary vertices are kept, so every hole and tear stays exact.

/**
 * Collapse vertices until at most `maxTriangles` remain, or a pass removes too few.
 * @param {Uint32Array} index
 * @param {number} vertexCount
 * @param {number} maxTriangles
 */
export function decimateMesh(index, vertexCount, maxTriangles) {
  while (index.length > 3 * maxTriangles) {
    const coarser = collapseVertices(index, vertexCount);
    if (coarser.length > 0.8 * index.length) break;
    index = coarser;
  }
  return index;
}

/**
 * Collapse into each interior vertex its unassigned interior neighbours. About a quarter of the triangles remain.
 * @param {Uint32Array} index
 * @param {number} vertexCount
 */
function collapseVertices(index, vertexCount) {
  // Each vertex gets a linked list of the corners that it is at. Around an interior vertex, every neighbour comes once
  // before it and once after it, so their hashes cancel.
  const firstCorner = new Int32Array(vertexCount).fill(-1), nextCorner = new Int32Array(index.length);
  const boundaryHash = new Int32Array(vertexCount);
  for (let corner = 0; corner < index.length; corner++) {
    const from = index[corner], to = index[getNextCorner(corner)];
    nextCorner[corner] = firstCorner[from];
    firstCorner[from] = corner;
    boundaryHash[from] += hashVertex(to);
    boundaryHash[to] -= hashVertex(from);
  }

  const representative = new Int32Array(vertexCount).fill(-1);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (representative[vertex] >= 0) continue;
    representative[vertex] = vertex;
    if (boundaryHash[vertex]) continue;
    for (let corner = firstCorner[vertex]; corner >= 0; corner = nextCorner[corner]) {
      const neighbour = index[getNextCorner(corner)];
      if (representative[neighbour] < 0 && !boundaryHash[neighbour]) representative[neighbour] = vertex;
    }
  }

  const result = new Uint32Array(index.length);
  let length = 0;
  for (let corner = 0; corner < index.length; corner += 3) {
    const a = representative[index[corner]],
      b = representative[index[corner + 1]],
      c = representative[index[corner + 2]];
    if (a !== b && b !== c && c !== a) result[length++] = a, result[length++] = b, result[length++] = c;
  }
  return result.subarray(0, length);
}

/** @param {number} corner */
const getNextCorner = (corner) => corner % 3 === 2 ? corner - 2 : corner + 1;

/** @param {number} vertex */
function hashVertex(vertex) {
  const mixed = Math.imul(vertex + 1, 0x9e3779b1);
  return mixed ^ mixed >>> 15;
}
