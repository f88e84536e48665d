"""Integrators of ordinary differential equations. Chaotic systems run for a short time only."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import math
from collections import namedtuple

import numpy as np
from numba import njit

Neuron = namedtuple("Neuron", "a b c d")


@njit
def evaluate_lorenz(state):
    x, y, z = state
    return np.array([10.0 * (y - x), x * (28.0 - z) - y, x * y - 8.0 / 3.0 * z])


@njit
def integrate_rk4(derivative, initial, duration, step_count):
    dt = duration / step_count
    trajectory = np.empty((step_count + 1, len(initial)))
    trajectory[0] = initial
    for index in range(step_count):
        state = trajectory[index]
        k1 = derivative(state)
        k2 = derivative(state + 0.5 * dt * k1)
        k3 = derivative(state + 0.5 * dt * k2)
        k4 = derivative(state + dt * k3)
        trajectory[index + 1] = state + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return trajectory


@njit("UniTuple(float64, 2)(float64, float64, float64, float64)", fastmath=True)
def compute_accelerations(angle1, angle2, velocity1, velocity2):
    sine, cosine = math.sin(angle1 - angle2), math.cos(angle1 - angle2)
    torque1 = -(velocity2**2) * sine - 2 * 9.81 * math.sin(angle1)
    torque2 = velocity1**2 * sine - 9.81 * math.sin(angle2)
    determinant = 2 - cosine**2
    return (torque1 - cosine * torque2) / determinant, (2 * torque2 - cosine * torque1) / determinant


@njit("float64[:](float64[:], float64, int64)", fastmath=True)
def integrate_double_pendulums(angles, dt, step_count):
    final_angles = np.empty(len(angles))
    for index, angle in enumerate(angles):
        angle1, angle2, velocity1, velocity2 = angle, angle, 0.0, 0.0
        for _ in range(step_count):
            acceleration1, acceleration2 = compute_accelerations(angle1, angle2, velocity1, velocity2)
            velocity1 += dt * acceleration1
            velocity2 += dt * acceleration2
            angle1 += dt * velocity1
            angle2 += dt * velocity2
        final_angles[index] = angle2
    return final_angles


@njit
def evaluate_van_der_pol(x, v, mu):
    return v, mu * (1 - x * x) * v - x


@njit
def integrate_adaptively(mu, duration, tolerance):
    """Use the Bogacki-Shampine pair of orders 3 and 2."""
    t, x, v, dt = 0.0, 2.0, 0.0, 0.01
    times, positions = [t], [x]
    while t < duration:
        dt = min(dt, duration - t)
        x1, v1 = evaluate_van_der_pol(x, v, mu)
        x2, v2 = evaluate_van_der_pol(x + dt / 2 * x1, v + dt / 2 * v1, mu)
        x3, v3 = evaluate_van_der_pol(x + 0.75 * dt * x2, v + 0.75 * dt * v2, mu)
        next_x, next_v = x + dt * (2 * x1 + 3 * x2 + 4 * x3) / 9, v + dt * (2 * v1 + 3 * v2 + 4 * v3) / 9
        x4, v4 = evaluate_van_der_pol(next_x, next_v, mu)
        error = dt * math.hypot(-5 * x1 + 6 * x2 + 8 * x3 - 9 * x4, -5 * v1 + 6 * v2 + 8 * v3 - 9 * v4) / 72
        if error <= tolerance:
            t, x, v = t + dt, next_x, next_v
            times.append(t)
            positions.append(x)
        dt *= min(4.0, max(0.2, 0.9 * (tolerance / (error + 1e-30)) ** (1 / 3)))
    return np.interp(np.linspace(0, duration, 50), np.array(times), np.array(positions))


@njit
def integrate_robertson(duration, step_count):
    """Use the backward Euler method, with Newton iterations."""
    dt = duration / step_count
    stoichiometry = np.array([[-1.0, 0.0, 1.0], [1.0, -1.0, -1.0], [0.0, 1.0, 0.0]])
    y = np.array([1.0, 0.0, 0.0])
    for _ in range(step_count):
        previous = y.copy()
        for _ in range(20):
            rates = np.array([0.04 * y[0], 3e7 * y[1] ** 2, 1e4 * y[1] * y[2]])
            gradients = np.array([[0.04, 0.0, 0.0], [0.0, 6e7 * y[1], 0.0], [0.0, 1e4 * y[2], 1e4 * y[1]]])
            residual = y - previous - dt * (stoichiometry @ rates)
            correction = np.linalg.solve(np.eye(3) - dt * (stoichiometry @ gradients), residual)
            y -= correction
            if np.linalg.norm(correction) < 1e-10:
                break
    return y


@njit
def simulate_izhikevich(neuron, currents, dt, step_count):
    v = np.full(len(currents), -65.0)
    u = neuron.b * v
    spike_counts = np.zeros(len(currents), dtype=np.int64)
    for _ in range(step_count):
        v += dt * (0.04 * v**2 + 5 * v + 140 - u + currents)
        u += dt * neuron.a * (neuron.b * v - u)
        fired = v >= 30
        v[fired] = neuron.c
        u[fired] += neuron.d
        spike_counts += fired
    return v, spike_counts


def create_neurons(size):
    return Neuron(0.02, 0.2, -65.0, 8.0), np.linspace(0, 20, size), 0.25, 200


PROGRAMS = {
    "lorenz": (integrate_rk4, lambda size: (evaluate_lorenz, np.ones(3), 2.0, size), 300, 30_000),
    "double_pendulum": (integrate_double_pendulums, lambda size: (np.linspace(0.1, 2, size), 0.005, 300), 5, 500),
    "van_der_pol": (integrate_adaptively, lambda size: (2.0, float(size), 1e-6), 15, 1_500),
    "robertson": (integrate_robertson, lambda size: (1.0, size), 12, 2_000),
    "izhikevich": (simulate_izhikevich, create_neurons, 64, 10_000),
}
