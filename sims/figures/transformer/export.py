"""The transformer figure's tables: the scores, the attention, the next token's distribution and the held-out words."""

from itertools import batched

import numpy as np

from sims import Frame, Layer
from sims.transformer import Transformer, apply_temperature

from .inference import Inspection, Output
from .pig_latin import PigLatinTask, create_example, translate_word
from .training_run import TrainingRun, check_translations


def build_held_out_table(model: Transformer, words: list[str]) -> Layer:
    results: list[bool] = []
    for batch in batched(map(create_example, words), model.max_batch_size, strict=False):
        model.forward(batch)
        results += check_translations(model, list(batch))
    return {"word": words, "translation": list(map(translate_word, words)), "correct": np.array(results, np.int32)}


def build_tables(run: TrainingRun, output: Output, inspection: Inspection, temperature: float) -> Frame:
    alphabet, attention = run.task.alphabet, inspection.attention
    characters = np.array([alphabet[token] for token in output.tokens[inspection.start :]])
    layer, head, query, key = np.indices(attention.shape).reshape(4, -1)
    tables: Frame = {
        "scores": run.get_history(1),
        "attention": {
            "layer": layer + 1,
            "head": head + 1,
            "query_index": query,
            "key_index": key,
            "query": characters[query],
            "key": characters[key],
            "weight": attention.ravel(),
        },
        "next_character": {
            "character": list(alphabet),
            "logit": inspection.logits,
            "probability": apply_temperature(inspection.logits, temperature)[0],
        },
    }
    if isinstance(run.task, PigLatinTask):
        tables["held_out"] = build_held_out_table(run.model, run.task.held_out_words)
    else:
        del tables["scores"]["accuracy_percent"]
        tables["sample"] = {"text": ["".join(alphabet[token] for token in output.tokens)]}
    return tables
