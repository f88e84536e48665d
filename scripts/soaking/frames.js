// Throttles animation frames, since without a graphics card most of a soak would go on painting.
// Once the figure is live, frames come when session.js awaits one, and otherwise every ten seconds.
{
  const requestNativeFrame = requestAnimationFrame, pending = new Map();
  let count = 0;
  globalThis.requestAnimationFrame = (callback) => pending.set(++count, callback) && count;
  globalThis.cancelAnimationFrame = (id) => pending.delete(id);
  globalThis.nextFrame = async () => {
    const time = await new Promise(requestNativeFrame);
    for (const [id, callback] of [...pending]) {
      try {
        if (pending.delete(id)) callback(time);
      } catch (error) {
        reportError(error);
      }
    }
  };
  setInterval(() => document.documentElement.dataset.state === "live" || globalThis.nextFrame(), 50);
  setInterval(globalThis.nextFrame, 10_000);
}
