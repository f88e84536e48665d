// Hovers over the stage until the model replies with one of `grips`, and returns that position in the window, if any.
// Positions nearest to `near`, in fractions of the stage, come first.
(async ([grips, near]) => {
  const GAP_PX = 18, MARGIN_PX = 30;
  const stage = document.querySelector("[data-stage]"), box = stage.getBoundingClientRect();
  const positions = [];
  for (let y = MARGIN_PX; y < box.height - MARGIN_PX; y += GAP_PX) {
    for (let x = MARGIN_PX; x < box.width - MARGIN_PX; x += GAP_PX) positions.push([x, y]);
  }
  const distance = ([x, y]) => Math.hypot(x - near[0] * box.width, y - near[1] * box.height);
  for (const [x, y] of positions.sort((a, b) => distance(a) - distance(b))) {
    const clientX = Math.round(box.x + x), clientY = Math.round(box.y + y);
    stage.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, pointerType: "mouse" }));
    await livefig.set({});
    await (globalThis.scheduler?.yield?.() ?? new Promise((done) => setTimeout(done)));
    if (grips.includes(stage.dataset.grip ?? "")) return [clientX, clientY];
  }
});
