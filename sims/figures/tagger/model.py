"""A part-of-speech tagger. The sentence is decoded at once, and the timeline replays the trellis a column at a time."""

from typing import Any

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation, command
from sims.toolkit.layers import freeze_frame
from sims.toolkit.memo import LastValueCache
from sims.toolkit.stored_work import Part

from .decoding import Decoding
from .export import build_tables
from .interaction import TaggerInteraction
from .serialization import decode_treebank, encode_treebank
from .settings import MAX_WORDS, TaggerSettings
from .tokenization import is_within_limits, split_sentence, validate_sentence
from .training import Dataset, TagModel, evaluate_model, load_sample_dataset, split_sentences
from .treebank import TAGS, parse_conllu
from .view import charts, text
from .view.trellis import Cell, TrellisView

#: A held-out sentence of up to this many words is preferred, since its trellis needs little scrolling.
SHORT_SENTENCE_LENGTH = 10


class Tagger(Simulation):
    """Trains a hidden Markov model on tagged sentences, and decodes the reader's by Viterbi and greedily."""

    settings = TaggerSettings()
    steps_per_second = 1.2
    glides = True

    def setup(self) -> None:
        self.interaction = TaggerInteraction(self)
        validate_sentence(self.settings.sentence)
        self._use_dataset(load_sample_dataset(), None)

    def _use_dataset(self, dataset: Dataset, part: Part | None) -> None:
        """Train on `dataset`. `part` is its encoded treebank, or None for the sample."""
        self.dataset, self._treebank_part = dataset, part
        self._held_out_cache: LastValueCache[dict[str, int]] = LastValueCache()
        self._train_model()
        self._decode_sentence()

    def _train_model(self) -> None:
        settings = self.settings
        self.training_indices, self.held_out_indices = split_sentences(
            len(self.dataset.treebank.lengths), settings.training_percent, settings.seed
        )
        self.tag_model = TagModel(
            self.dataset, self.training_indices, settings.smoothing, settings.unknown_words, settings.word_list
        )
        self.evaluation = evaluate_model(self.tag_model, self.held_out_indices)
        self._accuracy_layers = freeze_frame(charts.build_accuracy_chart(self.evaluation))

    def _decode_sentence(self) -> None:
        treebank, sentence = self.dataset.treebank, self.settings.sentence
        index = self._get_held_out_texts().get(sentence)
        words, correct_tags = (
            (split_sentence(sentence, treebank), []) if index is None else treebank.get_sentence(index)
        )
        self.decoding = Decoding(self.tag_model, words, correct_tags) if words else None
        self.view = TrellisView(self.decoding) if self.decoding else None
        self.interaction.hovered_cell = None

    def _get_held_out_texts(self) -> dict[str, int]:
        """Return the index of each held-out sentence by its words, joined with spaces."""
        treebank, indices = self.dataset.treebank, self.held_out_indices
        return self._held_out_cache.get(
            self.settings.seed, lambda: {" ".join(treebank.get_sentence(index)[0]): index for index in indices.tolist()}
        )

    def reset(self) -> None:
        self.seek(0)

    def step(self) -> None:
        self.seek(self.steps + 1)

    def last_step(self) -> int:
        return self.decoding.last_step if self.decoding else 0

    def seek(self, step: int) -> None:
        self.halted = "tagged" if step >= self.last_step() else None

    def jump_to_step(self, step: int) -> None:
        self.steps, self.partway = min(step, self.last_step()), 0.0
        self.seek(self.steps)

    def changed(self, names: set[str]) -> None:
        if "sentence" in names:
            validate_sentence(self.settings.sentence)
        if names != {"sentence"}:
            self._train_model()
        self._decode_sentence()
        # A sentence is shown fully decoded while it is typed.
        self.jump_to_step(self.last_step() if "sentence" in names else self.steps)
        super().changed(names)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def find_cell(self, event: Pointer) -> Cell | None:
        if not self.view or event.layer is None or event.row is None:
            return None
        return self.view.find_cell(event.layer, event.row, self.steps)

    @command
    def show_held_out(self) -> None:
        """Tag a sentence that training left out, beside its correct tags. Disagreements come first."""
        treebank, texts = self.dataset.treebank, self._get_held_out_texts()
        disagreements = set(self.held_out_indices[self.evaluation.has_disagreement].tolist())

        def get_priority(sentence: str) -> tuple[bool, bool]:
            return texts[sentence] not in disagreements, treebank.lengths.item(texts[sentence]) > SHORT_SENTENCE_LENGTH

        sentences = sorted(texts, key=get_priority)
        current = self.settings.sentence
        position = sentences.index(current) + 1 if current in sentences else 0
        next_sentence = next(filter(is_within_limits, sentences[position:] + sentences[:position]), None)
        if next_sentence is None:
            raise ValueError(f"no held-out sentence has at most {MAX_WORDS} words. One sentence in five is held out")
        self.settings.update(sentence=next_sentence)
        self._decode_sentence()
        self.restart()

    @command
    def load_treebank(self, conllu: str) -> None:
        """Train on a CoNLL-U file, such as a Universal Dependencies treebank. It stays in your browser."""
        treebank = parse_conllu(conllu)
        self._use_dataset(Dataset(treebank), encode_treebank(treebank))
        self.restart()

    @command
    def use_sample(self) -> None:
        """Train on the model-written sample again."""
        self._use_dataset(load_sample_dataset(), None)
        self.restart()

    def save_work(self) -> Any:
        return self._treebank_part and {"treebank": self._treebank_part}

    def restore_work(self, work: Any) -> None:
        self._use_dataset(Dataset(decode_treebank(work["treebank"])), work["treebank"])
        self.restart()

    def shows_work(self) -> bool:
        return self._treebank_part is not None

    def get_link_note(self) -> str:
        return "The link leaves out your treebank, and opens with the sample." if self._treebank_part else ""

    def frame(self) -> Frame:
        if not self.view:
            return self._accuracy_layers | text.EMPTY_FRAME
        return self._accuracy_layers | self.view.build_frame(self.steps, self.partway, self.interaction.hovered_cell)

    def export_tables(self) -> Frame:
        return build_tables(self.tag_model, self.evaluation, self.decoding)

    def readouts(self) -> Readouts:
        score, header_line_count = self.evaluation.words, self.dataset.treebank.header_line_count
        corpus = "Accuracy when trained on your file" if self._treebank_part else "Accuracy on a model-written sample"
        if header_line_count:
            corpus += f", without {header_line_count} of its first lines"
        return {
            "viterbi_accuracy": charts.format_percent(score.viterbi, score.total),
            "greedy_accuracy": charts.format_percent(score.greedy, score.total),
            "corpus": corpus,
            "training_sentences": len(self.training_indices),
            "held_out_sentences": len(self.held_out_indices),
            "tags": " ".join(TAGS[tag] for tag in self.decoding.viterbi_tags) if self.decoding else "",
        }
