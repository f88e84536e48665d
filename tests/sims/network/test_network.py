"""The network against a float64 reference, finite differences and closed-form results."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.network import ACTIVATIONS, Network, Trainer
from sims.numerics import optimizers

REFERENCE_ACTIVATIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "sigmoid": lambda z: 0.5 + np.tanh(z / 2) / 2,
    "tanh": np.tanh,
}
UNLIMITED_WORK = 1e12
X = np.linspace(-0.9, 0.9, 256)
Y = 0.4 * np.sin(14 * X + 1) + 0.25 * np.sin(5 * X)


def compute_reference_outputs(network, flat, x):
    *hidden, (matrix, biases) = network.get_layers(flat.astype(float))
    for weights, hidden_biases in hidden:
        x = REFERENCE_ACTIVATIONS[network.activation](x @ weights + hidden_biases)
    return x @ matrix + biases


def compute_reference_loss(network, flat, x, y):
    out = compute_reference_outputs(network, flat, x)
    if network.softmax:
        return np.mean(np.logaddexp.reduce(out, axis=1) - out[np.arange(len(y)), y])
    return np.mean((out - y) ** 2)


def get_parameter_mask(network):
    """Return a mask of the entries of the flat weights that are not padding."""
    mask = np.zeros(len(network.weights), bool)
    for pair in network.get_layers(mask):
        for part in pair:
            part[:] = True
    return mask


def randomise_weights(network, sample_count):
    """Assign random weights, and return random inputs and targets."""
    rng = np.random.default_rng(1)
    network.weights[get_parameter_mask(network)] = rng.normal(size=network.parameter_count) / network.units**0.4
    x = rng.uniform(-1, 1, (sample_count, network.inputs))
    if network.softmax:
        return x, rng.integers(network.outputs, size=sample_count)
    return x, rng.normal(size=(sample_count, network.outputs))


def run_training(network, x=X, y=Y, epochs=1, **settings):
    trainer = Trainer(network, **settings)
    trainer.set_data(x, y)
    trainer.train(UNLIMITED_WORK, epochs)
    return trainer


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    "units, layers, options",
    [
        (5, 0, {}),
        (1, 1, {}),
        (32, 1, {}),
        (17, 2, {"inputs": 3, "outputs": 2}),
        (6, 4, {}),
        (2, 2, {"inputs": 2, "outputs": 4, "softmax": True}),
        (3, 0, {"inputs": 18, "outputs": 3, "softmax": True}),
    ],
)
def test_backpropagation_matches_finite_differences(activation, units, layers, options):
    network = Network(units, layers, activation, **options)
    x, y = randomise_weights(network, sample_count=45)
    start = network.weights.astype(float)
    expected = np.zeros_like(start)
    for index in np.flatnonzero(get_parameter_mask(network)):
        delta = 1e-7 * (np.arange(len(start)) == index)
        expected[index] = (
            compute_reference_loss(network, start + delta, x, y) - compute_reference_loss(network, start - delta, x, y)
        ) / 2e-7
    assert network.compute_loss(x, y) == pytest.approx(compute_reference_loss(network, start, x, y), rel=1e-5)

    trainer = run_training(network, x, y, optimizer="sgd", rate=1, batch_size=45)
    assert start - network.weights == pytest.approx(expected, abs=1e-5 * np.abs(expected).max())
    assert trainer.loss == pytest.approx(compute_reference_loss(network, start, x, y), rel=1e-5)


@given(st.integers(1, 70), st.integers(0, 4), st.sampled_from(ACTIVATIONS), st.integers(0, 70))
def test_predictions_match_reference(units, layers, activation, sample_count):
    network = Network(units, layers, activation)
    x, _ = randomise_weights(network, sample_count)
    fit = network.predict(x)
    assert fit == pytest.approx(compute_reference_outputs(network, network.weights, x)[:, 0], abs=5e-5)
    contributions = network.get_contributions(x)
    assert contributions.shape == (units if layers else 0, sample_count)
    if layers:
        assert contributions.sum(axis=0) + network.output_bias == pytest.approx(fit, abs=5e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_activations_are_exact_to_float32(activation):
    network = Network(1, 1, activation)
    weights, biases = network.get_layers(network.weights)[0]
    weights[:], biases[:] = 1, 0
    x = np.append(np.linspace(-20, 20, 20_001), [-1e30, 1e30]).astype(np.float32)
    assert np.abs(network.get_activations(x).ravel() - REFERENCE_ACTIVATIONS[activation](x.astype(float))).max() < 5e-7


@pytest.mark.parametrize("layers", [1, 3])
def test_relu_network_is_linear_between_breakpoints(layers):
    network = Network(6, layers, "relu", seed=3)
    randomise_weights(network, 0)
    breakpoints, layer, unit = network.find_breakpoints(np.linspace(-3, 3, 6001))
    weights, biases = network.get_layers(network.weights)[0]
    assert set(layer) == set(range(layers))
    assert breakpoints[layer == 0] == pytest.approx((-biases / weights[0])[unit[layer == 0]], abs=1e-5)
    corners, x = np.sort([-3, *breakpoints, 3]), np.linspace(-3, 3, 777)
    assert np.interp(x, corners, network.predict(corners)) == pytest.approx(network.predict(x), abs=1e-4)
    assert not len(Network(6, layers, "tanh").find_breakpoints(x)[0])


def test_no_hidden_layer_is_linear_regression():
    y = Y + 0.3 * X + 0.1
    network = Network(layers=0)
    run_training(network, y=y, epochs=300, optimizer="sgd", rate=0.3, batch_size=256)
    assert network.predict(X) == pytest.approx(np.polyval(np.polyfit(X, y, 1), X), abs=1e-5)


@pytest.mark.parametrize("optimizer", optimizers.NAMES)
def test_minibatch_updates_match_optimizer(optimizer):
    network = Network(layers=0)
    line = network.weights[get_parameter_mask(network)].astype(float)
    trainer = run_training(network, X[:100], Y[:100], optimizer=optimizer, batch_size=40)
    state = np.zeros((optimizers.STATE_ROWS, 2))
    for step, batch in enumerate(np.split(trainer.order, [40, 80]), 1):
        errors = line[0] * X[batch] + line[1] - Y[batch]
        gradient = 2 * np.array([np.mean(errors * X[batch]), np.mean(errors)])
        optimizers.update_weights(optimizers.create_basic_rule(optimizer, 0.01, 0.9), step, line, gradient, state)
    assert (trainer.update_count, sorted(trainer.order)) == (3, list(range(100)))
    assert network.weights[get_parameter_mask(network)] == pytest.approx(line, abs=1e-6)


def test_shuffle_is_uniform():
    trainer, position_counts = run_training(Network(layers=0), X[:5], Y[:5], epochs=0), np.zeros((5, 5))
    for epoch in range(1, 2001):
        trainer.train(UNLIMITED_WORK, epoch)
        position_counts[trainer.order, np.arange(5)] += 1
    assert position_counts == pytest.approx(np.full((5, 5), 400), abs=4 * math.sqrt(400))


@given(st.integers(1, 300), st.integers(1, 40_000))
def test_weights_are_independent_of_work_per_call(batch_size, work):
    uninterrupted, interrupted = Network(7, 2), Network(7, 2)
    run_training(uninterrupted, epochs=2, batch_size=batch_size)
    trainer = run_training(interrupted, epochs=0, batch_size=batch_size)
    while trainer.epoch_count < 2:
        trainer.set_data(X, Y)
        trainer.train(work, 2)
    assert trainer.fractional_epochs == 2 and np.array_equal(uninterrupted.weights, interrupted.weights)


def test_large_batch_spans_calls():
    x = np.linspace(-1, 1, 100_000)
    trainer = run_training(Network(256, 4), x, x, epochs=0, batch_size=len(x))
    trainer.train(3e6)
    assert 0 < trainer.fractional_epochs < 0.002 and trainer.update_count == 0 and math.isfinite(trainer.loss)


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(1, 100)), max_size=8))
def test_data_and_batch_size_may_change_between_calls(changes):
    network = Network(5, 2, "sigmoid")
    trainer = Trainer(network)
    for count, trainer.batch_size in changes:
        trainer.set_data(X[:count], Y[:count])
        trainer.train(10_000)
        assert sorted(trainer.order) == list(range(count))
        assert math.isfinite(trainer.loss) == bool(count)
    assert not trainer.has_diverged and not network.weights[~get_parameter_mask(network)].any()


@pytest.mark.parametrize("activation, epochs", [("relu", 600), ("sigmoid", 100), ("tanh", 100)])
@pytest.mark.parametrize("seed", range(3))
def test_defaults_fit_sum_of_sines(activation, epochs, seed):
    network = Network(activation=activation, seed=seed)
    assert run_training(network, epochs=epochs, seed=seed).loss < 0.02 * Y.var()


def test_classifier_separates_quadrants():
    x = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    classes = (x[:, 0] > 0) + 2 * (x[:, 1] > 0)
    network = Network(8, 2, inputs=2, outputs=4, softmax=True)
    run_training(network, x, classes, epochs=60)
    assert network.predict(x).sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert np.mean(network.predict(x).argmax(axis=1) == classes) > 0.97


def test_seed_determines_weights():
    assert np.array_equal(Network(seed=4).weights, Network(seed=4).weights)
    assert not np.array_equal(Network(seed=4).weights, Network(seed=5).weights)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_divergence_is_reported_and_leaves_finite_weights(activation):
    network = Network(64, 1, activation)
    trainer = run_training(network, epochs=1, optimizer="sgd", rate=1e-4)
    before, loss = network.weights.copy(), trainer.loss
    trainer.rate = 10
    trainer.train(UNLIMITED_WORK, 50)
    assert trainer.has_diverged and (trainer.epoch_count, trainer.loss) == (1, loss)
    assert np.array_equal(network.weights, before)
    assert not run_training(network, optimizer="sgd", rate=1e-4).has_diverged


@pytest.mark.parametrize(
    "invalid_call, message",
    [
        (lambda: Network(units=0), "units must be"),
        (lambda: Network(layers=1.5), "layers must be"),
        (lambda: Network(activation="step"), "no activation 'step'"),
        (lambda: Network(softmax=True), "outputs must be"),
        (lambda: Network(inputs=2).predict([1, 2, 3]), r"shape \(points, 2\)"),
        (lambda: Network().compute_loss([1, 2], [1]), "x has 2 points, but y has 1"),
        (lambda: Network().compute_loss([1], [1e300]), "finite"),
        (lambda: Network(outputs=2, softmax=True).compute_loss([1], [2]), "from 0 to 1"),
        (lambda: Trainer(Network(), "newton"), "no optimizer"),
        (lambda: Trainer(Network(), batch_size=0), "batch_size must be"),
    ],
)
def test_invalid_arguments_are_named(invalid_call, message):
    with pytest.raises(ValueError, match=message):
        invalid_call()
