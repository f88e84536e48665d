// Draws one repeat of a woven texture, thread by thread.

/** @typedef {[colour: string, width: number][]} Threads */

const THREAD_COUNT = 128;
const THREAD_PX = 2;

/**
 * A 2/2 twill: each weft thread goes over two warp threads and under two, one further along than the last.
 * @param {{warp: Threads, weft: Threads | null}} weave
 * @param {import("./colours.js").ColourMapper} mapColour
 */
export function createWeaveCanvas({ warp, weft }, mapColour) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = THREAD_COUNT * THREAD_PX;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.scale(THREAD_PX, THREAD_PX);
  const [warpColours, weftColours] = [warp, weft ?? warp].map((bands) => getThreadColours(bands).map(mapColour));
  warpColours.forEach((colour, column) => {
    context.fillStyle = colour;
    context.fillRect(column, 0, 1, THREAD_COUNT);
  });
  weftColours.forEach((colour, row) => {
    context.fillStyle = colour;
    for (let column = -(row % 4); column < THREAD_COUNT; column += 4) context.fillRect(column, row, 2, 1);
  });
  return canvas;
}

/** The colour of each thread in one repeat. @param {Threads} bands */
function getThreadColours(bands) {
  const total = bands.reduce((sum, [, width]) => sum + width, 0);
  return Array.from({ length: THREAD_COUNT }, (_, index) => {
    let remaining = total * (index + 0.5) / THREAD_COUNT;
    return (bands.find(([, width]) => (remaining -= width) < 0) ?? bands[0])[0];
  });
}
