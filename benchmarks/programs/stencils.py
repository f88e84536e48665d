"""Finite differences on grids."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import numpy as np
from numba import njit, prange

VELOCITIES = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]])
WEIGHTS = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)


def create_bump(size):
    x = np.linspace(-1, 1, size)
    return np.exp(-20 * (x[:, None] ** 2 + (x[None, :] - 0.2) ** 2))


@njit
def diffuse_heat(initial, alpha, step_count):
    u = initial.copy()
    for _ in range(step_count):
        u[1:-1, 1:-1] += alpha * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1])
    return u


@njit(parallel=True, fastmath=True)
def propagate_wave(initial, courant, step_count):
    previous, current, following = initial.copy(), initial.copy(), np.zeros_like(initial)
    row_count, column_count = initial.shape
    for _ in range(step_count):
        for i in prange(1, row_count - 1):
            for j in range(1, column_count - 1):
                neighbors = current[i + 1, j] + current[i - 1, j] + current[i, j + 1] + current[i, j - 1]
                following[i, j] = 2 * current[i, j] - previous[i, j] + courant**2 * (neighbors - 4 * current[i, j])
        previous, current, following = current, following, previous
    return current


@njit
def compute_laplacian(z):
    return z[:-2, 1:-1] + z[2:, 1:-1] + z[1:-1, :-2] + z[1:-1, 2:] - 4 * z[1:-1, 1:-1]


@njit(cache=True)
def simulate_gray_scott(bump, step_count, feed=0.04, kill=0.06):
    u, v = 1 - 0.5 * bump, 0.25 * bump
    for _ in range(step_count):
        inner_u, inner_v = u[1:-1, 1:-1], v[1:-1, 1:-1]
        reaction = inner_u * inner_v * inner_v
        inner_u += 0.16 * compute_laplacian(u) - reaction + feed * (1 - inner_u)
        inner_v += 0.08 * compute_laplacian(v) + reaction - (feed + kill) * inner_v
    return u, v


@njit
def play_life(board, generation_count):
    row_count, column_count = board.shape
    for _ in range(generation_count):
        updated = np.zeros_like(board)
        for i in range(row_count):
            for j in range(column_count):
                neighbor_count = -board[i, j]
                for di in (-1, 0, 1):
                    for dj in (-1, 0, 1):
                        neighbor_count += board[(i + di) % row_count, (j + dj) % column_count]
                if neighbor_count == 3 or (neighbor_count == 2 and board[i, j] == 1):
                    updated[i, j] = 1
        board = updated
    return board


def create_board(size):
    return np.where(np.random.default_rng(1).random((size, size)) < 0.3, 1, 0), 4


@njit(fastmath=True)
def simulate_lattice_boltzmann(bump, omega, step_count):
    nx, ny = bump.shape
    f = (1 + 0.1 * bump).reshape(nx, ny, 1) * WEIGHTS
    streamed = np.empty_like(f)
    for _ in range(step_count):
        for x in range(nx):
            for y in range(ny):
                density = f[x, y].sum()
                ux = uy = 0.0
                for k in range(9):
                    ux += f[x, y, k] * VELOCITIES[k, 0] / density
                    uy += f[x, y, k] * VELOCITIES[k, 1] / density
                for k in range(9):
                    cx, cy = VELOCITIES[k]
                    cu = 3 * (cx * ux + cy * uy)
                    equilibrium = WEIGHTS[k] * density * (1 + cu + 0.5 * cu**2 - 1.5 * (ux**2 + uy**2))
                    streamed[(x + cx) % nx, (y + cy) % ny, k] = f[x, y, k] + omega * (equilibrium - f[x, y, k])
        f, streamed = streamed, f
    return f.sum(axis=2)


PROGRAMS = {
    "heat": (diffuse_heat, lambda size: (create_bump(size), 0.2, 20), 30, 300),
    "wave": (propagate_wave, lambda size: (create_bump(size), 0.5, 20), 48, 450),
    "gray_scott": (simulate_gray_scott, lambda size: (create_bump(size), 10), 24, 240),
    "life": (play_life, create_board, 40, 320),
    "lattice_boltzmann": (simulate_lattice_boltzmann, lambda size: (create_bump(size), 1.2, 5), 14, 140),
}
