"""Runs the model on the reader's word or prompt, and records what it attends to."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from sims.transformer import Example, Transformer, generate_tokens

from . import pig_latin
from .corpus import TextTask, normalise_text

#: The length of a sample of text, with its prompt.
SAMPLE_LENGTH = 120


class Output(NamedTuple):
    """The prompt and the tokens that the model wrote after it."""

    tokens: list[int]
    prompt_length: int
    #: The correct translation and its full stop. A sample of text has none.
    expected: str = ""


class Inspection(NamedTuple):
    """One forward pass, on the tokens of an `Output` from `start`."""

    start: int
    #: weights[layer, head, query, key]
    attention: np.ndarray
    #: The row that predicts the selected token, and its logits.
    query: int
    logits: np.ndarray


def create_draws(seed: int, sample_index: int) -> list[float]:
    """The draws stay fixed during a run, so that the output changes only as the model does."""
    rng = Random(f"{seed} {sample_index}")
    return [rng.random() for _ in range(SAMPLE_LENGTH)]


def _create_word_example(tokens: list[int]) -> Example:
    return Example(tokens, pig_latin.assign_positions(tokens))


def translate(model: Transformer, word: str, temperature: float, draws: list[float], draft: Sequence[int]) -> Output:
    """Sample until a full stop, or as many tokens as the correct answer has. `draft` affects only the speed."""
    prompt, expected = pig_latin.encode_text(word + "→"), pig_latin.translate_word(word) + "."
    draws = draws[: len(expected)]
    tokens = generate_tokens(model, prompt, draws, temperature, pig_latin.STOP, _create_word_example, draft)
    return Output(prompt + tokens, len(prompt), expected)


def write_sample(model: Transformer, task: TextTask, prompt: str, temperature: float, draws: list[float]) -> Output:
    """Continue `prompt`, or else the first characters of the training text."""
    # The sentinel preserves a trailing space.
    tokens = task.encode_text(normalise_text(prompt + "|")[:-1])[-task.context :] or task.tokens[:4]
    return Output(tokens + generate_tokens(model, tokens, draws[len(tokens) :], temperature), len(tokens))


def inspect_output(model: Transformer, output: Output, token_index: int) -> Inspection:
    """Run the model on a window that includes the context of `output.tokens[token_index]`."""
    context, is_causal = model.architecture.context, model.architecture.is_causal
    start = max(0, token_index - context)
    create_example = _create_word_example if output.expected else lambda tokens: Example(tokens, range(len(tokens)))
    window, query = output.tokens[:-1][start : start + context], token_index - 1 - start
    logits = model.forward([create_example(window)])[query].copy()
    attention = model.get_attention()
    if not is_causal:
        # The token was drawn before the later ones existed.
        logits = model.forward([create_example(window[: query + 1])])[query].copy()
    return Inspection(start, attention, query, logits)
