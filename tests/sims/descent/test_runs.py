import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sims.descent import GRADIENT_FREE_METHODS, Formula, LineFit, run_gradient_free, run_optimizers, trajectory
from sims.numerics.optimizers import NAMES, create_basic_rule, create_rule

BOWL, ROSENBROCK = "0.5x^2 + 5y^2", "(1 - x)^2 + 100(y - x^2)^2"
XS, YS = np.array([1.0, 2, 4, 5, 7, 9]), np.array([2.0, 1, 4, 6, 5, 9])


def run_optimizer(text, start, steps=500, name="sgd", **arguments):
    return run_optimizers(Formula(text), [create_rule(name, **arguments)], start, steps)[0]


@given(st.lists(st.sampled_from(NAMES), max_size=10), st.floats(1e-5, 10), st.floats(-3, 3), st.integers(0, 60))
def test_parallel_runs_are_finite_and_independent(names, rate, x, steps):
    loss = Formula(ROSENBROCK)
    runs = run_optimizers(loss, [create_rule(name, lr=rate) for name in names], (x, 1), steps)
    for name, result in zip(names, runs, strict=True):
        assert np.isfinite(result.history).all()
        assert np.array_equal(result.path, trajectory(ROSENBROCK, name, (x, 1), result.step_count, lr=rate))
        assert np.array_equal(result.losses, loss.evaluate(*result.path.T))


@pytest.mark.parametrize("x", [0.3, 2.0, -3.5, 5.1, 99_999.0, 1e5, -3e11])
def test_sincos_gradient_at_any_magnitude(x):
    (result,) = run_optimizers(Formula("sin x + cos y"), [create_rule("sgd")], (x, x), 0)
    np.testing.assert_array_max_ulp(result.gradients[0], [np.cos(x), -np.sin(x)], 2)


@pytest.mark.parametrize(
    ("text", "start", "rate", "status"),
    [
        (BOWL, (-4, 1.5), 0.19, "converged"),
        (BOWL, (-4, 1.5), 0.2, "out of steps"),
        (BOWL, (-4, 1.5), 0.2001, "diverged"),
        (BOWL, (-4, 0.1), 0.201, "diverged"),
        (BOWL, (-4, 1.5), 0.202, "diverged"),
        (BOWL, (-4, 1.5), 5, "diverged"),
        (BOWL, (-4, 1.5), 1e-9, "out of steps"),
        (BOWL, (0, 0), 5, "converged"),
        ("1e-9(x^2 + y^2)", (1, 1), 0.1, "out of steps"),
        ("-exp(-x^2 - y^2)", (3, 3), 0.1, "out of steps"),
        ("(x - 5000)^2", (0, 0), 0.001, "out of steps"),
        ("x^2 - y^2", (1, 0.1), 0.01, "diverged"),
        ("|x|", (0.55, 0), 0.1, "out of steps"),
    ],
)
def test_run_status(text, start, rate, status):
    result = run_optimizer(text, start, lr=rate)
    assert (result.status, result.is_undefined) == (status, False)


@pytest.mark.parametrize("steps", [2, 7, 40, 500])
def test_growing_loss_is_divergence_at_any_length(steps):
    result = run_optimizer(BOWL, (0, 1.5), steps, lr=0.2005)
    assert result.status == "diverged" and result.losses[-1] > result.losses[0]


def test_bounded_oscillation_diverges_only_far_above_initial_loss():
    near, far = (run_optimizer(BOWL, (1e-4, 1e-4), 500, "rmsprop", lr=rate) for rate in (0.1, 30))
    assert near.losses[-1] > near.losses[0] and near.status == "out of steps"
    assert far.losses[-1] > 1000 and far.status == "diverged"


def test_run_continues_past_saddle():
    result = run_optimizer("x^2 - y^2 + y^4/4", (1, 1e-20), lr=0.1)
    assert result.status == "converged"
    assert result.path[-1] == pytest.approx([0, 2**0.5], abs=1e-4)


def test_run_stops_before_undefined_region():
    result = run_optimizer("ln x", (1, 0), lr=0.1)
    assert (result.status, result.is_undefined) == ("diverged", True)
    assert result.step_count > 0 and result.path[-1, 0] > 0
    for outside in [
        run_optimizer("ln x", (-1, 0)),
        *(run_gradient_free(Formula("ln x"), name, (-1, 0), 9) for name in GRADIENT_FREE_METHODS),
    ]:
        assert (outside.step_count, outside.is_undefined) == (0, True)


def test_momentum_displacement_is_beta_times_last_step():
    result = run_optimizer(BOWL, (-4, 1.5), 20, "momentum", lr=0.02, momentum=0.8)
    assert result.momentum_displacements[1:] == pytest.approx(0.8 * np.diff(result.path, axis=0))
    for name in ("sgd", "adagrad", "rmsprop"):
        assert not run_optimizers(Formula(BOWL), [create_basic_rule(name, 0.01, 0.9)], (1, 1), 9)[
            0
        ].momentum_displacements.any()


@pytest.mark.parametrize("name", GRADIENT_FREE_METHODS)
@pytest.mark.parametrize(
    ("text", "start", "minimiser"), [(ROSENBROCK, (-1.2, 1), (1, 1)), ("x ln x + |y|", (0.1, 2), (1 / np.e, 0))]
)
def test_gradient_free_finds_minimum(name, text, start, minimiser):
    loss = Formula(text)
    result = run_gradient_free(loss, name, start, 5000)
    assert result.status == "converged"
    assert result.path[0].tolist() == list(start)
    assert result.path[-1] == pytest.approx(minimiser, abs=5e-3)
    assert np.array_equal(result.losses, loss.evaluate(*result.path.T))
    assert name == "evolution" or (np.diff(result.losses) <= 0).all()


@pytest.mark.parametrize("name", GRADIENT_FREE_METHODS)
def test_gradient_free_status_and_seed(name):
    for text in ("x + y", "-exp(x^2)"):
        unbounded = run_gradient_free(Formula(text), name, (0, 0), 500)
        assert unbounded.status == "diverged" and np.isfinite(unbounded.history).all()
    short, longer, other = (
        run_gradient_free(Formula(BOWL), name, (3, 1), n, seed=seed) for n, seed in [(5, 1), (9, 1), (5, 2)]
    )
    assert (short.status, short.step_count, len(short.probes)) == ("out of steps", 5, 6)
    assert np.array_equal(short.path, longer.path[:6])
    assert np.array_equal(short.path, other.path) == (name == "nelder_mead")


def test_nelder_mead_expands_on_linear_loss():
    assert run_gradient_free(Formula("x + 2y"), "nelder_mead", (0, 0), 1, scale=1).path[1].tolist() == [1.5, -2]


@pytest.mark.parametrize("standardise", [False, True])
def test_line_fit_converges_to_least_squares(standardise):
    fit = LineFit(XS, YS, standardise)
    assert fit.get_line(*fit.minimiser) == pytest.approx(np.polyfit(XS, YS, 1))
    assert fit.evaluate_at(2, -1) == pytest.approx(np.mean((np.polyval(fit.get_line(2, -1), XS) - YS) ** 2))
    assert run_optimizers(fit, [create_rule("momentum", lr=0.02)], (0, 0), 500)[0].path[-1] == pytest.approx(
        fit.minimiser, abs=1e-3
    )
    assert np.allclose(fit.hessian(0, 0), 2 * np.eye(2)) == standardise


@pytest.mark.parametrize("batch_size", [1, 2, 4])
def test_minibatch_coverage_and_gradients(batch_size):
    fit = LineFit(XS, YS, batch_size=batch_size)
    indices, result = fit.get_batch_indices(12), run_optimizers(fit, [create_rule("sgd", lr=0.005)], (0, 0), 11)[0]
    assert (np.sort(indices.reshape(-1, 6)) == np.arange(6)).all()
    errors = result.path[:, :1] * XS[indices] + result.path[:, 1:] - YS[indices]
    assert result.gradients == pytest.approx(2 * np.stack([errors * XS[indices], errors], 1).mean(axis=2))


def test_line_fit_with_constant_x():
    assert LineFit([0.1] * 3, [1, 2, 3], standardise=True).minimiser == pytest.approx((0, 2))
