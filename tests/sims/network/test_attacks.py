"""Outputs, input gradients and attacks against PyTorch, and the attacks' invariants."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference_data import load_reference

from sims.figures.adversarial.classifiers import load_classifiers
from sims.network import Network, Trainer
from sims.network.attacks import compute_input_gradient, run_fgsm, run_pgd

REFERENCE = load_reference("adversarial")


def build_network(case):
    layers = case["layers"]
    (inputs, units), outputs = np.shape(layers[0][0]), len(layers[-1][1])
    network = Network(units, len(layers) - 1, case["activation"], inputs=inputs, outputs=outputs, softmax=True)
    for (matrix, biases), values in zip(network.get_layers(network.weights), layers, strict=True):
        matrix[:], biases[:] = values
    return network


CASES = [(build_network(case), case) for case in REFERENCE["networks"]]
CASES += zip(load_classifiers(), REFERENCE["classifiers"], strict=True)
NETWORK = CASES[0][0]
X, LABELS = np.random.default_rng(0).random((70, 21), np.float32), np.arange(70) % 3


@pytest.mark.parametrize(("network", "case"), CASES)
def test_outputs_and_gradients_match_pytorch(network, case):
    x, expected = np.divide(case["levels"], 32), np.array(case["gradient"])
    np.testing.assert_allclose(network.predict(x), case["probabilities"], atol=1e-5)
    errors = np.abs(compute_input_gradient(network, x, case["labels"]) - expected)
    assert (errors.max(axis=1) <= 1e-4 * np.abs(expected).max(axis=1)).all()


@pytest.mark.parametrize(("network", "case"), CASES)
def test_attacks_match_pytorch(network, case):
    x, labels = np.divide(case["levels"], 32), case["labels"]
    results = {
        "fgsm": run_fgsm(network, x, labels, 1 / 8),
        "pgd": run_pgd(network, x, labels, 1 / 8, 1 / 32, 10),
        "targeted_pgd": run_pgd(network, x, labels, 1 / 8, 1 / 32, 10, targeted=True),
    }
    for name, result in results.items():
        np.testing.assert_array_equal(32 * (result - x), case[name], name)


@given(st.floats(0, 1), st.floats(0, 1), st.integers(0, 5), st.booleans())
def test_pgd_stays_within_bounds(epsilon, step_size, iterations, targeted):
    result = run_pgd(NETWORK, X, LABELS, epsilon, step_size, iterations, targeted=targeted)
    assert np.abs(result - X).max() <= min(epsilon, step_size * iterations) + 1e-6
    assert 0 <= result.min() <= result.max() <= 1


def test_pgd_is_independent_of_batching_and_resumes_exactly():
    expected = run_pgd(NETWORK, X, LABELS, 0.2, 0.03, 9)
    start = run_pgd(NETWORK, X, LABELS, 0.2, 0.03, 4)
    np.testing.assert_array_equal(run_pgd(NETWORK, X, LABELS, 0.2, 0.03, 5, start=start), expected)
    np.testing.assert_array_equal(run_pgd(NETWORK, X[-3:], LABELS[-3:], 0.2, 0.03, 9), expected[-3:])
    assert run_pgd(NETWORK, [], [], 0.2, 0.03, 9).shape == (0, 21)


def test_weight_gradient_with_more_inputs_than_units_matches_numpy():
    network = Network(5, 1, "tanh", inputs=21, outputs=3, softmax=True)
    (w1, b1), (w2, b2) = ((w.astype(float), b.astype(float)) for w, b in network.get_layers(network.weights))
    hidden = np.tanh(X @ w1 + b1)
    exponentials = np.exp(hidden @ w2 + b2)
    deltas = exponentials / exponentials.sum(axis=1, keepdims=True) - np.eye(3)[LABELS]
    trainer = Trainer(network, "sgd", rate=1, batch_size=len(X))
    trainer.set_data(X, LABELS)
    trainer.train(1e12, max_epochs=1)
    expected = X.T @ (deltas @ w2.T * (1 - hidden**2)) / len(X)
    np.testing.assert_allclose(w1 - network.get_layers(network.weights)[0][0], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epsilon": -0.1}, "epsilon must be"),
        ({"step_size": np.nan}, "step_size must be"),
        ({"iterations": 1.5}, "iterations must be"),
        ({"x": X + 1}, "x must be from 0 to 1"),
        ({"x": X[:, :5]}, "x must have the shape"),
        ({"labels": LABELS + 1}, "from 0 to 2"),
        ({"start": X[:5]}, "start must be finite and have the shape"),
        ({"network": Network(inputs=21)}, "softmax=True"),
    ],
)
def test_invalid_argument_is_named(changes, message):
    arguments = {"network": NETWORK, "x": X, "labels": LABELS, "epsilon": 0.1, "step_size": 0.1, "iterations": 1}
    with pytest.raises(ValueError, match=message):
        run_pgd(**arguments | changes)
