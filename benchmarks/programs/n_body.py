"""Particles that interact in pairs."""
# ruff: noqa: ANN001, ANN201
# mypy: ignore-errors

import math

import numpy as np
from numba import njit, prange


def create_bodies(count):
    generator = np.random.default_rng(1)
    return generator.random((count, 3)), 0.1 * generator.random((count, 3)), generator.random(count) / count


@njit(parallel=True, fastmath=True)
def compute_gravity(positions, masses, softening):
    accelerations = np.zeros_like(positions)
    for i in prange(len(masses)):
        for j in range(len(masses)):
            dx = positions[j, 0] - positions[i, 0]
            dy = positions[j, 1] - positions[i, 1]
            dz = positions[j, 2] - positions[i, 2]
            factor = masses[j] * (dx**2 + dy**2 + dz**2 + softening**2) ** -1.5
            accelerations[i, 0] += factor * dx
            accelerations[i, 1] += factor * dy
            accelerations[i, 2] += factor * dz
    return accelerations


@njit
def integrate_leapfrog(positions, velocities, masses, dt, step_count):
    for _ in range(step_count):
        positions = positions + 0.5 * dt * velocities
        velocities = velocities + dt * compute_gravity(positions, masses, 0.05)
        positions = positions + 0.5 * dt * velocities
    return positions, velocities


@njit
def compute_vortex_velocities(x, y, circulations):
    dx = x.reshape(-1, 1) - x
    dy = y.reshape(-1, 1) - y
    weights = circulations / (2 * np.pi * (dx**2 + dy**2 + 1e-3))
    return -(weights * dy).sum(axis=1), (weights * dx).sum(axis=1)


@njit(cache=True)
def compute_lennard_jones(positions, box_length, cutoff):
    forces = np.zeros_like(positions)
    energy = 0.0
    for i in range(len(positions) - 1):
        for j in range(i + 1, len(positions)):
            separation = positions[i] - positions[j]
            separation -= box_length * np.rint(separation / box_length)
            squared_distance = np.dot(separation, separation)
            if squared_distance < cutoff**2:
                inverse6 = 1.0 / squared_distance**3
                force = 24 * inverse6 * (2 * inverse6 - 1) / squared_distance * separation
                forces[i] += force
                forces[j] -= force
                energy += 4 * inverse6 * (inverse6 - 1)
    return forces, energy


def create_crystal(side):
    sites = np.indices((side, side, side)).reshape(3, -1).T
    return np.ascontiguousarray(1.2 * sites + 0.1 * np.random.default_rng(2).random(sites.shape)), 1.2 * side, 1.8


@njit
def align_flock(positions, headings, radius):
    """Take one step of the Vicsek model, with a spatial hash."""
    cells = {}
    successors = np.full(len(positions), -1)
    for i in range(len(positions)):
        key = (int(positions[i, 0] / radius), int(positions[i, 1] / radius))
        if key in cells:
            successors[i] = cells[key]
        cells[key] = i
    aligned = np.empty_like(headings)
    for i in range(len(positions)):
        x, y = positions[i]
        sine = cosine = 0.0
        for column in range(int(x / radius) - 1, int(x / radius) + 2):
            for row in range(int(y / radius) - 1, int(y / radius) + 2):
                if (column, row) not in cells:
                    continue
                j = cells[column, row]
                while j >= 0:
                    if math.hypot(positions[j, 0] - x, positions[j, 1] - y) < radius:
                        sine += math.sin(headings[j])
                        cosine += math.cos(headings[j])
                    j = successors[j]
        aligned[i] = math.atan2(sine, cosine)
    return aligned


def create_flock(count):
    generator = np.random.default_rng(3)
    return generator.random((count, 2)), generator.uniform(-3, 3, count), math.sqrt(2 / count)


@njit
def sum_tree_potential(tree, node, width, x, y):
    children, moments = tree
    mass = moments[node, 0]
    distance = math.sqrt((moments[node, 1] / mass - x) ** 2 + (moments[node, 2] / mass - y) ** 2 + 1e-4)
    if width < 0.6 * distance or children[node].max() == 0:
        return -mass / distance
    total = 0.0
    for child in children[node]:
        if child > 0:
            total += sum_tree_potential(tree, child, width / 2, x, y)
    return total


@njit
def compute_barnes_hut_potentials(positions, masses, depth):
    children = np.zeros((len(masses) * depth + 1, 4), dtype=np.int32)
    moments = np.zeros((len(children), 3))
    node_count = 1
    for (x, y), mass in zip(positions, masses):  # noqa: B905
        node = 0
        for level in range(depth + 1):
            moments[node, 0] += mass
            moments[node, 1] += mass * x
            moments[node, 2] += mass * y
            if level < depth:
                quadrant = (int(x * (2 << level)) & 1) + 2 * (int(y * (2 << level)) & 1)
                if children[node, quadrant] == 0:
                    children[node, quadrant] = node_count
                    node_count += 1
                node = children[node, quadrant]
    return np.array([sum_tree_potential((children, moments), 0, 1.0, x, y) for x, y in positions])


def create_tree_arguments(count):
    positions, _, masses = create_bodies(count)
    return positions[:, :2], masses, 7


PROGRAMS = {
    "leapfrog": (integrate_leapfrog, lambda size: (*create_bodies(size), 0.01, 4), 70, 700),
    "vortices": (compute_vortex_velocities, lambda size: tuple(np.random.default_rng(4).random((3, size))), 90, 900),
    "lennard_jones": (compute_lennard_jones, create_crystal, 3, 7),
    "vicsek": (align_flock, create_flock, 120, 10_000),
    "barnes_hut": (compute_barnes_hut_potentials, create_tree_arguments, 80, 3_000),
}
