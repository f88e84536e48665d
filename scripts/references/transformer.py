"""Record PyTorch's answers for `sims.transformer`: `python scripts/references/transformer.py`. It needs torch."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import torch  # type: ignore[import-not-found]
from torch import nn

OUTPUT_PATH = Path(__file__).parents[2] / "tests" / "reference" / "transformer.json"
#: The fields of an Architecture, and the length of each sequence of the batch.
CASES = [
    ((28, 28, 32, 2, 4, True), (28, 5, 14)),
    ((11, 9, 16, 1, 2, False), (9, 1, 3)),
    ((48, 24, 48, 3, 1, True), (7, 6)),
]
LEARNING_RATE, UPDATE_COUNT, SAMPLES_PER_PARAMETER = 0.003, 3, 40
#: The submodule of nn.TransformerEncoderLayer for each parameter of a block.
SUBMODULES = {
    "attention_norm": "norm1.",
    "qkv": "self_attn.in_proj_",
    "projection": "self_attn.out_proj.",
    "perceptron_norm": "norm2.",
    "expansion": "linear1.",
    "contraction": "linear2.",
}


class Gpt(nn.Module):
    def __init__(
        self, vocabulary_size: int, context: int, width: int, layers: int, heads: int, is_causal: bool
    ) -> None:
        super().__init__()
        self.is_causal = is_causal
        self.tokens, self.positions = nn.Embedding(vocabulary_size, width), nn.Embedding(context, width)
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(width, heads, 4 * width, dropout=0, norm_first=True) for _ in range(layers)
        )
        self.output_norm, self.output = nn.LayerNorm(width), nn.Linear(width, vocabulary_size)

    def forward(self, tokens: list[int], positions: list[int]) -> Any:
        x = self.tokens(torch.tensor(tokens)) + self.positions(torch.tensor(positions))
        mask = torch.ones(len(tokens), len(tokens), dtype=torch.bool).triu(1) if self.is_causal else None
        for block in self.blocks:
            x = block(x, mask)
        return self.output(self.output_norm(x))

    def get_tensors(self) -> dict[str, list[Any]]:
        """Return the weight and the bias, if any, of each of livefig's parameters."""
        prefixes = {name: f"{name}." for name in ("tokens", "positions", "output_norm", "output")}
        for layer in range(len(self.blocks)):
            prefixes |= {f"{layer}.{name}": f"blocks.{layer}.{prefix}" for name, prefix in SUBMODULES.items()}
        tensors = dict(self.named_parameters())
        return {
            name: [tensors[prefix + kind] for kind in ("weight", "bias") if prefix + kind in tensors]
            for name, prefix in prefixes.items()
        }


def stack_tensors(tensors: list[Any]) -> np.ndarray:
    """Convert a weight and a bias to livefig's layout, in which the bias is the last row."""
    arrays = [tensor.detach().numpy() for tensor in tensors]
    return np.vstack([arrays[0].T, arrays[1]]) if len(arrays) == 2 else arrays[0].copy()


def sample_values(values: np.ndarray) -> list[float]:
    """Return evenly spread elements, then the norm and a weighted sum, which depend on every element."""
    flat = values.ravel()
    indices = np.linspace(0, flat.size - 1, SAMPLES_PER_PARAMETER).astype(int)
    summary = [np.linalg.norm(flat), flat @ np.cos(np.arange(flat.size)) / math.sqrt(flat.size)]
    return [float(f"{value:.7g}") for value in (*flat[indices], *summary)]


def record_case(architecture: tuple[Any, ...], lengths: tuple[int, ...]) -> dict[str, Any]:
    model, rng = Gpt(*architecture).double(), np.random.default_rng(0)
    for name, tensors in model.get_tensors().items():
        shape = stack_tensors(tensors).shape
        values = torch.tensor(0.3 * np.sin(np.arange(math.prod(shape)) ** 2 % 1009 + sum(name.encode())).reshape(shape))
        values[0] += name.endswith("norm")
        parts = [values] if len(tensors) == 1 else [values[:-1].T, values[-1]]
        for tensor, part in zip(tensors, parts, strict=True):
            tensor.data.copy_(part.reshape(tensor.shape))
    vocabulary_size, context = architecture[:2]
    examples = [
        [
            rng.integers(*limits, length).tolist()
            for limits in ((0, vocabulary_size), (0, context), (0, vocabulary_size))
        ]
        for length in lengths
    ]
    examples[0][2][:3] = [-1] * 3
    targets = torch.tensor([target for example in examples for target in example[2]])
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, betas=(0.9, 0.99), weight_decay=0.05)
    case: dict[str, Any] = {"architecture": architecture, "examples": examples, "losses": []}
    for update in range(UPDATE_COUNT):
        optimizer.zero_grad()
        logits = torch.cat([model(tokens, positions) for tokens, positions, _ in examples])
        loss = nn.functional.cross_entropy(logits, targets, ignore_index=-1)
        loss.backward()
        case["losses"].append(loss.item())
        if update == 0:
            case["logits"] = logits.detach().numpy().round(6).tolist()
            case["gradients"] = {
                name: sample_values(stack_tensors([tensor.grad for tensor in tensors]))
                for name, tensors in model.get_tensors().items()
            }
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    return case


def main() -> None:
    reference = {
        "package": "torch",
        "version": torch.__version__,
        "method": "nn.TransformerEncoderLayer(norm_first=True) in float64, trained by AdamW with clip_grad_norm_. "
        "Element i of a parameter is 0.3 sin(i² mod 1009 + the sum of its name's bytes), plus 1 for a norm's gain. "
        f"A gradient has {SAMPLES_PER_PARAMETER} evenly spread elements, its norm, and Σ g cos(i) / √n.",
        "learning_rate": LEARNING_RATE,
        "cases": [record_case(*case) for case in CASES],
    }
    OUTPUT_PATH.write_text(json.dumps(reference, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
