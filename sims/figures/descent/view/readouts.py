"""The figure's text: each run's progress, the parsed formula, the marks on the rate sliders and the message."""

import math

import numpy as np

from sims.descent import Formula, Loss, Run
from sims.simulation import Readouts

from ..settings import OPTIMIZER_LABELS, DescentSettings
from ..surfaces import SURFACES, compute_max_stable_rate
from .formatting import format_number


def build_run_readouts(runs: dict[str, Run], step: int) -> Readouts:
    """Return each run's loss and status at `step`, and both as text."""
    readouts: Readouts = {}
    for name, run in runs.items():
        loss, has_ended = run.losses.item(min(step, run.step_count)), step >= run.step_count
        readouts[f"{name}_loss"] = loss if math.isfinite(loss) else None
        readouts[f"{name}_status"] = run.status if has_ended else "running"
        readouts[f"{name}_progress"] = _format_progress(run, loss, has_ended)
    return readouts


def build_loss_readouts(loss: Loss, settings: DescentSettings) -> Readouts:
    """Return the formula as it was parsed and, for a quadratic loss, the largest stable learning rates."""
    readouts: Readouts = {}
    if isinstance(loss, Formula) and SURFACES[settings.surface].formula:
        readouts["parsed_formula"] = f"Read as {loss.parsed_text}"
    if settings.surface in {"bowl", "line_fit"}:
        curvature = float(loss.compute_principal_axes(0, 0)[0][0])
        for name, label in (("sgd", "2/L"), ("momentum", "limit"), ("nesterov", "limit")):
            max_rate = compute_max_stable_rate(name, curvature, settings.get_momentum(name))
            readouts[f"{name}_rate_mark"] = [max_rate, label]
    return readouts


def get_message(runs: dict[str, Run], step: int, start_loss: float) -> str:
    """Return the text to show over the stage, which is empty unless a run is missing or undefined."""
    if not runs:
        return "Choose an optimizer to race."
    if not math.isfinite(start_loss):
        return "The loss is undefined at the start. Drag the ring somewhere else."
    if any(run.is_undefined and not np.isfinite(run.gradients[0]).all() for run in runs.values()):
        return "The gradient is undefined at the start. Drag the ring somewhere else."
    labels = [OPTIMIZER_LABELS[name] for name, run in runs.items() if run.is_undefined and step >= run.step_count]
    return f"{', '.join(labels)} stepped to where the loss is undefined." if labels else ""


def _format_progress(run: Run, loss: float, has_ended: bool) -> str:
    """Return the loss and, on a second line, how the run ended."""
    if not math.isfinite(loss):
        return "loss undefined"
    if not has_ended:
        return f"loss {format_number(loss)}"
    if run.is_undefined:
        status = f"undefined at step {run.step_count + 1}"
    else:
        status = run.status if run.status == "out of steps" else f"{run.status} at step {run.step_count}"
    return f"loss {format_number(loss)},\n{status}"
