"""The layers of the 2-D stage. Each function builds those of one pane, and `merge_panes` concatenates them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sims.learning.neighbours import find_neighbours
from sims.points import Cloud
from sims.points import view as cloud_view
from sims.simulation import Frame
from sims.toolkit.axis_scaling import AxisScaling
from sims.toolkit.layers import LINE_BREAK, sample_unit_circle
from sims.toolkit.viewport import Viewport

from ..decision_maps import GRID_SIZE, compute_regions
from ..decision_rule import DecisionRule
from ..estimators import SVC, GaussianNB, KNeighbours
from ..fitted_model import FittedModel
from .viewports import Pane

#: The unit circle, followed by a line break.
CIRCLE = np.append(sample_unit_circle(64), LINE_BREAK)


def merge_panes(build_layers: Callable[..., Frame], models: list[tuple[FittedModel, Pane]], *arguments: Any) -> Frame:
    """Call `build_layers(model, pane, *arguments)` for each model, and concatenate the layers that share a name."""
    frame: Frame = {}
    for model, pane in models:
        for name, layer in build_layers(model, pane, *arguments).items():
            previous = frame.get(name)
            frame[name] = layer if previous is None else {key: _concatenate(previous[key], layer[key]) for key in layer}
    return frame


def _concatenate(first: Any, second: Any) -> Any:
    return first + second if isinstance(first, list) else np.concatenate([first, second])


def format_percent(fraction: float) -> str:
    return f"{fraction:.1%}" if 0 < fraction < 0.0995 else f"{fraction:.0%}"


def build_region_layers(model: FittedModel, pane: Pane, rule: DecisionRule) -> Frame:
    """Return the decision regions and their boundaries."""
    estimator, (bounds, world) = model.estimator, pane.viewport
    if not len(estimator.classes):
        return {}
    probabilities = model.predictions.get_proba_grid(world)
    levels, (columns, rows) = compute_regions(probabilities, rule.class_weights[estimator.classes], estimator.classes)
    edges = {side: np.array([getattr(bounds, side)]) for side in ("left", "right", "bottom", "top")}
    boundaries = pane.build_layer(
        world.left + (columns + 0.5) * (world.width / GRID_SIZE),
        world.bottom + (rows + 0.5) * (world.height / GRID_SIZE),
    )
    frame = {"regions": {"image": [levels], **edges}, "borders": boundaries}
    if isinstance(estimator, GaussianNB) and len(estimator.classes) > 1:
        means, radii = estimator.gaussians.means, 2 * np.sqrt(estimator.gaussians.variances)
        x, y = means[:, :1] + radii[:, :1] * CIRCLE.real, means[:, 1:] + radii[:, 1:] * CIRCLE.imag
        frame["ellipses"] = pane.build_clipped_layer(x.ravel(), y.ravel())
    return frame


def build_sample_layers(model: FittedModel, pane: Pane, cloud: Cloud, fold: int) -> Frame:
    """Return the points, the holes that mark those of the held-out `fold`, and the support vectors."""
    estimator, viewport = model.estimator, pane.viewport
    points = viewport.layer_to_stage(cloud_view.build_cloud_layer(cloud, cloud.labels, viewport.world))
    radius = (1.25 if pane.is_narrow or pane.is_stacked else 0.9) * viewport.x_scale * points["radius"]
    is_held_out = model.dataset.fold_indices == fold - 1 if fold else np.zeros(len(cloud), bool)
    is_hollow = is_held_out[cloud_view.get_visible_slice(len(cloud))]
    frame = {
        "points": points | {"radius": radius, "rim": 1.3 * radius},
        "holes": {"x": points["x"][is_hollow], "y": points["y"][is_hollow], "radius": 0.62 * radius[is_hollow]},
    }
    if isinstance(estimator, SVC) and len(estimator.classes) > 1:
        support = estimator.samples[estimator.support]
        frame["support"] = pane.build_layer(*support.T) | {"radius": np.full(len(support), 1.65 * radius[0])}
    return frame


def build_tick_layers(_: FittedModel, pane: Pane, scaling: AxisScaling) -> Frame:
    """Return the axes' names and tick labels."""
    return {"ticks": pane.viewport.layer_to_stage(cloud_view.build_tick_layer(scaling, pane.viewport.world))}


def build_note_layers(notes: list[str], viewport: Viewport) -> Frame:
    return {"notes": viewport.layer_to_stage(cloud_view.build_note_layer(notes, viewport.world))}


def build_title_layers(model: FittedModel, pane: Pane, rule: DecisionRule, fold: int) -> Frame:
    """Return the model's name and its errors, above the pane."""
    counts, cv_result, errors = model.predictions.get_confusion_matrix(rule), model.cv_result, []
    if counts.any():
        errors.append(f"{f'Fold {fold}:' if fold else 'Error'} {format_percent(1 - counts.trace() / counts.sum())}")
    if cv_result:
        cv_error = format_percent(cv_result.get_errors(rule)[1].mean)
        errors.append(f"{'CV' if pane.is_narrow else 'cross-validated'} {cv_error}")
    text = {"name": [model.estimator.title], "errors": [" · ".join(errors)]}
    return {"titles": pane.build_layer(np.zeros(1), np.array([pane.viewport.world.top])) | text}


def build_query_layers(
    model: FittedModel, pane: Pane, rule: DecisionRule, position: tuple[float, float], class_names: tuple[str, ...]
) -> Frame:
    """Return the prediction at `position`, and for k-nearest neighbours the neighbours that voted."""
    estimator = model.estimator
    if not len(estimator.classes):
        return {}
    query = np.array([position])
    probabilities = estimator.predict_proba(query)
    label = int(rule.predict(probabilities)[0])
    frame: Frame = {}
    text = f"{class_names[label]}: {probabilities[label, 0]:.0%}"
    if isinstance(estimator, SVC):
        text = class_names[label]
    elif isinstance(estimator, KNeighbours):
        indices = find_neighbours(estimator.samples, query, estimator.params.k)[0]
        neighbours, starts = estimator.samples[indices], pane.build_layer(*np.repeat(query, len(indices), axis=0).T)
        circle = complex(*position) + np.hypot(*(neighbours[-1] - position)) * CIRCLE
        labels = estimator.classes[estimator.encoded_labels[indices]]
        frame = {
            "neighbours": pane.build_layer(*neighbours.T)
            | {"from_x": starts["x"], "from_y": starts["y"], "label": labels},
            "reach": pane.build_clipped_layer(circle.real, circle.imag),
        }
        text = f"{class_names[label]}: {round(probabilities[label, 0] * len(indices))} of {len(indices)} votes"
    caption = pane.build_layer(np.zeros(1), np.array([0.88 * pane.viewport.world.bottom])) | {"text": [text]}
    return frame | {"probe": pane.build_layer(*query.T), "verdict": caption}
