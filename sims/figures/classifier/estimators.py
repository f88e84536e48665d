"""Five classifiers with one interface: `fit`, `predict_proba` for query points, and `predict_proba_grid` for a map."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from sims.arrays import F32Cube, F32Vector, F64Matrix, I32Vector
from sims.chance import sample_indices
from sims.learning import neighbours, svm
from sims.learning.bayes import fit_gaussians
from sims.learning.linalg import matmul
from sims.learning.logistic_regression import fit_softmax
from sims.learning.softmax import softmax
from sims.network import Network, Trainer
from sims.tables import MAX_ROWS

from . import decision_maps
from .features import Features
from .knn_grid import MAX_CLASSES
from .knn_update import KnnMap, fill_map


class Hyperparameters(NamedTuple):
    """The settings of one model. `model` is a key of ESTIMATORS."""

    model: str
    k: int = 15
    features: str = "plain"
    degree: int = 2
    bumps: int = 1
    cost: float = 10.0
    smoothing: float = 0.0
    width: float = 0.3
    units: int = 12
    seed: int = 0

    def create_estimator(self) -> Estimator:
        return ESTIMATORS[self.model](self)


class ParamRange(NamedTuple):
    """The hyperparameter that controls a model's complexity, and some of its values, from the simplest model up."""

    name: str
    label: str
    values: tuple[float, ...]


class Estimator:
    """A subclass's hooks see at least two classes, in `encoded_labels`, which are consecutive from 0."""

    #: The fields of `params` that it uses.
    param_names: ClassVar[tuple[str, ...]]
    param_range: ParamRange
    #: A model whose cost is superlinear in the number of samples is fitted to a subsample of this size.
    max_samples = MAX_ROWS
    #: The approximate time in a browser to fit 500 samples, or for one call of `partial_fit`.
    cost_ms = 0.5
    #: The smallest probability that can be distinguished from 0.
    min_probability = 1e-100
    #: Whether `partial_fit` must be called again.
    is_training = False

    def __init__(self, params: Hyperparameters) -> None:
        self.params = params
        self.classes = np.zeros(0, np.intp)

    @property
    def title(self) -> str:
        raise NotImplementedError

    def fit(self, samples: F64Matrix, labels: I32Vector) -> None:
        """Fit to `samples`, with a warm start from the previous fit where that helps."""
        indices = sample_indices(1, len(samples), self.max_samples)
        is_present = np.bincount(labels[indices], minlength=MAX_CLASSES) > 0
        self.samples = samples[indices]
        self.encoded_labels = (np.cumsum(is_present, dtype=np.int32) - 1)[labels[indices]]
        previous_classes, self.classes, self.is_training = self.classes, np.flatnonzero(is_present), False
        if len(self.classes) > 1:
            self._fit(have_classes_changed=not np.array_equal(previous_classes, self.classes))

    def partial_fit(self) -> None:
        """Continue an iterative fit."""

    def predict_proba(self, queries: F64Matrix) -> F64Matrix:
        """Return the probabilities of all four classes, indexed by class and query."""
        probabilities = np.zeros((MAX_CLASSES, len(queries)))
        probabilities[self.classes] = self._predict_proba(queries) if len(self.classes) > 1 and len(queries) else 1
        return probabilities

    def predict_proba_grid(self, xs: F32Vector, ys: F32Vector) -> F32Cube:
        """Return the probability of each of `classes`, indexed by class, row and column. Do not modify the result."""
        probabilities = np.empty((len(self.classes), len(ys), len(xs)), np.float32)
        if len(self.classes) > 1:
            self._fill_proba_grid(xs, ys, probabilities)
        else:
            probabilities.fill(1)
        return probabilities

    def _fit(self, have_classes_changed: bool) -> None:
        pass

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        raise NotImplementedError

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        raise NotImplementedError


class KNeighbours(Estimator):
    """The k nearest points vote."""

    param_names = ("k",)
    param_range = ParamRange("k", "Neighbours, k", (99, 61, 31, 15, 9, 5, 3, 1))

    def __init__(self, params: Hyperparameters) -> None:
        super().__init__(params)
        self.min_probability = 0.5 / params.k
        self._last_map: KnnMap | None = None

    @property
    def title(self) -> str:
        return f"{self.params.k} nearest neighbours" if self.params.k > 1 else "The nearest neighbour"

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        return neighbours.compute_vote_fractions(
            self.samples, self.encoded_labels, len(self.classes), queries, self.params.k
        ).T

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        knn_map = KnnMap(self.samples, self.encoded_labels, self.params.k, xs, ys, probabilities)
        fill_map(knn_map, self._last_map)
        self._last_map = knn_map


class LogisticRegression(Estimator):
    """Each class's score is a weighted sum of features."""

    param_names = ("features", "degree", "bumps", "cost")

    def __init__(self, params: Hyperparameters) -> None:
        super().__init__(params)
        self.features, self.param_range = {
            "plain": (Features(), ParamRange("cost", "Cost of errors, C", (0.001, 0.01, 0.1, 1, 10, 100))),
            "polynomial": (Features(params.degree), ParamRange("degree", "Degree", (1, 2, 3, 4, 5, 6, 7, 8))),
            "radial": (Features(1, params.bumps), ParamRange("bumps", "Bumps each way", (1, 2, 3, 4, 5, 6))),
        }[params.features]
        self.max_samples = MAX_ROWS if self.features.size < 10 else 2000
        self.cost_ms = 1 + self.features.size**2 / 100
        self.weights: Any = None

    @property
    def title(self) -> str:
        name = "Softmax regression" if len(self.classes) > 2 else "Logistic regression"
        features = {"plain": "", "polynomial": f", degree {self.params.degree}", "radial": ", radial"}
        return name + features[self.params.features]

    def _fit(self, have_classes_changed: bool) -> None:
        features = self.features.transform(self.samples)[:-1].T
        self.weights = fit_softmax(features, self.encoded_labels, len(self.classes), self.params.cost, self.weights)

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        return softmax(matmul(self.weights, self.features.transform(queries)), axis=0)

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        decision_maps.evaluate_separable(
            self.weights, self.features.compute_factors(0, xs), self.features.compute_factors(1, ys), probabilities
        )


class GaussianNB(Estimator):
    """Each class is a normal distribution with a diagonal covariance."""

    title = "Gaussian naive Bayes"
    param_names = ("smoothing",)
    param_range = ParamRange("smoothing", "Smoothing", (10, 3, 1, 0.3, 0.1, 0))
    #: A class of one point would have a region too small to see.
    MIN_VARIANCE = 0.01**2

    def _fit(self, have_classes_changed: bool) -> None:
        fitted = fit_gaussians(self.samples, self.encoded_labels, len(self.classes))
        variances = fitted.variances + self.params.smoothing * self.samples.var(axis=0)
        self.gaussians = fitted._replace(variances=np.maximum(variances, self.MIN_VARIANCE))

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        return softmax(self.gaussians.predict_joint_log_proba(queries).T, axis=0)

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        log_priors, means, variances = self.gaussians
        x_factors, y_factors = (
            -((values - means[:, [axis]]) ** 2 / variances[:, [axis]] + np.log(variances[:, [axis]])) / 2
            for axis, values in enumerate((xs, ys))
        )
        weights, y_factors = np.tile(np.eye(len(means)), 2), y_factors + log_priors[:, None]
        x_factors = np.vstack([x_factors, np.ones_like(x_factors)])
        y_factors = np.vstack([np.ones_like(y_factors), y_factors])
        decision_maps.evaluate_separable(weights, x_factors, y_factors, probabilities)


class SVC(Estimator):
    """One-versus-rest support vector machines. With two classes, one machine and its negation serve both."""

    param_names = ("width", "cost")
    param_range = ParamRange("width", "Kernel width", (2, 1, 0.5, 0.3, 0.15, 0.08, 0.04))
    max_samples, cost_ms = 1000, 3.0
    #: The scores are not probabilities. They are multiplied by this, and then treated as log odds.
    LOGIT_SCALE = 1.2

    @property
    def title(self) -> str:
        return f"Support vector machine, width {self.params.width:.2g}"

    def _fit(self, have_classes_changed: bool) -> None:
        width, cost, count = self.params.width, self.params.cost, len(self.classes)
        fits = [svm.fit(self.samples, self.encoded_labels == code, width, cost) for code in range(count == 2, count)]
        weights = self.LOGIT_SCALE * np.array([np.append(*fitted) for fitted in fits])
        #: The indices in `samples` of the support vectors.
        self.support = np.flatnonzero(weights[:, :-1].any(axis=0))
        self.weights = weights[:, np.append(self.support, -1)]

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        centers, width = self.samples[self.support], self.params.width
        scores = [svm.decision_function(centers, row[:-1], row[-1], width, queries) for row in self.weights]
        return softmax(np.array([-scores[0], *scores] if len(scores) == 1 else scores, float), axis=0)

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        centers, width = self.samples[self.support], self.params.width
        decision_maps.evaluate_gaussians(self.weights, centers, width, xs, ys, probabilities)


class MLP(Estimator):
    """One hidden layer of tanh units, trained by Adam at a learning rate that decays linearly to 0."""

    param_names = ("units",)
    param_range = ParamRange("units", "Hidden units", (1, 2, 3, 5, 8, 12, 24, 48))
    UPDATE_COUNT, INITIAL_RATE, BUDGET_NS, cost_ms = 4000, 0.05, 2e5, 0.6

    @property
    def title(self) -> str:
        units = f"{self.params.units} unit{'s' * (self.params.units > 1)}"
        return f"Neural network, {'learning' if self.is_training else units}"

    def _fit(self, have_classes_changed: bool) -> None:
        if have_classes_changed:
            network = Network(
                self.params.units, seed=self.params.seed, inputs=2, outputs=len(self.classes), softmax=True
            )
            self.trainer = Trainer(network, "adam", seed=self.params.seed)
        self.trainer.set_data(self.samples, self.encoded_labels)
        self.final_update, self.is_training = self.trainer.update_count + self.UPDATE_COUNT, True

    def partial_fit(self) -> None:
        self.trainer.rate = self.INITIAL_RATE * (self.final_update - self.trainer.update_count) / self.UPDATE_COUNT
        self.trainer.train(self.BUDGET_NS)
        self.is_training = self.trainer.update_count < self.final_update and not self.trainer.has_diverged

    def _predict_proba(self, queries: F64Matrix) -> F64Matrix:
        return self.trainer.network.predict(queries).T

    def _fill_proba_grid(self, xs: F32Vector, ys: F32Vector, probabilities: F32Cube) -> None:
        network = self.trainer.network
        decision_maps.evaluate_mlp(network.get_layers(network.weights), xs, ys, probabilities)


ESTIMATORS: dict[str, type[Estimator]] = {
    "knn": KNeighbours,
    "logistic": LogisticRegression,
    "bayes": GaussianNB,
    "svm": SVC,
    "network": MLP,
}
