"""The support vector machine's optimality conditions."""

import numpy as np
import pytest

from sims.learning import svm
from sims.points import GENERATORS


def make_dataset(shape, count=150):
    x, y, labels = GENERATORS[shape](count, 0.6, 0)
    return np.column_stack([x, y]), labels.astype(np.int32)


@pytest.mark.parametrize("cost", [0.1, 10])
def test_svm_satisfies_kkt_conditions(cost):
    points, labels = make_dataset("overlap")
    weights, bias = svm.fit(points, labels == 1, 0.3, cost)
    scores = np.exp(-np.square(points[:, None] - points).sum(axis=2) / (2 * 0.3**2)) @ weights + bias
    margins, multipliers, tolerance = (2 * labels - 1) * scores, (2 * labels - 1) * weights, svm.TOLERANCE
    assert abs(weights.sum()) < 1e-4 and multipliers.min() == 0 and multipliers.max() == pytest.approx(cost)
    assert margins[multipliers < 0.999 * cost].min() > 1 - tolerance and margins[multipliers > 0].max() < 1 + tolerance
    np.testing.assert_allclose(svm.decision_function(points, weights, bias, 0.3, points), scores, atol=1e-3)
