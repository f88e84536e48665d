// Runs one lap of a plan on a figure's page, and adds its steps and resets to `totals`.
(async ([actions, totals]) => {
  const { livefig, nextFrame } = globalThis, stage = document.querySelector("[data-stage]");
  const flush = () => livefig.set({});
  const dispatchKey = (type, options) => stage.dispatchEvent(new KeyboardEvent(type, { key: "", ...options }));
  /** A model may refuse what it is given. Any other error ends the soak. */
  const ignoreRefusal = (promise) =>
    promise.catch((error) => {
      if (error.constructor === Error || document.documentElement.dataset.state !== "live") throw error;
    });

  const actionHandlers = {
    step: () => livefig.step(1),
    async step_until(total) {
      const isHalted = () => livefig.readouts.status !== "running";
      while (totals.steps < total) {
        if (isHalted()) await livefig.reset();
        if (isHalted() && livefig.readouts.last_step) await livefig.seek(0);
        const before = livefig.readouts.steps;
        await livefig.step(total - totals.steps);
        const stepCount = livefig.readouts.steps - before;
        if (stepCount <= 0) return;
        totals.steps += stepCount;
      }
    },
    async catch_up([total, choices]) {
      for (const settings of choices) {
        if (totals.steps >= total) return;
        await actionHandlers.set_settings(settings);
        await actionHandlers.step_until(total);
      }
    },
    set_settings: (settings) => ignoreRefusal(livefig.set(settings)),
    async reset() {
      await nextFrame();
      await livefig.reset();
      totals.resets++;
    },
    run_command: (call) => ignoreRefusal(livefig.call(...call)),
    seek: (fraction) => ignoreRefusal(livefig.seek(Math.round(fraction * (livefig.readouts.last_step ?? 0)))),
    async play(frames) {
      await livefig.play();
      while (frames--) await nextFrame();
      await livefig.pause();
    },
    async press_keys(keys) {
      for (const name of [...keys, "Escape"]) dispatchKey("keydown", { key: name });
      await flush();
    },
    async hold_keys(codes) {
      for (const code of codes) dispatchKey("keydown", { code });
      await livefig.step(10);
      for (const code of codes) dispatchKey("keyup", { code });
    },
    async perform_gesture({ tries, moves, shift, device, ending }) {
      const box = stage.getBoundingClientRect();
      const send = (type, [xFraction, yFraction], pointerType = device) => {
        const position = { clientX: box.x + xFraction * box.width, clientY: box.y + yFraction * box.height };
        stage.dispatchEvent(new PointerEvent(type, { ...position, pointerType, shiftKey: shift, isPrimary: true }));
      };
      let position;
      for (position of tries) {
        send("pointermove", position, "mouse");
        await flush();
        await scheduler.yield();
        if (["hold", "click"].includes(stage.dataset.grip)) break;
      }
      send("pointerdown", position);
      for (const [dx, dy] of moves) {
        send("pointermove", position = [position[0] + dx, position[1] + dy]);
        await livefig.step(1);
      }
      stage.dispatchEvent(new WheelEvent("wheel", { deltaY: 500 * (moves[0]?.[0] ?? 0) }));
      send(`pointer${ending}`, position);
      send("pointerleave", position);
      await flush();
    },
  };
  for (const [name, argument] of actions) await actionHandlers[name](argument);
  await nextFrame();
  return totals;
});
