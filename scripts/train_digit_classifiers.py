"""Trains the `adversarial` figure's two classifiers, writes their weights, and prints their held-out accuracy."""

import math

import numpy as np

from sims.figures.adversarial import classifiers
from sims.figures.adversarial.digits import generate_digits
from sims.network import Trainer

ROUND_COUNT, DIGITS_PER_ROUND, MAX_RATE = 200, 1600, 0.004
TEST_COUNT, TEST_ITERATIONS = 10_000, 20


def main() -> None:
    trainers = [Trainer(classifiers.create_classifier(), "adamw") for _ in classifiers.NETWORK_NAMES]
    for index in range(ROUND_COUNT):
        digits = generate_digits(classifiers.HELD_OUT_SEED + 1 + index, DIGITS_PER_ROUND)
        # The adversarial network's epsilon rises over the first tenth, which keeps its units from becoming inactive.
        epsilon = classifiers.PRETRAINED_EPSILON * min(1, 10 * index / ROUND_COUNT)
        for trainer, training_epsilon in zip(trainers, (0, epsilon), strict=True):
            trainer.rate = MAX_RATE * (1 + math.cos(math.pi * index / ROUND_COUNT)) / 2
            classifiers.train_on_digits(trainer, digits, training_epsilon)
    classifiers.WEIGHTS_PATH.write_bytes(np.array([trainer.network.weights for trainer in trainers], "<f2").tobytes())

    images, labels = generate_digits(classifiers.HELD_OUT_SEED, TEST_COUNT)
    for name, network in zip(classifiers.NETWORK_NAMES, classifiers.load_classifiers(), strict=True):
        for epsilon in (0, 0.05, 0.1, 0.15, 0.2, 0.3):
            attacked = classifiers.attack_digits(network, images, labels, epsilon, TEST_ITERATIONS)
            print(f"{name}, epsilon {epsilon}: {classifiers.compute_accuracy(network, attacked, labels):.1%}")


if __name__ == "__main__":
    main()
