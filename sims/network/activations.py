"""The activation functions and their derivatives."""

import numpy as np

from sims.arrays import F32Vector
from sims.kernels import inline

ACTIVATIONS = ("relu", "sigmoid", "tanh")
RELU, SIGMOID, TANH = range(3)

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
#: A minimax fit of tanh(x) / x by a ratio of quartics in x². Above TANH_SATURATION, tanh is 1 to within 3e-7.
P1, P2, P3, P4 = map(np.float32, (0.134437325, 3.57068557e-3, 2.18794872e-5, 1.52088557e-8))
Q1, Q2, Q3, Q4 = map(np.float32, (0.467770604, 2.61609796e-2, 3.40979387e-4, 8.51375166e-7))
TANH_SATURATION = np.float32(8)


@inline
def tanh(x: np.float32) -> np.float32:
    """Accurate to float32 precision. Unlike libm's tanh, this vectorises."""
    x = TANH_SATURATION if x > TANH_SATURATION else x
    x = -TANH_SATURATION if x < -TANH_SATURATION else x
    s = x * x
    return x * (ONE + s * (P1 + s * (P2 + s * (P3 + s * P4)))) / (ONE + s * (Q1 + s * (Q2 + s * (Q3 + s * Q4))))


@inline
def apply_activation(activation: int, preactivations: F32Vector, activations: F32Vector, count: int) -> None:
    """Compute the first `count` activations."""
    if activation == RELU:
        for i in range(count):
            activations[i] = ZERO if preactivations[i] < ZERO else preactivations[i]
    elif activation == SIGMOID:
        for i in range(count):
            activations[i] = HALF + HALF * tanh(HALF * preactivations[i])
    else:
        for i in range(count):
            activations[i] = tanh(preactivations[i])


@inline
def apply_activation_derivative(activation: int, activations: F32Vector, deltas: F32Vector, count: int) -> None:
    """Multiply `deltas` by the derivative, which is a function of the activation's output alone."""
    if activation == RELU:
        for i in range(count):
            deltas[i] *= ONE if activations[i] > ZERO else ZERO
    elif activation == SIGMOID:
        for i in range(count):
            deltas[i] *= activations[i] * (ONE - activations[i])
    else:
        for i in range(count):
            deltas[i] *= ONE - activations[i] * activations[i]
