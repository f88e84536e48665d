// Finds shortest paths with PathFinding.js, for benchmarks/maze.py.

/** @type {any} */ let job, gridCache;

/** @param {any} newJob */
export function setJob(newJob) {
  job = newJob;
  gridCache = new Map();
}

/** Clear the state that a search leaves in `grid`, which avoids the `clone` that the manual requires. */
function resetGrid(grid) {
  for (const row of grid.nodes) {
    for (const node of row) {
      if (node.opened) {
        node.opened = node.closed = false;
        node.g = node.h = node.f = 0;
        node.parent = undefined;
      }
    }
  }
  return grid;
}

/**
 * Return the cost of each query and the mean time per query. `resetMode` is how a search gets a clean grid: "clone" or
 * "wipe", which are timed, or "free", which clones before timing starts.
 * @param {{name: string, resetMode: string}} options
 */
export async function findPaths({ name, resetMode }) {
  // Each configuration imports its own copy of the library, so that JIT type feedback from one cannot slow another.
  const PF = (await import(`${job.library}?${name}-${resetMode === "wipe"}-${job.diagonal}`)).default;
  const buildGrid = ([rows]) => new PF.Grid(rows.map((row) => Array.from(row, (cell) => +(cell === "#"))));
  if (!gridCache.has(PF)) gridCache.set(PF, job.queries.map(buildGrid));
  const grids = gridCache.get(PF);
  const finder = new PF[name]({
    diagonalMovement: job.diagonal ? PF.DiagonalMovement.OnlyWhenNoObstacles : PF.DiagonalMovement.Never,
    heuristic: job.diagonal ? PF.Heuristic.octile : PF.Heuristic.manhattan,
  });
  const count = job.repeats * grids.length, paths = [];
  const clonedGrids = resetMode === "free" && Array.from({ length: count }, (_, n) => grids[n % grids.length].clone());
  const startMs = performance.now();
  for (let n = 0; n < count; n++) {
    const query = n % grids.length, [, [row, column], [goalRow, goalColumn]] = job.queries[query];
    const grid = clonedGrids ? clonedGrids[n] : resetMode === "wipe" ? resetGrid(grids[query]) : grids[query].clone();
    paths[query] = finder.findPath(column, row, goalColumn, goalRow, grid);
  }
  const ms = (performance.now() - startMs) / count;
  return { ms, costs: paths.map((path) => path.length ? PF.Util.pathLength(path) : null) };
}
