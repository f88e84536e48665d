"""Sequential importance sampling of a sentence's targets, and the gradient that the particles estimate.

Yang and Eisenstein (EMNLP 2013), "A log-linear model for unsupervised text normalization".
"""

from typing import NamedTuple

import numpy as np

from sims.arrays import F64Matrix, F64Vector, I32Matrix, I32Vector

from .channel import Channel, Weights


class TokenOptions(NamedTuple):
    """The candidate targets of one token."""

    targets: I32Vector
    #: Each target's row in the channel's table, or -1 for the unchanged token.
    rows: I32Vector
    #: theta . f(s, t), and log Z(t).
    scores: F64Vector
    log_z: F64Vector


class Particles(NamedTuple):
    """For each particle and token, the option that it took and its normalised weight after taking it."""

    paths: I32Matrix
    weights: F64Matrix


def sample_particles(options: list[TokenOptions], transitions: list[F64Matrix], random_values: F64Matrix) -> Particles:
    """Draw each t_n from the proposal Q, which is proportional to exp(theta . f(s_n, t_n)) P(t_n | t_n-1).

    `random_values` is [particle][n]. transitions[n] is log P(t_n | t_n-1), and the last leads to the end of the
    sentence. A weight is multiplied by P(s_n | t_n) P(t_n | t_n-1) / Q, which reduces to Q's normaliser over Z(t_n).
    """
    paths, log_weights = np.zeros(random_values.shape, np.int32), np.zeros(random_values.shape)
    previous = np.zeros(len(random_values), np.int32)
    for n, option in enumerate(options):
        proposal = option.scores + transitions[n][previous]
        if len(option.targets) == 1:
            log_total = proposal[:, 0]
        else:
            max_score = proposal.max(axis=1)
            cumulative = np.cumsum(np.exp(proposal - max_score[:, None]), axis=1)
            paths[:, n] = (cumulative < random_values[:, n, None] * cumulative[:, -1:]).sum(axis=1)
            log_total = max_score + np.log(cumulative[:, -1])
        previous = paths[:, n]
        log_weights[:, n] = log_total - option.log_z[previous]
    log_weights[:, -1:] += transitions[-1][previous]
    log_weights = np.cumsum(log_weights, axis=1)
    weights = np.exp(log_weights - log_weights.max(axis=0))
    return Particles(paths, weights / weights.sum(axis=0))


def estimate_gradient(
    channel: Channel, weights: Weights, options: list[TokenOptions], particles: Particles, random_values: F64Matrix
) -> Weights:
    """Estimate E[t | s](f(s, t) - E[s' | t] f(s', t)), with one draw of s' for each particle and token."""
    choices = list(zip(options, particles.paths.T, strict=True))
    observed_rows = np.concatenate([option.rows[path] for option, path in choices])
    sampled_rows = channel.sample_spellings(
        np.concatenate([option.targets[path] for option, path in choices]), weights, random_values.T.ravel()
    )
    particle_weights = np.tile(particles.weights[:, -1], len(options))
    rows, coefficients = (
        np.concatenate([observed_rows, sampled_rows]),
        np.concatenate([particle_weights, -particle_weights]),
    )
    rows, inverse = np.unique(rows, return_inverse=True)
    coefficients, is_respelling = np.bincount(inverse, coefficients).astype(np.float64), rows >= 0
    return Weights(
        coefficients[is_respelling] @ channel.features[rows[is_respelling]],
        rows[is_respelling],
        coefficients[is_respelling],
    )
