// Smooth normals for a mesh. three.js's own take several times as long, which is too slow for every frame.

/**
 * Give each vertex the mean normal of the triangles around it, weighted by their areas.
 * @param {import("./three.js").TypedArray} normal
 * @param {ArrayLike<number>} position
 * @param {ArrayLike<number>} index
 * @param {number} vertexCount
 */
export function computeVertexNormals(normal, position, index, vertexCount) {
  normal.fill(0, 0, 3 * vertexCount);
  for (let corner = 0; corner < index.length; corner += 3) {
    const a = 3 * index[corner], b = 3 * index[corner + 1], c = 3 * index[corner + 2];
    const ux = position[b] - position[a],
      uy = position[b + 1] - position[a + 1],
      uz = position[b + 2] - position[a + 2];
    const vx = position[c] - position[a],
      vy = position[c + 1] - position[a + 1],
      vz = position[c + 2] - position[a + 2];
    const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    // A triangle with a NaN corner is not drawn, and must not propagate NaN to its neighbours.
    if (Number.isNaN(x + y + z)) continue;
    normal[a] += x, normal[a + 1] += y, normal[a + 2] += z;
    normal[b] += x, normal[b + 1] += y, normal[b + 2] += z;
    normal[c] += x, normal[c + 1] += y, normal[c + 2] += z;
  }
}
