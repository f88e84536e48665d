"""Records PyTorch's outputs, input gradients and attacks in tests/reference/adversarial.json. It needs `torch`."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch  # type: ignore[import-not-found]

ROOT = Path(__file__).parents[2]
OUTPUT_PATH = ROOT / "tests" / "reference" / "adversarial.json"
WEIGHTS_PATH = ROOT / "sims" / "figures" / "adversarial" / "weights.bin"
EPSILON, STEP_SIZE, ITERATIONS = 0.125, 0.03125, 10
ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh, "sigmoid": torch.sigmoid}


def record_case(layers: list[Any], activation: str, levels: Any, labels: list[int]) -> dict[str, Any]:
    """Inputs are `levels` / 32, so that every iterate is exact in float32, and can be stored as an integer."""
    x, y = torch.tensor(levels / 32), torch.tensor(labels)

    def compute_logits(values: Any) -> Any:
        for index, (matrix, biases) in enumerate(layers):
            values = (ACTIVATIONS[activation](values) if index else values) @ torch.tensor(matrix) + torch.tensor(
                biases
            )
        return values

    def compute_gradient(values: Any) -> Any:
        values = values.clone().requires_grad_()
        loss = torch.nn.functional.cross_entropy(compute_logits(values), y, reduction="sum")
        return torch.autograd.grad(loss, values)[0]

    def run_attack(step_size: float, iterations: int) -> Any:
        iterate = x
        for _ in range(iterations):
            iterate = (
                (iterate + step_size * compute_gradient(iterate).sign()).clamp(x - EPSILON, x + EPSILON).clamp(0, 1)
            )
        return (32 * (iterate - x)).int().tolist()

    def round_rows(rows: Any) -> list[list[float]]:
        return [[float(f"{value:.6g}") for value in row] for row in rows.tolist()]

    return {
        "activation": activation,
        "levels": levels.tolist(),
        "labels": labels,
        "probabilities": round_rows(compute_logits(x).softmax(1)),
        "gradient": round_rows(compute_gradient(x)),
        "fgsm": run_attack(EPSILON, 1),
        "pgd": run_attack(STEP_SIZE, ITERATIONS),
        "targeted_pgd": run_attack(-STEP_SIZE, ITERATIONS),
    }


def record_classifiers() -> list[dict[str, Any]]:
    """The figure's networks, on a 1, a 7 and a 0 of straight lines."""
    images = np.zeros((3, 16, 16), int)
    images[0, 1:15, 7:9] = images[1, 1:3, 3:12] = images[1, 1:15, 10:12] = images[2, 1:15, 3:13] = 30
    images[2, 3:13, 5:11] = 0
    cases = []
    for rows in np.frombuffer(WEIGHTS_PATH.read_bytes(), "<f2").astype(float).reshape(2, -1, 64):
        layers = [(rows[:256], rows[256]), (rows[257:267].T, rows[267, :10])]
        cases.append(record_case(layers, "relu", images.reshape(3, -1), [1, 7, 0]))
    return cases


def record_small_network(activation: str, *sizes: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    layers = [(rng.normal(0, 0.6, (m, n)).round(2), rng.normal(0, 0.3, n).round(2)) for m, n in pairwise(sizes)]
    case = record_case(layers, activation, rng.integers(33, size=(3, sizes[0])), [0, 2, 1])
    return case | {"layers": [[part.tolist() for part in layer] for layer in layers]}


def main() -> None:
    reference = {
        "package": "torch",
        "version": torch.__version__,
        "method": "autograd of cross_entropy in float64, at levels / 32. An attack is its change to each level, with "
        f"epsilon {EPSILON}, and for PGD {ITERATIONS} steps of {STEP_SIZE} from the input.",
        "classifiers": record_classifiers(),
        "networks": [
            record_small_network("relu", 21, 6, 6, 3),
            record_small_network("tanh", 5, 18, 3),
            record_small_network("sigmoid", 18, 5, 5, 5, 4),
        ],
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
