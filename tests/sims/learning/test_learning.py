"""The regressions and classifiers of sims.learning, against scikit-learn and the optimality conditions."""

import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from reference_data import load_reference

from sims import learning
from sims.learning import linalg
from sims.learning.logistic_regression import fit_softmax
from sims.learning.softmax import softmax

REFERENCE = load_reference("learning")
SEEDS = st.integers(0, 10**6)


def load_cases(method):
    return [case | REFERENCE["datasets"][case["dataset"]] for case in REFERENCE[method]["cases"]]


def create_ill_conditioned_problem(seed):
    """Tall or wide, with columns that are tiny, huge, far from 0, constant, repeated or full of ties."""
    rng = np.random.default_rng(seed)
    row_count, column_count = rng.integers(2, 30), rng.integers(1, 14)
    X, y = rng.normal(size=(row_count, column_count)), rng.normal(size=row_count)
    if seed % 3 == 0:
        X, y = X.round(), y.round()
    if seed % 3 == 1:
        X = (X + rng.choice([0, 100], column_count)) * 10.0 ** rng.integers(-4, 5, column_count)
    if seed % 4 == 0:
        X = np.column_stack([X, np.full(row_count, 0.1), X[:, 0], -X[:, -1]])
    return X, y


@pytest.mark.parametrize(("method", "parameter"), [("ridge", "alpha"), ("lasso", "alpha"), ("logistic", "C")])
def test_coefficients_match_scikit_learn(method, parameter):
    for case in load_cases(method):
        coef, intercept = getattr(learning, method)(case["X"], case["y"], case[parameter])
        assert_allclose([*coef, intercept], [*case["coef"], case["intercept"]], rtol=0, atol=1e-9)
        assert (coef == 0).tolist() == [value == 0 for value in case["coef"]]


@pytest.mark.parametrize("method", ["gaussian_nb", "multinomial_nb"])
def test_probabilities_match_scikit_learn(method):
    for case in load_cases(method):
        arguments = {name: case[name] for name in ("X", "y", "queries", "alpha") if name in case}
        assert_allclose(getattr(learning, method)(**arguments), case["probabilities"], rtol=0, atol=1e-12)


@example(48, 0.3)
@given(SEEDS, st.sampled_from([0, 1e-6, 1e-2, 0.3]))
def test_lasso_satisfies_kkt_conditions(seed, alpha):
    X, y = create_ill_conditioned_problem(seed)
    coef, intercept = learning.lasso(X, y, alpha)
    correlations = (X - X.mean(axis=0)).T @ (y - X @ coef - intercept) / len(y)
    tolerance = 1e-9 * (X.std(axis=0) + 1e-6)
    assert (abs(correlations) <= alpha + tolerance).all()
    assert (abs(correlations - alpha * np.sign(coef)) <= tolerance)[coef != 0].all()


@given(SEEDS, st.sampled_from([0, 1e-6, 1, 1e4]))
def test_ridge_gradient_is_zero(seed, alpha):
    X, y = create_ill_conditioned_problem(seed)
    coef, intercept = learning.ridge(X, y, alpha)
    correlations = (X - X.mean(axis=0)).T @ (y - X @ coef - intercept)
    assert (abs(correlations - alpha * coef) <= 1e-7 * (X.std(axis=0) + 1e-6)).all()


@example(118, 1e3, 2)
@given(SEEDS, st.sampled_from([1e-4, 1, 1e3]), st.integers(2, 4))
def test_logistic_gradient_is_zero(seed, C, class_count):
    X, _ = create_ill_conditioned_problem(seed)
    codes = np.arange(len(X), dtype=np.int32) % class_count
    weights = fit_softmax(X, codes, class_count, C)
    residuals = np.eye(class_count)[codes] - softmax(X @ weights[:, :-1].T + weights[:, -1])
    fitted = slice(1 if codes.max() == 1 else 0, None)
    assert_allclose(residuals.sum(axis=0), 0, atol=1e-7)
    assert (
        abs(residuals.T @ (X - X.mean(axis=0)) - weights[:, :-1] / C)[fitted] <= 1e-6 * (X.std(axis=0) + 1e-6)
    ).all()


def test_unpenalised_ridge_has_minimum_norm():
    x = np.array([0.1, 0.7, 1.3, 2.9])
    coef, intercept = learning.ridge(np.column_stack([x, x, np.full(4, 0.1)]), 4 * x + 1, 0)
    assert_allclose([*coef, intercept], [2, 2, 0, 1], atol=1e-12)


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_column_scales_spanning_20_orders(method):
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1e-10, 1, 1e10]
    assert_allclose(getattr(learning, method)(X, X @ [1e10, 2, 3e-10], 0)[0], [1e10, 2, 3e-10], rtol=1e-9)


@pytest.mark.parametrize("C", [1, 1e6, 1e30])
def test_separable_logistic_weight(C):
    (weight,), intercept = learning.logistic([[-1], [1]], ["ham", "spam"], C)
    assert weight == pytest.approx(2 * C / (1 + np.exp(weight)), rel=1e-9)
    assert intercept == pytest.approx(0, abs=1e-9)


def test_warm_start_does_not_change_solution():
    data = REFERENCE["datasets"]["blobs"]
    X, codes = np.array(data["X"]), np.array(data["y"], np.int32)
    cold = fit_softmax(X, codes, 3, 10)
    for start in (1.1 * cold, -1e6 * cold):
        assert_allclose(fit_softmax(X, codes, 3, 10, start), cold, atol=1e-9)


def test_gaussian_nb_ignores_constant_feature():
    case = load_cases("gaussian_nb")[1]
    X, queries = np.insert(case["X"], 0, 0.1, axis=1), np.insert(case["queries"], 0, 1e9, axis=1)
    assert_allclose(learning.gaussian_nb(X, case["y"], queries), case["probabilities"], atol=1e-12)


def test_naive_bayes_degenerate_inputs():
    assert learning.gaussian_nb([[0], [1]], ["b", "a"], [[0.1], [0.5]]).tolist() == [[0, 1], [0.5, 0.5]]
    assert learning.gaussian_nb([[0], [1]], [7, 7], [[3]]).tolist() == [[1]]
    assert learning.multinomial_nb([[0], [1]], [0, 1], []).shape == (0, 2)


def test_unsmoothed_zero_count_excludes_class():
    actual = learning.multinomial_nb([[9, 0, 0], [1, 1, 0]], [0, 1], [[1, 0, 0], [9, 1, 0], [9, 0, 1]], 0)
    assert_allclose(actual, [[2 / 3, 1 / 3], [0, 1], [0.5, 0.5]])


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("ridge", ([], [], 1), "X has no points"),
        ("ridge", ([1, 2], [1, 2], 1), "a row for each point"),
        ("ridge", ([[1], [2, 3]], [1, 2], 1), "rows of equal length"),
        ("ridge", ([[1], [None]], [1, 2], 1), "X[1, 0] is missing"),
        ("lasso", ([[1], [2]], [1, np.inf], 1), "y[1] is beyond"),
        ("lasso", ([[1], [2]], [1], 1), "each of the 2 rows"),
        ("lasso", ([[1]], [1], -1), "alpha must be"),
        ("logistic", ([[1], [2]], [0, 1], 0), "C must be"),
        ("logistic", ([[1], [2]], [1, 1], 1), "at least two classes"),
        ("logistic", ([[1], [2]], [1, np.nan], 1), "y[1] is missing"),
        ("gaussian_nb", ([[1], [2]], [1, "a"], [[1]]), "all numbers or all text"),
        ("gaussian_nb", ([[1, 2]], [0], [[1]]), "rows of 2 numbers"),
        ("multinomial_nb", ([[1]], [0], [[-1]], 1), "queries[0, 0] is negative"),
    ],
)
def test_invalid_input_is_named(method, arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        getattr(learning, method)(*arguments)


@given(st.integers(2, 60), st.integers(2, 10), SEEDS)
def test_folds_are_balanced_and_stratified(count, folds, seed):
    codes = np.random.default_rng(seed).integers(0, 3, count)
    fold_of = learning.deal(count, folds, seed, codes)
    for subset in (fold_of, *(fold_of[codes == code] for code in range(3))):
        assert np.ptp(np.bincount(subset, minlength=folds)) <= 1


def test_leave_one_out_error_of_mean():
    y = np.array([1.0, 4, 2, 8, 5])
    actual = learning.cross_validate(learning.deal(5, 9), lambda train, test: np.mean((y[test] - y[train].mean()) ** 2))
    assert actual.mean == pytest.approx(y.var() * (5 / 4) ** 2)
    with pytest.raises(ValueError, match="at least 2 points"):
        learning.cross_validate(learning.deal(1, 5), max)


@given(SEEDS)
def test_factorisations_match_lapack(seed):
    X, y = create_ill_conditioned_problem(3 * seed + 2)
    left, values, right = linalg.svd(X)
    assert_allclose(linalg.matmul(left * values, right), X, atol=1e-12)
    assert_allclose(values, np.linalg.svd(X, compute_uv=False), atol=1e-12)
    assert_allclose(linalg.gram_matrix(linalg.compute_qr_triangle(X.T)), X.T @ X, atol=1e-11)
    system = linalg.gram_matrix(X) + np.eye(len(X))
    assert_allclose(linalg.solve_semidefinite(system, y), np.linalg.solve(system, y), atol=1e-11)


def test_deal_stratifies_list_of_labels():
    assert sorted(learning.deal(4, 2, 0, list("abab"))[::2]) == [0, 1]
