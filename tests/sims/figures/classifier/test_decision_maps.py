import numpy as np

from sims.figures.classifier import decision_maps


def test_gaussian_factors_match_exp():
    centers, values = np.array([-0.7, 0.0, 0.31]), np.linspace(-3, 3, 200, dtype=np.float32)
    factors = np.empty((3, 200), np.float32)
    decision_maps.fill_gaussians(centers, 0.3, values, factors)
    expected = np.exp(-((values - centers[:, None]) ** 2) / (2 * 0.3**2))
    np.testing.assert_allclose(factors, expected * (expected > decision_maps.MIN_WEIGHT), rtol=1e-7)


def test_binary_softmax_equals_softmax_of_opposite_scores():
    score = np.linspace(-40, 40, 801, dtype=np.float32).reshape(9, 89)
    expected, actual = np.array([-score, score]), np.array([np.zeros_like(score), score])
    decision_maps.softmax(expected, np.empty((2, 89), np.float32))
    decision_maps.softmax_binary(actual)
    np.testing.assert_array_equal(actual, expected)
