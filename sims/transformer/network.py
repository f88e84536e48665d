"""A GPT with normalisation before each sublayer (Radford et al. 2019, section 2.3), and ReLU in place of GELU.

Python calls one short kernel for each operation, since a browser optimises a kernel only between calls.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sims import chance
from sims.arrays import F32Matrix, F32Vector, I32Vector

from .attention import backpropagate_attention, compute_attention
from .linear import TILE_COLUMNS, TILE_ROWS, Linear
from .rowwise import LayerNorm, apply_relu, backpropagate_relu, compute_cross_entropy, gather_rows, scatter_rows

#: A target that does not count towards the loss.
IGNORED = -1
#: The width of a block's perceptron, as a multiple of the model's.
EXPANSION = 4
#: The initial standard deviation of an embedding, and of a linear layer's weights times √fan_in.
EMBEDDING_DEVIATION, LINEAR_DEVIATION = 0.5, 0.25


class Architecture(NamedTuple):
    vocabulary_size: int
    #: The number of position embeddings, and the maximum length of a sequence.
    context: int
    width: int = 32
    layer_count: int = 2
    head_count: int = 4
    is_causal: bool = True


class Example(NamedTuple):
    """One sequence. `targets[i]` is the token that should follow `tokens[i]`, or IGNORED."""

    tokens: Sequence[int]
    positions: Sequence[int]
    targets: Sequence[int] = ()


def get_parameter_shapes(architecture: Architecture) -> dict[str, tuple[int, int]]:
    """Return each parameter's shape. A linear layer's last row is its bias, and a norm has a gain and a bias."""
    vocabulary_size, context, width, layer_count, head_count, _ = architecture
    for name, value in zip(Architecture.__annotations__, architecture[:-1], strict=False):
        if not isinstance(value, int) or value < 1:
            raise ValueError(f"{name} must be a positive integer; got {value!r}")
    if width % TILE_COLUMNS or width % (4 * head_count):
        raise ValueError(f"width must be a multiple of 8 and of 4 * head_count = {4 * head_count}; got {width}")
    shapes = {"tokens": (vocabulary_size, width), "positions": (context, width)}
    for layer in range(layer_count):
        shapes |= {
            f"{layer}.attention_norm": (2, width),
            f"{layer}.qkv": (width + 1, 3 * width),
            f"{layer}.projection": (width + 1, width),
            f"{layer}.perceptron_norm": (2, width),
            f"{layer}.expansion": (width + 1, EXPANSION * width),
            f"{layer}.contraction": (EXPANSION * width + 1, width),
        }
    # The columns beyond vocabulary_size are padding, and have no effect.
    padded_size = vocabulary_size + -vocabulary_size % TILE_COLUMNS
    return shapes | {"output_norm": (2, width), "output": (width + 1, padded_size)}


class Block:
    """Attention, which moves information between tokens, and then a perceptron, which works on each alone."""

    def __init__(self, model: Transformer, layer: int) -> None:
        _, context, self.width, _, head_count, self.is_causal = model.architecture
        self.attention_norm = model.create_norm(f"{layer}.attention_norm")
        self.perceptron_norm = model.create_norm(f"{layer}.perceptron_norm")
        self.qkv, self.projection, self.expansion, self.contraction = (
            model.create_linear(f"{layer}.{name}") for name in ("qkv", "projection", "expansion", "contraction")
        )
        self.attention = np.zeros((model.max_rows, head_count, context), np.float32)
        self._mixed, self._d_qkv = np.zeros_like(self.projection.output), np.zeros_like(self.qkv.output)

    def forward(self, stream: F32Vector, update: F32Vector, starts: I32Vector, row_count: int) -> F32Vector:
        """Add `update` and then the attention's output to `stream`. Return the perceptron's output."""
        qkv = self.qkv.forward(self.attention_norm.forward(stream, update, row_count), row_count)
        compute_attention(self._mixed, self.attention, qkv, starts, self.width, self.is_causal)
        update = self.projection.forward(self._mixed, row_count)
        hidden = self.expansion.forward(self.perceptron_norm.forward(stream, update, row_count), row_count)
        apply_relu(hidden, row_count * EXPANSION * self.width)
        return self.contraction.forward(hidden, row_count)

    def backward(self, d_stream: F32Vector, starts: I32Vector, row_count: int) -> None:
        """Convert `d_stream` from the gradient after this block to that before it."""
        d_hidden = self.contraction.backward(d_stream, row_count)
        backpropagate_relu(d_hidden, self.expansion.output, row_count * EXPANSION * self.width)
        self.perceptron_norm.backward(d_stream, self.expansion.backward(d_hidden, row_count), row_count)
        d_mixed, d_qkv = self.projection.backward(d_stream, row_count), self._d_qkv
        backpropagate_attention(d_qkv, d_mixed, self.attention, self.qkv.output, starts, self.width, self.is_causal)
        self.attention_norm.backward(d_stream, self.qkv.backward(d_qkv, row_count), row_count)


class Transformer:
    """`parameters` and `gradients` are named views of the flat arrays `weights` and `gradient`."""

    def __init__(self, architecture: Architecture, max_batch_size: int = 8, seed: int = 0) -> None:
        shapes = get_parameter_shapes(architecture)
        if max_batch_size < 1:
            raise ValueError(f"max_batch_size must be at least 1; got {max_batch_size}")
        self.architecture, self.max_batch_size, self.seed = architecture, max_batch_size, seed
        self.max_rows = math.ceil(max_batch_size * architecture.context / TILE_ROWS) * TILE_ROWS
        offsets = [0, *accumulate(map(math.prod, shapes.values()))]
        self.weights = chance.normal(seed, offsets[-1], 1)[:, 0].astype(np.float32)
        self.gradient = np.zeros_like(self.weights)
        self.parameters, self.gradients = (
            {name: flat[offsets[i] : offsets[i + 1]].reshape(shape) for i, (name, shape) in enumerate(shapes.items())}
            for flat in (self.weights, self.gradient)
        )
        self._scale_initial_weights()
        self.blocks = [Block(self, layer) for layer in range(architecture.layer_count)]
        self._norm, self._output = self.create_norm("output_norm"), self.create_linear("output")
        self._stream, self._embedded, self._d_stream = np.zeros((3, self.max_rows * architecture.width), np.float32)
        self._d_logits = np.zeros_like(self._output.output)
        self._logits = self._output.output.reshape(self.max_rows, -1)[:, : architecture.vocabulary_size]

    def _scale_initial_weights(self) -> None:
        for name, values in self.parameters.items():
            if name.endswith("norm"):
                values[0], values[1] = 1, 0
            elif name in ("tokens", "positions"):
                values *= EMBEDDING_DEVIATION
            else:
                values *= LINEAR_DEVIATION / math.sqrt(len(values) - 1)
                values[-1] = 0

    def create_linear(self, name: str) -> Linear:
        row_count, width = self.parameters[name].shape
        return Linear(self.parameters[name].ravel(), self.gradients[name].ravel(), row_count - 1, width, self.max_rows)

    def create_norm(self, name: str) -> LayerNorm:
        return LayerNorm(self.parameters[name].ravel(), self.gradients[name].ravel(), self.max_rows)

    @property
    def parameter_count(self) -> int:
        """The number of weights, without the padding."""
        row_count, padded_size = self.parameters["output"].shape
        return len(self.weights) - row_count * (padded_size - self.architecture.vocabulary_size)

    def forward(self, examples: Sequence[Example]) -> F32Matrix:
        """Return the logits of the next token, with a row for each token of `examples`. The next call overwrites it."""
        self._load_batch(examples)
        width, row_count, update = self.architecture.width, len(self._tokens), self._embedded
        gather_rows(self._stream, self.parameters["tokens"].ravel(), self._tokens, width)
        gather_rows(update, self.parameters["positions"].ravel(), self._positions, width)
        for block in self.blocks:
            update = block.forward(self._stream, update, self._starts, row_count)
        self._output.forward(self._norm.forward(self._stream, update, row_count), row_count)
        return self._logits[:row_count]

    def compute_loss(self, examples: Sequence[Example]) -> float:
        """Return the mean cross-entropy of the targets, in nats."""
        vocabulary_size = self.architecture.vocabulary_size
        targets: list[int] = []
        self.forward(examples)
        for example in examples:
            if len(example.targets) != len(example.tokens):
                raise ValueError(f"an example has {len(example.tokens)} tokens but {len(example.targets)} targets")
            targets.extend(example.targets)
        target_array = _convert_indices("targets", targets, IGNORED, vocabulary_size)
        output = self._output
        return compute_cross_entropy(self._d_logits, output.output, target_array, vocabulary_size, output.fan_out)

    def compute_gradient(self, examples: Sequence[Example]) -> float:
        """Return the loss, and write its gradient to `gradient`."""
        loss = self.compute_loss(examples)
        width, row_count, d_stream = self.architecture.width, len(self._tokens), self._d_stream
        d_stream.fill(0)
        self._norm.backward(d_stream, self._output.backward(self._d_logits, row_count), row_count)
        for block in reversed(self.blocks):
            block.backward(d_stream, self._starts, row_count)
        scatter_rows(self.gradients["tokens"].ravel(), d_stream, self._tokens, width)
        scatter_rows(self.gradients["positions"].ravel(), d_stream, self._positions, width)
        return loss

    def get_predictions(self) -> list[int]:
        """Return the most probable next token for each row of the last forward pass."""
        return self._logits[: len(self._tokens)].argmax(axis=1).tolist()

    def get_attention(self) -> np.ndarray:
        """Return weights[layer, head, query, key] for the first example of the last forward pass."""
        length = int(self._starts[1])
        weights = np.array([block.attention[:length, :, :length] for block in self.blocks]).transpose(0, 2, 1, 3)
        # A masked entry is never written, so it may be left from an earlier batch.
        return weights * np.tri(length, dtype=np.float32) if self.architecture.is_causal else weights

    def _load_batch(self, examples: Sequence[Example]) -> None:
        """Pack and validate `examples`, since the kernels check no index."""
        if not 1 <= len(examples) <= self.max_batch_size:
            raise ValueError(f"a batch must have 1 to {self.max_batch_size} examples; got {len(examples)}")
        vocabulary_size, context = self.architecture[:2]
        tokens: list[int] = []
        positions: list[int] = []
        starts = [0]
        for example in examples:
            if not 1 <= len(example.tokens) == len(example.positions) <= context:
                counts = f"{len(example.tokens)} tokens and {len(example.positions)} positions"
                raise ValueError(f"an example must have 1 to {context} tokens, with a position each; got {counts}")
            tokens.extend(example.tokens)
            positions.extend(example.positions)
            starts.append(len(tokens))
        self._tokens, self._positions, self._starts = (
            _convert_indices("tokens", tokens, 0, vocabulary_size),
            _convert_indices("positions", positions, 0, context),
            np.array(starts, np.int32),
        )


def _convert_indices(name: str, values: list[int], minimum: int, limit: int) -> I32Vector:
    distinct = set(values)
    if min(distinct) < minimum or max(distinct) >= limit:
        raise ValueError(f"{name} must be from {minimum} to {limit - 1}; got {min(distinct)} to {max(distinct)}")
    return np.array(values, np.int32)
