"""Converts an explanation and its filter to layers and text. A colour is 0 for ham, 1 for spam and 2 for neither."""

import math

import numpy as np

from sims.simulation import Frame, Layer
from sims.toolkit.ticks import compute_ticks

from .explanation import CLASS_NAMES, Explanation, format_contribution, truncate_text

NEITHER = 2
#: A contribution of this magnitude has about three quarters of full colour.
COLOUR_SCALE = 2.0
#: The axis shows at least this much on each side of 0.
MIN_AXIS_EXTENT = 2.0


def _get_colours(contributions: np.ndarray) -> np.ndarray:
    """Return the class that each contribution favours."""
    return np.select([contributions < -1e-9, contributions > 1e-9], [0, 1], NEITHER).astype(np.uint8)


def build_explanation_layers(explanation: Explanation) -> Frame:
    """Return the verdict, the tinted words, and a waterfall chart of the contributions."""
    name, odds = explanation.format_verdict()
    contributions, is_counted = explanation.contributions[1:], explanation.is_counted[1:]
    notes = [
        format_contribution(value) if counted else ""
        for value, counted in zip(contributions.tolist(), is_counted.tolist(), strict=True)
    ]
    magnitudes = np.abs(np.nan_to_num(contributions, nan=COLOUR_SCALE, posinf=99, neginf=99))
    words = {
        "text": explanation.verbatim_words[1:],
        "note": notes,
        "push": contributions.tolist(),
        "colour": _get_colours(contributions),
        "strength": np.tanh(magnitudes / COLOUR_SCALE),
        "struck": ~explanation.is_included[1:],
    }
    verdict_colour = _get_colours(explanation.cumulative_log_odds[-1:])
    verdict = {"text": [name], "note": [odds], "colour": verdict_colour, "marked": [True]}
    return {"verdict": verdict, "words": words, **_build_waterfall_layers(explanation)}


def add_focus(layers: Frame, explanation: Explanation, row: int, notice: str) -> Frame:
    """Return the `layers` of `explanation` with `row` marked, and with its arithmetic followed by `notice`."""
    is_marked = np.arange(len(explanation) + 1) == row
    counts, arithmetic = explanation.format_row(row)
    return layers | {
        "words": layers["words"] | {"marked": is_marked[1:-1]},
        "bars": layers["bars"] | {"marked": is_marked},
        "working": {"text": [counts], "note": [f"{arithmetic} {notice}".strip()]},
    }


def build_missing_class_layers(class_counts: list[int]) -> Frame:
    missing = " or ".join(name for name, count in zip(CLASS_NAMES, class_counts, strict=True) if not count)
    advice = f"There is no training {missing}. Add some under More settings, or teach it your message."
    return {"verdict": {"text": ["No verdict"], "colour": [NEITHER], "marked": [True]}, "working": {"text": [advice]}}


def format_spam_probability(explanation: Explanation) -> str:
    """Only infinite log odds are formatted as 0% or 100%."""
    probability = explanation.spam_probability
    if math.isinf(explanation.log_odds):
        return f"{probability:.0%}"
    return "< 0.1%" if probability < 0.001 else "> 99.9%" if probability > 0.999 else f"{probability:.1%}"


def _build_waterfall_layers(explanation: Explanation) -> Frame:
    contributions, cumulative = explanation.contributions, explanation.cumulative_log_odds
    finite = cumulative[np.isfinite(cumulative)]
    low, high = finite.min(initial=-MIN_AXIS_EXTENT), finite.max(initial=MIN_AXIS_EXTENT)
    margin = 0.06 * (high - low)
    # Infinity is drawn at the edge, well beyond any finite total.
    low_margin, high_margin = (margin * (5 if (contributions == end).any() else 1) for end in (-np.inf, np.inf))
    span = high - low + low_margin + high_margin

    def normalise(values: np.ndarray) -> np.ndarray:
        return np.clip((np.nan_to_num(values, posinf=1e300, neginf=-1e300) - low + low_margin) / span, 0, 1)

    ends = np.append(np.where(np.isinf(contributions), contributions, cumulative), cumulative[-1])
    colours = _get_colours(np.append(contributions, cumulative[-1]))
    starts = np.where(np.isnan(ends), 0, np.concatenate([[0], cumulative[:-1], [0]]))
    bars = {
        "start": normalise(starts),
        "end": normalise(ends),
        "text": [*map(truncate_text, explanation.words), f"total {format_contribution(explanation.log_odds)}"],
        "colour": np.where(np.isnan(ends), NEITHER, colours).astype(np.uint8),
    }
    ticks = np.array(compute_ticks(low, high, max(span / 7, 1)))
    labels = [format_contribution(tick, 0) if tick else "evens" for tick in ticks.tolist()]
    return {"bars": bars, "ticks": {"x": normalise(ticks), "text": labels, "marked": ticks == 0}}


def _format_feature(text: str, contribution: float) -> str:
    """The number is on the side that is nearer to the axis."""
    number = format_contribution(contribution)
    return f"{text}  {number}" if contribution < 0 else f"{number}  {text}"


def build_top_feature_layer(top_features: list[list[tuple[str, float]]]) -> Layer:
    """Return diverging bars, scaled so that the longest has length 1."""
    rows = [
        (rank, truncate_text(text), value) for features in top_features for rank, (text, value) in enumerate(features)
    ]
    max_magnitude = max((abs(value) for *_, value in rows if math.isfinite(value)), default=1)
    return {
        "rank": [rank for rank, *_ in rows],
        "reach": [max(-1, min(1, value / max_magnitude)) for *_, value in rows],
        "text": [_format_feature(text, value) for _, text, value in rows],
        "colour": [int(value > 0) for *_, value in rows],
        "x": [math.copysign(0.03, value) for *_, value in rows],
        "anchor": ["center_left" if value > 0 else "center_right" for *_, value in rows],
    }
