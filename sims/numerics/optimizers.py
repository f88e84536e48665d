"""Eight optimizers, with the update rules, argument names and defaults of `torch.optim`.

`create_rule` validates the hyperparameters and packs them into a vector. A kernel passes that to `update_weights`,
which is compiled for the dtype of the weights: float64 for a point on a surface, float32 for a network.
"""

import math
import numbers
from typing import Any

import numpy as np

from sims.arrays import F64Vector
from sims.kernels import inline

_SGD: dict[str, Any] = {"lr": 1e-3, "momentum": 0.0, "dampening": 0.0, "nesterov": False}
_ADAM: dict[str, Any] = {"lr": 1e-3, "betas": (0.9, 0.999), "eps": 1e-8}
#: Each optimizer's arguments. `momentum` and `nesterov` are PyTorch's SGD with the customary momentum of 0.9.
DEFAULTS: dict[str, dict[str, Any]] = {
    name: {"weight_decay": 0.0, "maximize": False, **specific_defaults}
    for name, specific_defaults in {
        "sgd": _SGD,
        "momentum": {**_SGD, "momentum": 0.9},
        "nesterov": {**_SGD, "momentum": 0.9, "nesterov": True},
        "adagrad": {"lr": 1e-2, "lr_decay": 0.0, "initial_accumulator_value": 0.0, "eps": 1e-10},
        "rmsprop": {"lr": 1e-2, "alpha": 0.99, "eps": 1e-8, "momentum": 0.0, "centered": False},
        "adam": {**_ADAM, "amsgrad": False},
        "adamw": {**_ADAM, "amsgrad": False, "weight_decay": 1e-2},
        "adamax": {**_ADAM, "lr": 2e-3},
    }.items()
}
NAMES = tuple(DEFAULTS)
#: Display names.
LABELS = dict(zip(NAMES, ("SGD", "Momentum", "Nesterov", "Adagrad", "RMSprop", "Adam", "AdamW", "Adamax"), strict=True))
SGD, MOMENTUM, NESTEROV, ADAGRAD, RMSPROP, ADAM, ADAMW, ADAMAX = range(8)

#: The fields of a rule. BETA1 is `momentum` or `betas[0]`, and BETA2 is `alpha` or `betas[1]`. VARIANT is `nesterov`,
#: `centered` or `amsgrad`.
ALGORITHM, LR, BETA1, BETA2, EPS, WEIGHT_DECAY, DAMPENING, LR_DECAY, INITIAL_ACCUMULATOR, VARIANT, MAXIMIZE = range(11)
RULE_SIZE = 11
_FIELD_INDICES = {
    **{"lr": LR, "momentum": BETA1, "alpha": BETA2, "eps": EPS, "weight_decay": WEIGHT_DECAY, "maximize": MAXIMIZE},
    **{"dampening": DAMPENING, "lr_decay": LR_DECAY, "initial_accumulator_value": INITIAL_ACCUMULATOR},
    **dict.fromkeys(("nesterov", "centered", "amsgrad"), VARIANT),
}
#: The state of each weight: its first moment, its second moment, and one more value for a variant.
STATE_ROWS = 3


def create_rule(name: str, **hyperparameters: Any) -> F64Vector:
    """Pack an optimizer for `update_weights`, or raise a ValueError that names the invalid argument."""
    if name not in NAMES:
        raise ValueError(f"There is no optimizer {name!r}. Choose from {', '.join(NAMES)}.")
    rule = np.zeros(RULE_SIZE)
    rule[ALGORITHM] = NAMES.index(name)
    for key, value in (DEFAULTS[name] | hyperparameters).items():
        if key not in DEFAULTS[name]:
            raise ValueError(f"{name} has no argument {key!r}. It takes {', '.join(sorted(DEFAULTS[name]))}.")
        if key != "betas":
            rule[_FIELD_INDICES[key]] = _check_hyperparameter(key, value)
        elif np.shape(value) == (2,):
            rule[BETA1], rule[BETA2] = (_check_hyperparameter("Each of betas", beta, upper_bound=1) for beta in value)
        else:
            raise ValueError(f"betas must be two numbers; got {value!r}.")
    if hyperparameters.get("nesterov", name == "nesterov") and rule[DAMPENING]:
        raise ValueError(f"Nesterov momentum needs a dampening of 0; got {rule[DAMPENING]:g}.")
    return rule


def create_basic_rule(name: str, learning_rate: float, momentum: float) -> F64Vector:
    """Create a rule with other arguments at their defaults. `momentum` applies only if `has_momentum`."""
    if "betas" in DEFAULTS.get(name, ()):
        return create_rule(name, lr=learning_rate, betas=(momentum, DEFAULTS[name]["betas"][1]))
    return (
        create_rule(name, lr=learning_rate, momentum=momentum)
        if has_momentum(name)
        else create_rule(name, lr=learning_rate)
    )


def has_momentum(name: str) -> bool:
    """Return whether `create_basic_rule` uses `momentum` for this optimizer. In the Adam family it is beta1."""
    return name in ("momentum", "nesterov", "adam", "adamw", "adamax")


def _check_hyperparameter(key: str, value: Any, upper_bound: float = math.inf) -> float:
    if not isinstance(value, numbers.Real | np.bool_) or not 0 <= float(value) < upper_bound:
        limit = f" and below {upper_bound:g}" if upper_bound < math.inf else ""
        raise ValueError(f"{key} must be a finite number, at least 0{limit}; got {value!r}.")
    return float(value)


@inline
def update_weights(rule: F64Vector, step: int, weights: Any, gradient: Any, state: Any) -> None:
    """Take one step in place. `step` counts from 1.

    `state` has the dtype of `weights` and the shape (STATE_ROWS, len(weights)), and starts as zeros.
    """
    beta_powers = _integer_power(rule[BETA1], step), _integer_power(rule[BETA2], step)
    apply_update(rule, step, beta_powers, weights, gradient, state)


@inline
def advance_beta_powers(rule: F64Vector, beta_powers: F64Vector) -> tuple[float, float]:
    """Multiply `beta_powers`, which start as ones, by the betas and return them. Only the Adam family uses them."""
    if rule[ALGORITHM] >= ADAM:
        beta_powers[0], beta_powers[1] = (
            _flush_tiny(beta_powers[0] * rule[BETA1], 1e-100),
            _flush_tiny(beta_powers[1] * rule[BETA2], 1e-100),
        )
    return beta_powers[0], beta_powers[1]


@inline
def apply_update(
    rule: F64Vector, step: int, beta_powers: tuple[float, float], weights: Any, gradient: Any, state: Any
) -> None:
    """`update_weights` with precomputed beta ** `step`. With few weights, those powers dominate the cost."""
    dtype = weights.dtype.type
    algorithm, variant = int(rule[ALGORITHM]), rule[VARIANT] != 0
    lr, beta1, beta2, eps = dtype(rule[LR]), dtype(rule[BETA1]), dtype(rule[BETA2]), dtype(rule[EPS])
    complement1, complement2 = dtype(1 - rule[BETA1]), dtype(1 - rule[BETA2])
    sign = dtype(-1 if rule[MAXIMIZE] else 1)
    decay = dtype(0 if algorithm == ADAMW else rule[WEIGHT_DECAY])
    # Arithmetic on subnormal numbers is many times slower, so decaying averages are flushed to zero first.
    tiny = dtype(1e-30 if weights.itemsize == 4 else 1e-290)

    if algorithm <= NESTEROV:
        gradient_weight = dtype(1 - rule[DAMPENING] if step > 1 and beta1 else 1)
        for i in range(len(weights)):
            g = sign * gradient[i] + decay * weights[i]
            state[0, i] = velocity = _flush_tiny(beta1 * state[0, i] + gradient_weight * g, tiny)
            weights[i] -= lr * (g + beta1 * velocity if variant else velocity)
    elif algorithm == ADAGRAD:
        lr, initial = dtype(rule[LR] / (1 + (step - 1) * rule[LR_DECAY])), dtype(rule[INITIAL_ACCUMULATOR])
        for i in range(len(weights)):
            g = sign * gradient[i] + decay * weights[i]
            state[1, i] = accumulator = state[1, i] + g * g
            weights[i] -= lr * g / (np.sqrt(initial + accumulator) + eps)
    elif algorithm == RMSPROP:
        centering = complement2 if variant else dtype(0)
        for i in range(len(weights)):
            g = sign * gradient[i] + decay * weights[i]
            state[1, i] = v = _flush_tiny(beta2 * state[1, i] + complement2 * g * g, tiny)
            state[2, i] = m = _flush_tiny(beta2 * state[2, i] + centering * g, tiny)
            state[0, i] = velocity = _flush_tiny(beta1 * state[0, i] + g / (np.sqrt(v - m * m) + eps), tiny)
            weights[i] -= lr * velocity
    elif algorithm == ADAMAX:
        lr = dtype(rule[LR] / (1 - beta_powers[0]))
        for i in range(len(weights)):
            g = sign * gradient[i] + decay * weights[i]
            state[0, i] = m = _flush_tiny(beta1 * state[0, i] + complement1 * g, tiny)
            state[1, i] = u = _maximum(beta2 * state[1, i], abs(g) + eps)
            weights[i] -= lr * m / u
    else:
        # Bias correction, since both moments start at zero.
        lr = dtype(rule[LR] / (1 - beta_powers[0]))
        v_correction = dtype(1 / math.sqrt(1 - beta_powers[1]))
        decay_factor = dtype(1 - rule[LR] * rule[WEIGHT_DECAY] if algorithm == ADAMW else 1)
        amsgrad = dtype(1 if variant else 0)
        for i in range(len(weights)):
            g = sign * gradient[i] + decay * weights[i]
            state[0, i] = m = _flush_tiny(beta1 * state[0, i] + complement1 * g, tiny)
            state[1, i] = v = _flush_tiny(beta2 * state[1, i] + complement2 * g * g, tiny)
            state[2, i] = v = _maximum(amsgrad * state[2, i], v)
            weights[i] = decay_factor * weights[i] - lr * m / (np.sqrt(v) * v_correction + eps)


@inline
def _flush_tiny(value: Any, tiny: Any) -> Any:
    return tiny - tiny if abs(value) < tiny else value


@inline
def _maximum(a: Any, b: Any) -> Any:
    return a if a > b else b


@inline
def _integer_power(base: float, exponent: int) -> float:
    """Raise a `base` below 1 to `exponent` by squaring, with no subnormal intermediate values."""
    result = 1.0
    while exponent:
        result *= base if exponent & 1 else 1.0
        base = _flush_tiny(base * base, 1e-100)
        exponent >>= 1
    return result
