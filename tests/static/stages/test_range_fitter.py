"""The hysteresis of fitted ranges, run under Deno."""

import json
import math
from itertools import pairwise

import pytest

from livefig.runtime.deno import run_deno
from livefig.support.templates import STATIC_DIRECTORY

FITTER_URL = (STATIC_DIRECTORY / "stages" / "plot" / "range-fitter.js").as_uri()
FRAME_MS = 1000 / 60
#: The fitter's own TOLERANCE: data may exceed the limits by this fraction of their span.
FITTER_TOLERANCE = 1e-6


@pytest.fixture
def fit_extents(tmp_path):
    """Returns the limits after each of a sequence of (low, high), one for each frame."""

    def run_fitter(extents, kind=None, **options):
        options = {"isLogarithmic": False, "padding": 0.05, "isRounded": True, "fixedLimits": [None, None]} | options
        (tmp_path / "fit.js").write_text(f"""
            import {{ RangeFitter }} from "{FITTER_URL}";
            const fitter = new RangeFitter({json.dumps(options)}), kind = {json.dumps(kind)} ?? undefined;
            const fit = ([low, high]) => (fitter.update({{ low, high, kind }}, {FRAME_MS}), fitter.limits);
            console.log(JSON.stringify({json.dumps(extents)}.map(fit)));
        """)
        return [tuple(limits) for limits in json.loads(run_deno("run", tmp_path / "fit.js", failure="Deno reports:"))]

    return run_fitter


def count_changes(limits):
    return sum(previous != current for previous, current in pairwise(limits))


@pytest.mark.parametrize("period_s", [1, 10, 40])
@pytest.mark.parametrize("shape", ["standing wave", "moving point"])
def test_oscillation_reaches_steady_limits(fit_extents, shape, period_s):
    values = [math.cos(2 * math.pi * frame / 60 / period_s) for frame in range(4 * 60 * period_s)]
    extents = [(-abs(value), abs(value)) if shape == "standing wave" else (value, value) for value in values]
    limits = fit_extents(extents)
    for (low, high), (minimum, maximum) in zip(limits, extents, strict=True):
        assert max(low - minimum, maximum - high) <= FITTER_TOLERANCE * (high - low)
    assert count_changes(limits[len(limits) // 2 :]) == 0


def test_decay_shrinks_in_few_steps(fit_extents):
    limits = fit_extents([(0, math.exp(-frame / 200)) for frame in range(1200)])
    assert limits[-1][1] < 0.03
    # The data falls by a factor of e**6, and each change should at least halve the limits.
    assert count_changes(limits) <= math.log2(math.exp(6))


def test_growing_series_moves_rarely_and_a_window_scrolls(fit_extents):
    assert count_changes(fit_extents([(0, 1 + frame / 60) for frame in range(600)], "series")) < 15
    window = [(frame, frame + 100) for frame in range(5)]
    assert fit_extents(window, "series") == window


@pytest.mark.parametrize(
    ("extent", "options", "expected"),
    [
        ((0.02, 4.9), {}, (0, 6)),
        ((0, 0), {}, (-1, 1)),
        ((0.37, 4.9), {"padding": 0, "isRounded": False}, (0.37, 4.9)),
        ((3, 4.2), {"fixedLimits": [0, None]}, (0, 4.5)),
        ((0.003, 70), {"isLogarithmic": True}, (0.001, 200)),
        ((1e-30, 3e-30), {}, (7.5e-31, 3.25e-30)),
    ],
)
def test_first_fit(fit_extents, extent, options, expected):
    assert fit_extents([extent], **options) == [expected]


def test_overflowing_span_keeps_the_limits(fit_extents):
    first, second = fit_extents([(0, 1), (-1e308, 1e308)])
    assert first == second
