"""The transformer's outputs, gradients and training against PyTorch's, and its sampling."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference_data import load_reference

from sims.transformer import Architecture, Example, Trainer, Transformer, apply_temperature, generate_tokens

REFERENCE = load_reference("transformer")
TOKEN_LISTS = st.lists(st.integers(0, 4), min_size=1, max_size=9)
SMALL = Architecture(5, 9, 16, 2, 2)
each_case = pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: str(case["architecture"]))


def create_model(architecture):
    """Use the weights that the reference's `method` describes."""
    model = Transformer(architecture)
    for name, values in model.parameters.items():
        values = values[:, : architecture.vocabulary_size] if name == "output" else values
        values[:] = 0.3 * np.sin(np.arange(values.size) ** 2 % 1009 + sum(name.encode())).reshape(values.shape)
        values[0] += name.endswith("norm")
    return model


def load_case(case):
    return create_model(Architecture(*case["architecture"])), [Example(*example) for example in case["examples"]]


def create_example(tokens):
    return Example(tokens, range(len(tokens)))


@each_case
def test_logits_match_pytorch(case):
    model, examples = load_case(case)
    assert_allclose(model.forward(examples), case["logits"], rtol=0, atol=1e-4)


@each_case
def test_gradients_match_pytorch(case):
    model, examples = load_case(case)
    # A different batch first fills every buffer with stale values.
    model.compute_gradient(examples[::-1] * 2)
    model.compute_gradient(examples)
    assert model.gradients.keys() == case["gradients"].keys()
    for name, expected in case["gradients"].items():
        flat = model.gradients[name][:, : model.architecture.vocabulary_size if name == "output" else None].ravel()
        samples = flat[np.linspace(0, flat.size - 1, len(expected) - 2).astype(int)]
        actual = [*samples, np.linalg.norm(flat), flat @ np.cos(np.arange(flat.size)) / math.sqrt(flat.size)]
        root_mean_square = expected[-2] / math.sqrt(flat.size)
        assert_allclose(actual, expected, rtol=1e-5, atol=1e-4 * root_mean_square, err_msg=name)


@each_case
def test_training_losses_match_pytorch(case):
    model, examples = load_case(case)
    trainer = Trainer(model)
    losses = [trainer.train_batch(examples, REFERENCE["learning_rate"]) for _ in case["losses"]]
    assert_allclose(losses, case["losses"], rtol=0, atol=1e-4)


@given(tokens=TOKEN_LISTS, other=TOKEN_LISTS, length=st.integers(1, 9))
def test_logits_ignore_later_tokens_and_other_sequences(tokens, other, length):
    model = create_model(SMALL)
    expected = model.forward([create_example(tokens[:length])]).copy()
    logits = model.forward([create_example(other), create_example(tokens)])
    assert_array_equal(logits[len(other) :][:length], expected)
    attention = model.get_attention()
    assert_allclose(attention.sum(axis=-1), 1, atol=1e-5)
    assert not np.triu(attention, 1).any()


@given(prompt=TOKEN_LISTS, draft=TOKEN_LISTS, is_causal=st.booleans(), correct_count=st.integers(0, 8))
def test_draft_does_not_change_generated_tokens(prompt, draft, is_causal, correct_count):
    model, draws = create_model(SMALL._replace(is_causal=is_causal)), np.linspace(0.05, 0.95, 8).tolist()
    expected = generate_tokens(model, prompt, draws)
    assert len(expected) == len(draws)
    assert generate_tokens(model, prompt, draws, draft=expected[:correct_count] + draft) == expected


def test_token_frequencies_follow_temperature():
    model = create_model(SMALL)
    powers = np.exp(model.forward([create_example([1, 2])])[-1] / 2)
    tokens = [generate_tokens(model, [1, 2], [(i + 0.5) / 200], 2)[0] for i in range(200)]
    assert_allclose(np.bincount(tokens, minlength=5) / 200, powers / powers.sum(), atol=1 / 200)
    assert generate_tokens(model, [1, 2], [0.0] * 3, 0, stop_token=powers.argmax()) == [powers.argmax()]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: Transformer(Architecture(0, 4)), "vocabulary_size must be a positive integer"),
        (lambda _: Transformer(Architecture(4, 4, 24, 1, 4)), "width must be a multiple"),
        (lambda model: model.forward([]), "1 to 8 examples"),
        (lambda model: model.forward([create_example([5])]), "tokens must be from 0 to 4"),
        (lambda model: model.forward([Example([1], [-1])]), "positions must be from 0 to 8"),
        (lambda model: model.forward([create_example([1] * 10)]), "1 to 9 tokens"),
        (lambda model: model.compute_loss([create_example([1])]), "1 tokens but 0 targets"),
        (lambda model: model.compute_loss([Example([1], [0], [5])]), "targets must be from -1 to 4"),
        (lambda model: Trainer(model).train_batch([], math.nan), "learning_rate"),
        (lambda model: generate_tokens(model, [], [0.5], draft=[1]), "prompt"),
        (lambda _: apply_temperature(np.zeros(3), -1), "temperature"),
    ],
)
def test_invalid_input_raises_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call(Transformer(SMALL))
