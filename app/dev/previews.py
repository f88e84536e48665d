"""Records the short animation that a gallery card plays while the reader points at it."""

from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import param
from PIL import Image

from sims.settings import Logarithmic

from ..figure import Figure

FRAME_COUNT = 36
FRAME_MS = 67
#: The encoder's qualities, which are tried in turn until the file is within `TARGET_BYTES`.
QUALITIES, TARGET_BYTES = (45, 30, 18), 300_000
#: AVIF predicts each frame from others, which animated WebP cannot. Chromium shows a full-range animation too bright.
AVIF_OPTIONS: dict[str, Any] = {"speed": 8, "range": "limited"}
#: As long as the animation, at 60 steps a second.
DEFAULT_STEPS = range(144)
#: Goes to a step, or applies settings, and waits for the paint. After an error the previous frame stays.
SHOW_FRAME = """async ([target, stepCount]) => {
  await (typeof target === "number" ? livefig.step(stepCount) : livefig.set(target)).catch(() => {});
  for (let count = 0; count < 2; count++) await new Promise(requestAnimationFrame);
}"""


def plan_frames(figure: Figure) -> list[int] | list[dict[str, Any]]:
    """Return the step, or else the settings, of each frame. The list is empty if nothing can move."""
    source = figure.poster.preview
    if source is None and figure.model.has_step():
        source = DEFAULT_STEPS
    if isinstance(source, range):
        return [source[index * len(source) // FRAME_COUNT] for index in range(FRAME_COUNT)]
    sliders = (
        item.name for item in figure.visible_controls if isinstance(figure.settings.get(item.name), param.Number)
    )
    name = source or next(sliders, None)
    return [{name: value} for value in _sweep_setting(figure.settings[name])] if name else []


def _sweep_setting(setting: Any) -> list[float]:
    """Return values that rise through the setting's range and fall back, so that the animation loops."""
    space: Any = np.geomspace if isinstance(setting, Logarithmic) else np.linspace
    rising = space(*setting.get_soft_bounds(), FRAME_COUNT // 2 + 1)
    values = np.concatenate([rising, rising[-2:0:-1]])
    return (values.round().astype(int) if isinstance(setting, param.Integer) else values).tolist()


def record_preview(tab: Any, figure: Figure, clip: dict[str, float], path: Path) -> None:
    """Write the region `clip` of `tab`, whose figure is paused at step 0, to `path`. A still figure gets no file."""
    frames = list(_capture_frames(tab, plan_frames(figure), clip))
    if len({screenshot for screenshot, _ in frames}) < 2:
        return path.unlink(missing_ok=True)
    first, *others = (Image.open(BytesIO(screenshot)) for screenshot, _ in frames)
    durations_ms = [duration_ms for _, duration_ms in frames]
    for quality in QUALITIES:
        first.save(path, save_all=True, append_images=others, duration=durations_ms, quality=quality, **AVIF_OPTIONS)
        if path.stat().st_size <= TARGET_BYTES:
            break


def _capture_frames(tab: Any, targets: list[Any], clip: dict[str, float]) -> Iterator[tuple[bytes, int]]:
    """Yield a screenshot and its duration in milliseconds for each run of equal `targets`."""
    step = 0
    for target, repeats in groupby(targets):
        previous_step, step = step, target if isinstance(target, int) else 0
        tab.evaluate(SHOW_FRAME, [target, step - previous_step])
        yield tab.screenshot(clip=clip, type="jpeg", quality=95), FRAME_MS * len(list(repeats))
