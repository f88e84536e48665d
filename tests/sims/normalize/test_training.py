"""Sampling and the gradient against exact sums over a tiny vocabulary, then training on real words."""

import itertools

import numpy as np
import pytest

from sims.chance import uniform
from sims.normalize import Normaliser, Weights, tokenise
from sims.normalize.candidates import PRIOR_VECTOR, Candidates
from sims.normalize.channel import Channel
from sims.normalize.sampling import TokenOptions, estimate_gradient, sample_particles

#: Three targets, and the candidates of each of three spellings. The sentence is x, target 2 itself, y, x.
CANDIDATE_TARGETS = {"x": [0, 1], "y": [0, 1, 2], "z": [2, 1]}
SENTENCE = ["x", 2, "y", "x"]
FEATURES = {s: uniform(ord(s), len(targets), len(PRIOR_VECTOR)) for s, targets in CANDIDATE_TARGETS.items()}
CHANNEL = Channel({s: Candidates(np.int32(targets), FEATURES[s]) for s, targets in CANDIDATE_TARGETS.items()})
#: P(next | previous), where 3 is the start and the end.
BIGRAMS = uniform(5, 4, 4) / uniform(5, 4, 4).sum(axis=1, keepdims=True)
THETA = np.concatenate([uniform(6, 1, len(PRIOR_VECTOR))[0] - 0.5, 2 * uniform(7, 1, 7)[0] - 1])
WEIGHTS = Weights(THETA[: len(PRIOR_VECTOR)], np.arange(7, dtype=np.int32), THETA[len(PRIOR_VECTOR) :])
CHOICES = [CANDIDATE_TARGETS.get(s, [s]) for s in SENTENCE]
PARTICLE_COUNT = 100_000


def compute_exp_scores(theta):
    """exp(theta . f(s, t)) for every pair that can occur."""
    pairs = [
        (s, t, row) for s, targets in CANDIDATE_TARGETS.items() for t, row in zip(targets, FEATURES[s], strict=True)
    ]
    table = {(s, t): np.exp(f @ theta[: len(f)] + theta[len(f) + n]) for n, (s, t, f) in enumerate(pairs)}
    return table | {(t, t): 1 for t in range(3)}


def compute_emission(s, t, theta=THETA):
    return compute_exp_scores(theta)[s, t] / sum(
        value for (_, other), value in compute_exp_scores(theta).items() if other == t
    )


def compute_joint(targets, theta=THETA):
    language = np.prod([BIGRAMS[pair] for pair in itertools.pairwise([3, *targets, 3])])
    return language * np.prod([compute_emission(s, t, theta) for s, t in zip(SENTENCE, targets, strict=True)])


def compute_likelihood(theta=THETA):
    return sum(compute_joint(targets, theta) for targets in itertools.product(*CHOICES))


def draw_particles(count):
    options = []
    for s, targets in zip(SENTENCE, map(np.int32, CHOICES), strict=True):
        rows = np.int32(CHANNEL.spelling_rows.get(s, [-1]))
        scores = CHANNEL.compute_scores(rows, WEIGHTS) * (rows >= 0)
        options.append(TokenOptions(targets, rows, scores, np.log1p(CHANNEL.compute_partition(targets, WEIGHTS))))
    transitions = [np.log(BIGRAMS[np.ix_(a, b)]) for a, b in itertools.pairwise([[3], *CHOICES, [3]])]
    return options, sample_particles(options, transitions, uniform(1, count, len(SENTENCE)))


def test_importance_weight_formula():
    _, particles = draw_particles(10)
    expected = np.ones((10, len(SENTENCE)))
    for k, path in enumerate(particles.paths):
        previous = 3
        for n, s in enumerate(SENTENCE):
            t = CHOICES[n][path[n]]
            proposal = {other: compute_exp_scores(THETA)[s, other] * BIGRAMS[previous, other] for other in CHOICES[n]}
            expected[k, n:] *= compute_emission(s, t) * BIGRAMS[previous, t] / (proposal[t] / sum(proposal.values()))
            previous = t
        expected[k, -1] *= BIGRAMS[previous, 3]
    assert len(np.unique(particles.paths, axis=0)) > 3
    assert particles.weights == pytest.approx(expected / expected.sum(axis=0), abs=1e-12)


def test_particles_converge_to_posterior():
    _, particles = draw_particles(PARTICLE_COUNT)
    for path in itertools.product(*(range(len(targets)) for targets in CHOICES)):
        exact = (
            compute_joint([targets[index] for targets, index in zip(CHOICES, path, strict=True)]) / compute_likelihood()
        )
        assert particles.weights[(particles.paths == path).all(axis=1), -1].sum() == pytest.approx(exact, abs=0.01)


def test_sampled_gradient_matches_finite_differences():
    perturbations = 1e-6 * np.eye(len(THETA))
    exact = [
        np.log(compute_likelihood(THETA + delta) / compute_likelihood(THETA - delta)) / 2e-6 for delta in perturbations
    ]
    gradient = estimate_gradient(
        CHANNEL, WEIGHTS, *draw_particles(PARTICLE_COUNT), uniform(2, PARTICLE_COUNT, len(SENTENCE))
    )
    assert gradient.rows.tolist() == list(range(7))
    assert np.abs(exact).max() > 0.3
    assert [*gradient.shared, *gradient.pairs] == pytest.approx(exact, abs=0.015)


TEXT = ["i want a lil bit", "just a lil more", "a lil while ago", "my lil brother", "it is a lil late", "", "hi there"]


def train_normaliser(epoch_count=8, penalty=0.1, seed=0):
    normaliser = Normaliser(map(tokenise, TEXT), slang=False)
    weights = normaliser.initial_weights
    for step in range(epoch_count * len(TEXT)):
        weights = normaliser.train(step % len(TEXT), weights, seed + step, penalty=penalty)
    return normaliser, weights


def test_learnt_pair_generalises_to_ambiguous_context():
    normaliser, weights = train_normaliser()
    assert normaliser.get_pair_weights(weights)[0][:2] == ("lil", "little")
    assert normaliser.decode(["lil", "man"]).words != ["little", "man"]
    assert normaliser.decode(["lil", "man"], weights).words == ["little", "man"]


def test_training_is_deterministic_and_preserves_initial_weights():
    (normaliser, first), (_, repeated), (_, other) = train_normaliser(), train_normaliser(), train_normaliser(seed=100)
    assert (
        normaliser.get_pair_weights(first)
        == normaliser.get_pair_weights(repeated)
        != normaliser.get_pair_weights(other)
    )
    assert normaliser.get_pair_weights(normaliser.initial_weights) == []
    assert (
        list(normaliser.get_feature_weights(normaliser.initial_weights).values())
        == PRIOR_VECTOR.tolist()
        != first.shared.tolist()
    )


def test_penalty_zeroes_weights():
    counts = [len(train_normaliser(penalty=penalty)[1].pairs) for penalty in (0, 1, 20)]
    assert counts[0] > counts[1] > counts[2] == 0
    with pytest.raises(ValueError, match="penalty"):
        train_normaliser(penalty=float("nan"))


def test_shared_weights_stay_near_priors():
    assert train_normaliser(epoch_count=60)[1].shared == pytest.approx(PRIOR_VECTOR, abs=0.1)
