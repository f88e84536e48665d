"""The digit classifiers, their held-out data, and standard and adversarial training."""

import functools
from pathlib import Path

import numpy as np

from sims.arrays import F32Matrix, I32Vector
from sims.network import Network, Trainer
from sims.network.attacks import run_pgd

from .digits import CLASS_COUNT, PIXEL_COUNT, Dataset, generate_digits

DATA_FILES = ["weights.bin"]
#: Little-endian float16, from scripts/train_digit_classifiers.py: the standard network, then the adversarial one.
WEIGHTS_PATH = Path(__file__).with_name("weights.bin")
NETWORK_NAMES = ("standard", "adversarial")
UNIT_COUNT, BATCH_SIZE, TRAINING_ITERATIONS = 64, 32, 5
#: The epsilon against which the stored adversarial network was trained.
PRETRAINED_EPSILON = 0.15
#: Training data have seeds above HELD_OUT_SEED.
HELD_OUT_SEED, HELD_OUT_COUNT = 0, 200


def create_classifier(unit_count: int = UNIT_COUNT, seed: int = 0) -> Network:
    return Network(unit_count, 1, "relu", seed, inputs=PIXEL_COUNT, outputs=CLASS_COUNT, softmax=True)


@functools.cache
def load_classifiers() -> list[Network]:
    """Return a pretrained network for each of NETWORK_NAMES."""
    networks = [create_classifier() for _ in NETWORK_NAMES]
    stored_weights = np.frombuffer(WEIGHTS_PATH.read_bytes(), "<f2").reshape(len(networks), -1)
    for network, weights in zip(networks, stored_weights, strict=True):
        network.weights[:] = weights
    return networks


@functools.cache
def get_held_out_digits() -> Dataset:
    return generate_digits(HELD_OUT_SEED, HELD_OUT_COUNT)


def compute_accuracy(network: Network, images: F32Matrix, labels: I32Vector) -> float:
    return int(np.count_nonzero(network.classify(images) == labels)) / len(labels)


def attack_digits(network: Network, images: F32Matrix, labels: I32Vector, epsilon: float, iterations: int) -> F32Matrix:
    """Run PGD with steps that can cross the epsilon-box, and then move along its side (Madry and others 2018)."""
    return run_pgd(network, images, labels, epsilon, epsilon * min(1.0, 2.5 / iterations), iterations)


def train_on_digits(trainer: Trainer, digits: Dataset, epsilon: float) -> None:
    """Make one pass over `digits`. If `epsilon` is positive, replace each batch by its adversarial examples first."""
    for start in range(0, len(digits.labels), BATCH_SIZE):
        images, labels = digits.images[start : start + BATCH_SIZE], digits.labels[start : start + BATCH_SIZE]
        if epsilon:
            images = attack_digits(trainer.network, images, labels, epsilon, TRAINING_ITERATIONS)
        trainer.set_data(images, labels)
        train_epoch(trainer)


def train_epoch(trainer: Trainer) -> None:
    trainer.train(work=1e12, max_epochs=trainer.epoch_count + 1)
