"""A spam filter on the reader's messages. The verdict is computed at once, and a step moves a cursor by one word."""

import math
import random
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Layer, Readouts, Simulation, command
from sims.tables import MAX_ROWS
from sims.text import tokenize
from sims.toolkit.layers import freeze_frame, freeze_layer
from sims.toolkit.table_import.commands import TableCommands
from sims.toolkit.undo import UndoStack

from . import view
from .evaluation import compute_validation_errors, find_top_features, select_validation_rows
from .explanation import CLASS_NAMES, Explanation
from .export import build_tables
from .filters import fit_filter
from .interaction import SpamInteraction
from .serialization import UndoState, decode_excluded_words, decode_undo_state, encode_undo_state
from .settings import TRAINING_SETTINGS, SpamSettings
from .table_io import MessageSource, write_message_table
from .text_generation import sample_message
from .vocabulary import Corpus

HAM, SPAM = 0, 1
#: The values of k and C on the validation curve, as powers of ten.
K_EXPONENTS, C_EXPONENTS = np.linspace(-3, 1, 9), np.linspace(-2, 2, 5)
#: The position of k = 0 on that curve's logarithmic axis.
ZERO_K_EXPONENT = -4.0


class Spam(TableCommands[MessageSource], Simulation):
    """Trains a filter on the reader's messages, and shows how each word of a new one moves its verdict."""

    settings = SpamSettings()
    steps_per_second = 1.5

    def setup(self) -> None:
        self.excluded_words: set[str] = set()
        self._source: MessageSource | None = None
        self.undo_stack: UndoStack[UndoState] = UndoStack(
            20, encode_undo_state, lambda value: decode_undo_state(value, self._source)
        )
        #: The text settings as of the last update, which are the state to push when they change.
        self.texts = self.settings.get_texts()
        self._validate_texts(self.texts)
        self.notice = ""
        self.interaction = SpamInteraction(self)
        self._refit({*TRAINING_SETTINGS})

    def reset(self) -> None:
        #: The row of the explanation that is marked, unless the pointer is over another.
        self.cursor = 0
        self._sample_count = 0

    def step(self) -> None:
        if self.interaction.drag:
            return
        if self.explanation:
            self.cursor = min(self.cursor + 1, len(self.explanation) - 1)
        if not self.explanation or self.cursor == len(self.explanation) - 1:
            self.halted = "read"

    def changed(self, names: set[str]) -> None:
        self._validate_texts(texts := self.settings.get_texts())
        if texts != self.texts:
            # Consecutive keystrokes in one field are undone together.
            self.undo_stack.push(UndoState(self.texts, self._source), series=self.edit_id)
        self._apply_settings(names)
        super().changed(names)

    def _apply_settings(self, names: set[str]) -> None:
        self.texts, self.notice = self.settings.get_texts(), ""
        old_words = self.explanation.words if self.explanation else []
        self._refit(names)
        if "message" in names and self.explanation:
            # Move the cursor to the word that is being typed.
            pairs = zip_longest(self.explanation.words, old_words)
            changed_row = next((row for row, (new, old) in enumerate(pairs) if new != old), len(self.explanation))
            self.cursor, self.halted = min(changed_row, self.explanation.word_count), "read"

    def _refit(self, names: set[str]) -> None:
        """Recompute only what depends on the settings in `names`."""
        settings = self.settings
        if names & {*TRAINING_SETTINGS}:
            self.corpus = Corpus(settings.ham_messages, settings.spam_messages)
            self._validation_row_count = len(select_validation_rows(self.corpus))
        if names & {*TRAINING_SETTINGS, "method", "order", "seed"}:
            self.validation_curve = self._cross_validate(self._get_curve_hyperparameters())
        if names - {"message", "smooth_writing"}:
            corpus = self.corpus
            self.filter = (
                fit_filter(settings.method, settings.order, settings.hyperparameter, corpus.batch, corpus.labels)
                if all(corpus.class_counts)
                else None
            )
            top_features = find_top_features(corpus, self.filter) if self.filter else []
            self._top_feature_layer = freeze_layer(view.build_top_feature_layer(top_features))
            self.validation_point = self._cross_validate([settings.hyperparameter])
        self._update_explanation()

    def _get_curve_hyperparameters(self) -> list[float]:
        return list(10**C_EXPONENTS) if self.settings.method == "logistic" else [0, *10**K_EXPONENTS]

    def _cross_validate(self, hyperparameters: list[float]) -> Layer:
        if not len(select_validation_rows(self.corpus)):
            return {"power": [], "error": []}
        settings = self.settings
        exponents = [max(math.log10(value), ZERO_K_EXPONENT) if value else ZERO_K_EXPONENT for value in hyperparameters]
        errors = compute_validation_errors(self.corpus, settings.method, settings.order, hyperparameters, settings.seed)
        return {"power": exponents, "error": errors}

    def _update_explanation(self) -> None:
        message = self.settings.message
        self.excluded_words &= set(tokenize(message))
        self.explanation = Explanation(self.corpus, self.filter, message, self.excluded_words) if self.filter else None
        self._explanation_layers = (
            freeze_frame(view.build_explanation_layers(self.explanation)) if self.explanation else {}
        )

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def toggle_word(self, word: str) -> None:
        """Exclude `word` from the message, or include it again."""
        self.excluded_words ^= {word}
        self._update_explanation()

    @command
    def write_spam(self) -> None:
        """Have the model of spam write a message."""
        self._generate_message(SPAM)

    @command
    def write_ham(self) -> None:
        """Have the model of wanted messages write one."""
        self._generate_message(HAM)

    def _generate_message(self, label: int) -> None:
        settings = self.settings
        if settings.method == "logistic":
            raise ValueError("logistic regression has no model of how messages are written. Choose another filter")
        if not self.filter:
            raise ValueError("the filter needs training messages of both kinds")
        self._sample_count += 1
        rng = random.Random(f"{settings.seed} {self._sample_count}")
        token_ids = sample_message(self.filter, label, settings.smoothing * settings.smooth_writing, rng)
        self._edit_texts(message=" ".join(self.corpus.vocabulary[token_id] for token_id in token_ids))
        self.cursor, self.halted = 0, None

    @command
    def teach_spam(self) -> None:
        """Add your message to the training spam."""
        self._add_training_message(SPAM)

    @command
    def teach_ham(self) -> None:
        """Add your message to the training ham."""
        self._add_training_message(HAM)

    def _add_training_message(self, label: int) -> None:
        message, name = self.settings.message, TRAINING_SETTINGS[label]
        if not tokenize(message):
            raise ValueError("type a message first")
        self._edit_texts(**{name: f"{' '.join(message.split())}\n{getattr(self.settings, name)}"})
        self.notice = f"Added to the training {CLASS_NAMES[label]}."

    @property
    def source_type(self) -> type[MessageSource]:
        return MessageSource

    @property
    def table_source(self) -> MessageSource | None:
        return self._source

    def use_source(self, source: MessageSource) -> None:
        ham, spam = source.messages
        self._edit_texts(ham_messages=ham, spam_messages=spam)
        self._source = source

    @command
    def download(self) -> str:
        """Save the training messages as a table, which can be opened again here."""
        return write_message_table(self.settings.ham_messages, self.settings.spam_messages)

    @command
    def undo(self) -> None:
        """Take back the last change to your message or to the training messages."""
        texts, self._source = self.undo_stack.pop()
        self._set_texts(texts)

    def _edit_texts(self, **texts: str) -> None:
        """Set `texts` as one undoable edit."""
        self._validate_texts(texts)
        self.undo_stack.push(UndoState(self.texts, self._source))
        self._set_texts(texts)

    def _validate_texts(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            if len(text) > (max_length := self.param[name].longest):
                raise ValueError(f"the {name.replace('_', ' ')} may have at most {max_length:,} characters")
            if text.count("\n") >= MAX_ROWS:
                raise ValueError(f"the {name.replace('_', ' ')} may have at most {MAX_ROWS:,} lines")

    def _set_texts(self, texts: dict[str, str]) -> None:
        self.settings.update(**texts)
        self._apply_settings({name for name in texts if texts[name] != self.texts[name]})

    def save(self) -> Any:
        return {"left_out": sorted(self.excluded_words)} if self.excluded_words else None

    def restore(self, saved: Any) -> None:
        self.excluded_words = decode_excluded_words(saved)
        self._update_explanation()

    def save_work(self) -> Any:
        table = self._source and self._source.part
        return {"left_out": sorted(self.excluded_words), "undo": self.undo_stack.save(), "table": table}

    def restore_work(self, work: Any) -> None:
        self.undo_stack.restore(work["undo"])
        self._source = work["table"] and MessageSource.decode(work["table"], None)
        self.restore(work)

    def inherit_work(self, previous: Self) -> None:
        if all(self.texts[name] == previous.texts[name] for name in TRAINING_SETTINGS):
            self._source = previous.table_source

    def frame(self) -> Frame:
        charts = {"telling": self._top_feature_layer, "curve": self.validation_curve, "now": self.validation_point}
        if not self.explanation:
            return charts | view.build_missing_class_layers(self.corpus.class_counts)
        hovered_row = self.interaction.hovered_row
        row = min(self.cursor if hovered_row is None else hovered_row, len(self.explanation) - 1)
        return charts | view.add_focus(self._explanation_layers, self.explanation, row, self.notice)

    def export_tables(self) -> Frame:
        if not self.explanation:
            return {}
        return build_tables(self.explanation, self._get_curve_hyperparameters(), self.validation_curve["error"])

    def readouts(self) -> Readouts:
        explanation, row_count = self.explanation, self._validation_row_count
        has_verdict = explanation is not None and not math.isnan(explanation.log_odds)
        correct_count = round(row_count * (1 - self.validation_point["error"][0] / 100)) if row_count else 0
        return self.get_table_readouts() | {
            "verdict": explanation.format_verdict()[0] if explanation else "No verdict",
            "chance": 100 * explanation.spam_probability if explanation and has_verdict else None,
            "chance_shown": view.format_spam_probability(explanation) if explanation and has_verdict else None,
            "messages": len(self.corpus.labels),
            "vocabulary": len(self.corpus.token_to_id),
            "held_out": f"{correct_count} of {row_count}" if row_count else None,
        }
