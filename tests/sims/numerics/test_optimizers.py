import numpy as np
import pytest
from reference_data import load_reference

from sims import kernel
from sims.arrays import F32Matrix, F32Vector, F64Vector
from sims.descent import trajectory
from sims.numerics import optimizers
from sims.numerics.optimizers import update_weights

PROBLEMS = load_reference("optimizers")["problems"]


@kernel
def update_float32(rule: F64Vector, step: int, weights: F32Vector, gradient: F32Vector, state: F32Matrix) -> None:
    update_weights(rule, step, weights, gradient, state)


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["formula"])
def test_trajectories_match_pytorch(problem):
    assert {run["optimizer"] for run in problem["runs"]} == set(optimizers.NAMES)
    for run in problem["runs"]:
        path = trajectory(problem["formula"], run["optimizer"], problem["start"], 200, **run["hyperparameters"])
        assert path.shape == (201, 2)
        assert path[0].tolist() == problem["start"]
        for expected in run["trajectory"]:
            assert path[expected["step"]] == pytest.approx(expected["point"], abs=1e-12)


@pytest.mark.parametrize(
    ("name", "arguments", "displacements"),
    [
        ("sgd", {}, [2e-3, 2e-3]),
        ("momentum", {}, [2e-3, 3.8e-3]),
        ("nesterov", {}, [3.8e-3, 5.42e-3]),
        ("adagrad", {}, [1e-2, 1e-2 / 2**0.5]),
        ("rmsprop", {}, [0.1, 0.01 / 0.0199**0.5]),
        ("adam", {}, [1e-3, 1e-3]),
        ("adamw", {}, [1e-3 + 1e-5, 1e-3 + 1e-5 * (1 - 1.01e-3)]),
        ("adamax", {}, [2e-3, 2e-3]),
        ("sgd", {"lr": 1, "momentum": 0.5, "dampening": 0.25}, [2, 2.5]),
        ("sgd", {"lr": 1, "dampening": 0.25}, [2, 2]),
        ("sgd", {"lr": 1, "momentum": 0.5, "nesterov": True}, [3, 3.5]),
        ("sgd", {"lr": 0.1, "weight_decay": 1, "maximize": True}, [-0.1, -0.09]),
        ("adagrad", {"lr": 1, "lr_decay": 1, "initial_accumulator_value": 5}, [2 / 3, 1 / 13**0.5]),
        ("rmsprop", {"lr": 1, "alpha": 0.5, "centered": True, "momentum": 0.5}, [2, 1 + 2 / 0.75**0.5]),
        ("adam", {"lr": 1, "betas": (0, 0), "weight_decay": 1}, [1, 1]),
        ("adam", {"lr": 1, "betas": (0, 0), "weight_decay": 1, "amsgrad": True}, [1, 2 / 3]),
        ("adamax", {"lr": 1, "betas": (0, 0.9), "weight_decay": 1}, [1, 2 / 2.7]),
    ],
)
def test_first_two_steps_on_constant_gradient(name, arguments, displacements):
    assert -np.diff(trajectory("2x", name, (1, 0), 2, **arguments)[:, 0]) == pytest.approx(displacements, rel=1e-6)


@pytest.mark.parametrize("name", optimizers.NAMES)
def test_float32_matches_float64_without_subnormals(name):
    rule, weights = optimizers.create_rule(name, lr=0.01), np.full(37, 3, np.float32)
    state = np.zeros((optimizers.STATE_ROWS, 37), np.float32)
    for step in range(1, 21):
        update_float32(rule, step, weights, 2 * weights, state)
    assert weights == pytest.approx(trajectory("x^2", name, (3, 0), 20, lr=0.01)[-1, 0], rel=1e-5)
    for step in range(21, 1200):
        update_float32(rule, step, weights, 0 * weights, state)
    assert not np.any((state != 0) & (abs(state) < np.finfo(np.float32).tiny))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"optimizer": "lion"}, "no optimizer 'lion'"),
        ({"rate": 1}, "no argument 'rate'"),
        ({"lr": -1}, "lr must"),
        ({"lr": float("nan")}, "lr must"),
        ({"lr": "0.1"}, "lr must"),
        ({"betas": 0.9}, "two numbers"),
        ({"betas": (0.9, 1)}, "below 1"),
        ({"optimizer": "nesterov", "dampening": 0.1}, "dampening"),
        ({"start": (1, 2, 3)}, "start must"),
        ({"start": (1, float("inf"))}, "start must"),
        ({"steps": -1}, "steps must"),
        ({"steps": 10**9}, "steps must"),
        ({"formula": "x +"}, "at character 4"),
        ({"formula": None}, "must be text"),
    ],
)
def test_invalid_arguments_are_named(changes, message):
    with pytest.raises(ValueError, match=message):
        trajectory(**{"formula": "x", "optimizer": "adam", "start": (0, 0), "steps": 1, **changes})


def test_trajectory_is_never_truncated():
    assert trajectory("x", "sgd", np.array([1, 2]), 0).tolist() == [[1, 2]]
    path = trajectory("x^4", "sgd", (5, 0), 50, lr=1)
    assert path.shape == (51, 2)
    assert not np.isfinite(path[-1, 0])
