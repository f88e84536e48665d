/**
 * Return a function that runs `callback` at most once per `intervalMs`, on the leading and the trailing edge.
 * @param {number} intervalMs
 * @param {() => void} callback
 */
export function throttle(intervalMs, callback) {
  let isCoolingDown = false;
  let isPending = false;
  return function throttled() {
    isPending = isCoolingDown;
    if (isCoolingDown) return;
    isCoolingDown = true;
    setTimeout(() => {
      isCoolingDown = false;
      if (isPending) throttled();
    }, intervalMs);
    callback();
  };
}
