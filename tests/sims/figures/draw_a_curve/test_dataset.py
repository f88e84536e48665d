"""The preset curves, the noise and the validation split."""

import numpy as np
import pytest

from sims.figures.draw_a_curve.dataset import Dataset
from sims.figures.draw_a_curve.drawing import Drawing
from sims.figures.draw_a_curve.presets import CURVES, create_preset_drawing


@pytest.mark.parametrize("name", CURVES)
def test_preset_has_256_points_in_view(name):
    drawing = create_preset_drawing(name)
    assert len(drawing) == 256 and np.abs(drawing.y).max() < 1


def test_noise_is_normal_and_split_is_exact():
    count = 50_000
    dataset = Dataset(Drawing(np.arange(count) / 1000, np.zeros(count), np.zeros(count, bool)), 0.2, 0.3)
    assert dataset.y.mean() == pytest.approx(0, abs=0.003) and dataset.y.std() == pytest.approx(0.2, rel=0.01)
    assert np.mean(np.abs(dataset.y) < 0.2) == pytest.approx(0.6827, abs=0.007)
    assert len(dataset.validation_indices) == 15_000
    assert sorted([*dataset.validation_indices, *dataset.train_indices]) == list(range(count))


def test_noise_is_stable_when_other_points_are_erased():
    drawing = create_preset_drawing("sine")
    is_erased = drawing.x < 0
    assert np.array_equal(Dataset(drawing.without_points(is_erased), 0.1, 0).y, Dataset(drawing, 0.1, 0).y[~is_erased])
