"""The transformer figure: its tasks, what it learns, its timeline and its gestures."""

import numpy as np
import pytest
from players import create_player

from sims.figures.transformer import TransformerLab
from sims.figures.transformer.corpus import MAX_CHARACTERS, TextTask, generate_sample_text
from sims.figures.transformer.inference import translate
from sims.figures.transformer.pig_latin import ALPHABET, ARROW, load_pig_latin, parse_word, translate_word


def measure_held_out_accuracy(sim):
    """Decode each held-out word a token at a time, and check the download's verdict on it."""
    table, results = sim.export_tables()["held_out"], []
    for word in table["word"]:
        tokens = translate(sim.run.model, word, temperature=0, draws=[0.5] * 20, draft=[]).tokens
        results.append("".join(ALPHABET[token] for token in tokens) == f"{word}→{translate_word(word)}.")
    assert results == table["correct"].tolist()
    return np.mean(results)


def get_center(layer, row):
    return {"x": (layer["left"][row] + layer["right"][row]) / 2, "y": (layer["top"][row] + layer["bottom"][row]) / 2}


@pytest.fixture(scope="module")
def trained_player():
    """The figure after 20 s of play."""
    player = create_player(TransformerLab)
    player.step(1200)
    return player


@pytest.mark.parametrize(
    "pair",
    ["pig igpay", "string ingstray", "apple appleway", "squeak eaksquay", "yes esyay", "rhythm ythmrhay", "hmm hmmay"],
)
def test_translate_word(pair):
    word, expected = pair.split()
    assert translate_word(word) == expected


@pytest.mark.parametrize(("text", "expected"), [(" Café!\n", "cafe"), ("I don't", "dont"), ("猫 42", "")])
def test_parse_word(text, expected):
    assert parse_word(text) == expected


def test_batches_exclude_held_out_words(trained_player):
    examples = [example for index in range(1200) for example in trained_player.sim.run.get_batch(index)]
    words = {"".join(ALPHABET[token] for token in tokens[: tokens.index(ARROW)]) for tokens, _, _ in examples}
    held_out_words = set(load_pig_latin().held_out_words)
    assert len(words) > 4000 and len(held_out_words) == 400
    assert words.isdisjoint(held_out_words)


def test_held_out_accuracy_exceeds_90_percent(trained_player):
    accuracy, readouts = measure_held_out_accuracy(trained_player.sim), trained_player.get_readouts()
    assert accuracy > 0.9
    assert readouts["accuracy"] == pytest.approx(100 * accuracy, abs=3)
    assert readouts["output"] == "amblescray."


def test_attention_sharpens(trained_player):
    def measure_peak(sim):
        output = sim.get_output()
        return sim.inspect_token(output).attention[:, :, output.prompt_length :].max(axis=-1).mean()

    assert measure_peak(trained_player.sim) > 3 * measure_peak(TransformerLab())


def test_unmasked_model_has_low_loss_and_fails():
    player = create_player(TransformerLab, causal="false")
    player.step(500)
    assert player.get_readouts()["loss"] < 0.1
    assert player.get_readouts()["accuracy"] < 10


def test_seek_restores_text_sample_across_checkpoints():
    player, states = create_player(TransformerLab, task="text", width="16", layers="1"), {}
    for count in (59, 61, 70):
        player.step(count)
        states[player.sim.steps] = player.get_readouts() | {"last_step": 190}
    assert len({state["output"] for state in states.values()}) == 3
    for step in (59, 190, 120):
        player.seek(step)
        assert player.get_readouts() == states[step]


def test_pointer_selects_head_and_token():
    player = create_player(TransformerLab)
    frame = player.sim.frame()
    player.handle_pointer({"kind": "click", **get_center(frame["attention"], 5)})
    assert "Layer 2, head 2" in player.sim.frame()["titles"]["text"]
    player.handle_pointer({"kind": "hover", **get_center(frame["tiles"], 10)})
    assert get_center(player.sim.frame()["cursor"], 0) == get_center(frame["tiles"], 10)


@pytest.mark.parametrize(("word", "note"), [("", "Type some"), ("x" * 13, "first 12"), ("Water", "training words")])
def test_word_note(word, note):
    assert note in create_player(TransformerLab, word=word).get_readouts()["word_note"]


def test_file_formatting_does_not_change_tokens():
    text, tokens = generate_sample_text().replace(". ", ".\n"), []
    for variant in text, "\ufeff" + text.upper().replace("\n", " \r\n\r\n"):
        sim = TransformerLab()
        sim.load(variant)
        assert not sim.run.task.is_built_in
        tokens.append(sim.run.task.tokens)
    assert tokens[0] == tokens[1]


def test_shortest_text_with_large_alphabet_trains():
    sim = TransformerLab(task="text", text="".join(map(chr, range(0x4E00, 0x4E00 + 300))), prompt="abc ")
    sim.step()
    assert isinstance(sim.run.task, TextTask) and len(sim.run.task.alphabet) == 48
    assert sim.frame()["sample"]["text"][:4] == ("□",) * 4


@pytest.mark.parametrize("text", ["short", "x" * (MAX_CHARACTERS + 1), "\0" * 400], ids=len)
def test_invalid_file_raises_value_error(text):
    with pytest.raises(ValueError, match="must"):
        TransformerLab().load(text)
