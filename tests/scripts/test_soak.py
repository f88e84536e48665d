"""The soak's check can fail. To see the same in Chromium, run scripts/soak.py in tests/sites/leaky."""

from pathlib import Path

import pytest
from soaking import native, plan
from soaking.result import HEAP, NODES, WORKER, SoakResult

from livefig import manifest
from livefig.site import figure_loader


def soak_figure(name):
    figure = figure_loader.load_pages(manifest.load_manifest(Path(__file__).parent.parent / "sites" / "leaky"))[
        name
    ].figure
    return native.run_soak(figure, {}, plan.generate_laps(figure, {}, 20_000, seed=0))


def test_halting_model_takes_every_step():
    result = soak_figure("drip")
    assert (result.steps, result.resets, result.list_failures(20_000)) == (20_000, 100, [])
    assert result.list_failures(20_001) == ["only 20,000 of 20,001 steps were taken"]


def test_leak_fails():
    (failure,) = soak_figure("leak").list_failures(20_000)
    assert "did not level off" in failure


def test_warning_fails():
    assert "RuntimeWarning" in soak_figure("noisy").list_failures(20_000)[0]


@pytest.mark.parametrize(("metric", "level"), [(WORKER, 40), (HEAP, 20), (NODES, 3000)])
def test_only_steady_growth_fails(metric, level):
    def list_failures(factors):
        return SoakResult(samples=[{metric: level * factor} for factor in factors]).list_failures(0)

    assert list_failures([1 + 0.15 * lap for lap in range(10)])
    assert not list_failures([1, 2, 3, 3, 3, 3, 3, 3, 3, 3]) and not list_failures([1] * 9 + [2])
