"""The computation behind each topic. A run records its results by step, so that the timeline can return to any."""

from typing import NamedTuple

import numpy as np

from sims.arrays import F32Matrix, F32Vector, I32Vector
from sims.chance import uniform
from sims.network import Network, Trainer
from sims.network.attacks import compute_input_gradient, run_fgsm, run_pgd

from . import classifiers
from .classifiers import HELD_OUT_COUNT, HELD_OUT_SEED, NETWORK_NAMES, compute_accuracy, get_held_out_digits
from .digits import CLASS_COUNT, generate_digits

LEARNING_RATE = 0.005
DIGITS_PER_STEP, EVALUATION_ITERATIONS = 640, 10
#: The sum of the steps of a displayed PGD attack, in units of epsilon.
PATH_LENGTH = 1.5
#: The held-out digits that are shown during training.
EXAMPLE_INDICES = [20, 62, 13, 14, 17]
WIDTHS = (2, 4, 8, 16, 32, 64, 128, 256)


class Attack(NamedTuple):
    method: str
    epsilon: float
    iterations: int
    #: The class to aim for, or None for any wrong one.
    target: int | None

    def get_loss_labels(self, labels: I32Vector) -> I32Vector:
        return labels if self.target is None else np.full_like(labels, self.target)

    def perturb_images(
        self, network: Network, images: F32Matrix, labels: I32Vector, step: int, previous: F32Matrix | None = None
    ) -> F32Matrix:
        """Return `images` after `step` steps. PGD continues from `previous`, the result for `step - 1`, if given."""
        labels, targeted = self.get_loss_labels(labels), self.target is not None
        if self.method == "fgsm":
            return run_fgsm(network, images, labels, self.epsilon * (step / self.iterations), targeted=targeted)
        step_size = self.epsilon * min(1.0, PATH_LENGTH / self.iterations)
        count = step if previous is None else 1
        return run_pgd(network, images, labels, self.epsilon, step_size, count, targeted=targeted, start=previous)


class Outcome(NamedTuple):
    """One network's response to one attacked image."""

    #: The network's prediction for the clean image, which the attack treats as the label.
    label: int
    image: F32Vector
    perturbation: F32Vector
    #: The gradient at `image` of what the attack maximises.
    saliency: F32Vector
    probabilities: F32Vector


def attack_image(attack: Attack, images: F32Matrix, step: int) -> list[Outcome]:
    """Attack a batch of one image, separately for each pretrained network."""
    outcomes = []
    for network in classifiers.load_classifiers():
        labels = network.classify(images)
        attacked = attack.perturb_images(network, images, labels, step)
        gradient = compute_input_gradient(network, attacked, attack.get_loss_labels(labels))[0]
        saliency, probabilities = gradient if attack.target is None else -gradient, network.predict(attacked)[0]
        outcomes.append(Outcome(int(labels[0]), attacked[0], attacked[0] - images[0], saliency, probabilities))
    return outcomes


class AttackRun:
    """Attacks each held-out digit until it is misclassified. A row of `history` has each network's accuracy."""

    def __init__(self, attack: Attack) -> None:
        self.attack, self.step_count = attack, attack.iterations
        self.networks, self.digits = classifiers.load_classifiers(), get_held_out_digits()
        #: For each network, the indices of the digits that it has always classified correctly, and their iterates.
        self.remaining = [(np.arange(HELD_OUT_COUNT), self.digits.images) for _ in self.networks]
        self.history: list[list[float]] = []
        self.advance()

    def advance(self) -> None:
        step = len(self.history)
        for network_index, network in enumerate(self.networks):
            indices, iterates = self.remaining[network_index]
            labels = self.digits.labels[indices]
            if step:
                iterates = self.attack.perturb_images(network, self.digits.images[indices], labels, step, iterates)
            is_correct = network.classify(iterates) == labels
            self.remaining[network_index] = indices[is_correct], iterates[is_correct]
        self.history.append([len(indices) / HELD_OUT_COUNT for indices, _ in self.remaining])


class Examples(NamedTuple):
    """Some attacked digits, with a network's predictions for them and its saliency maps of the clean ones."""

    images: F32Matrix
    labels: I32Vector
    predictions: I32Vector
    saliency: F32Matrix


class TrainingRun:
    """Trains two networks from the same weights on the same digits. A row has each one's clean and robust accuracy."""

    step_count = 60

    def __init__(self, epsilon: float, training_epsilon: float, seed: int) -> None:
        self.epsilon, self.training_epsilon, self.seed = epsilon, training_epsilon, seed
        self.trainers = [
            Trainer(classifiers.create_classifier(seed=seed), "adam", LEARNING_RATE) for _ in NETWORK_NAMES
        ]
        self.history: list[list[float]] = []
        self.examples: list[list[Examples]] = []
        self._evaluate_networks()

    def advance(self) -> None:
        step = len(self.history)
        digits = generate_digits(HELD_OUT_SEED + self.seed * self.step_count + step, DIGITS_PER_STEP)
        for trainer, epsilon in zip(self.trainers, (0, self.training_epsilon), strict=True):
            # The rate decays linearly, so that the final accuracy is not mostly the noise of the last batches.
            trainer.rate = LEARNING_RATE * (1 - (step - 1) / self.step_count)
            classifiers.train_on_digits(trainer, digits, epsilon)
        self._evaluate_networks()

    def _evaluate_networks(self) -> None:
        (images, labels), row, examples = get_held_out_digits(), [], []
        for network in (trainer.network for trainer in self.trainers):
            attacked = classifiers.attack_digits(network, images, labels, self.epsilon, EVALUATION_ITERATIONS)
            row += [compute_accuracy(network, images, labels), compute_accuracy(network, attacked, labels)]
            attacked, example_labels = attacked[EXAMPLE_INDICES], labels[EXAMPLE_INDICES]
            saliency = compute_input_gradient(network, images[EXAMPLE_INDICES], example_labels)
            examples.append(Examples(attacked, example_labels, network.classify(attacked), saliency))
        self.history.append(row)
        self.examples.append(examples)


class WidthRun:
    """Trains a network of each of WIDTHS, an epoch a step. A row has the training accuracies, then the held-out."""

    step_count = 100

    def __init__(self, training_count: int, label_noise: float, seed: int) -> None:
        self.images, self.labels = generate_digits(HELD_OUT_SEED + 1 + seed, training_count)
        wrong_count = round(label_noise * training_count)
        offsets = 1 + (CLASS_COUNT - 1) * uniform(seed, wrong_count, 1)[:, 0]
        self.labels[:wrong_count] = (self.labels[:wrong_count] + offsets.astype(np.int32)) % CLASS_COUNT
        self.correct_label_fraction = 1 - wrong_count / training_count
        self.trainers = [Trainer(classifiers.create_classifier(width, seed), "adam", LEARNING_RATE) for width in WIDTHS]
        for trainer in self.trainers:
            trainer.set_data(self.images, self.labels)
        self.history = [self._evaluate_networks()]

    def advance(self) -> None:
        for trainer in self.trainers:
            classifiers.train_epoch(trainer)
        self.history.append(self._evaluate_networks())

    def _evaluate_networks(self) -> list[float]:
        datasets = (self.images, self.labels), get_held_out_digits()
        return [compute_accuracy(trainer.network, *dataset) for dataset in datasets for trainer in self.trainers]


Run = AttackRun | TrainingRun | WidthRun
