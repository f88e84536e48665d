"""Trains word vectors on a text, while t-SNE maps them. One step is a batch of training pairs, or a single pair."""

from typing import Any, Self

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.embeddings import find_nearest
from sims.pointer import PlotView
from sims.text import split_words
from sims.toolkit.memo import LastValueCache, LayerCache
from sims.toolkit.stored_work import encode_text

from . import view
from .dataset import SAMPLE_TEXT, Dataset, load_corpus
from .export import build_tables
from .interaction import EmbeddingsInteraction
from .layout import Layout, create_layout
from .run import Run, StepOptions
from .settings import EmbeddingsSettings

EMPTY_MESSAGES = {"typed": "Type or paste your text, or open a file.", "file": "Open a text file, such as a book."}


class Embeddings(Simulation):
    """Learns a vector for each word from the words around it, and maps the vectors in two dimensions."""

    settings = EmbeddingsSettings()
    restart_on = {"corpus", "text", "window", "negatives", "dimensions", "subsample", "map_size", "function_words"}

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return 1 if self.settings.is_slow else 60

    def setup(self) -> None:
        self.file_text = ""
        self.hovered_word: str | None = None
        self.size_px = Layout().width, Layout().height
        self.interaction = EmbeddingsInteraction(self)

    def reset(self) -> None:
        settings = self.settings
        self._layer_cache, self._neighbour_cache = LayerCache(), LastValueCache[view.Neighbours]()
        self.layout = create_layout(*self.size_px, 1 + settings.negatives)
        text = {"sample": SAMPLE_TEXT, "typed": settings.text, "file": self.file_text}[settings.corpus]
        self.run: Run | None = None
        self.message = ""
        try:
            dataset = Dataset(text, settings.map_size, settings.function_words)
        except ValueError as error:
            # A text that is still being typed is not refused.
            self.message = f"Too little to learn from: {error}." if text.strip() else EMPTY_MESSAGES[settings.corpus]
            self.halted = "waiting"
        else:
            self.run = Run(dataset, settings, self.layout.map_box)

    def step(self) -> None:
        if self.run:
            self.run.advance(StepOptions(self.settings.is_slow, self.settings.perplexity))
            self.halted = "trained" if self.run.is_finished else None

    def last_step(self) -> int | None:
        return len(self.run.schedule) if self.run else None

    def seek(self, step: int) -> None:
        if self.run:
            self.run.seek(step)
            self.halted = "trained" if self.run.is_finished else None

    def changed(self, names: set[str]) -> None:
        if "word" in names:
            self.hovered_word = None
        if self.run and names & {"pace", "perplexity"}:
            self.halted = None
        super().changed(names)

    def look(self, view: View) -> None:
        if isinstance(view, PlotView) and view.width_px and view.height_px:
            self.size_px = view.width_px, view.height_px
            self.layout = create_layout(*self.size_px, 1 + self.settings.negatives)
            if self.run:
                self.run.resize_layout(self.layout.map_box)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def find_word(self, x: float, y: float, reach: float) -> str | None:
        """Return the word of the map that is nearest to (`x`, `y`), if it is within `reach`."""
        return view.find_word(self.run, self.layout, x, y, reach) if self.run else None

    def select_word(self, word: str) -> None:
        self.settings.word, self.hovered_word = word[: self.param.word.longest], None

    def _get_query(self) -> str:
        """Return the word under the pointer, or else the last that was typed, or else nothing."""
        return self.hovered_word or "".join(split_words(self.settings.word)[-1:])

    def _find_neighbours(self) -> view.Neighbours | None:
        """Return the neighbours of the reader's word or, if there is none, of the centre word on show."""
        if not (run := self.run):
            return None
        example, query = run.state.example, self._get_query()
        default_id = example.word_ids[0] if example else int(run.dataset.map_ids[0])
        if (word_id := run.dataset.word_ids.get(query) if query else default_id) is None:
            return None

        def compute_neighbours() -> view.Neighbours:
            ids, cosines = find_nearest(run.skipgram.inputs, word_id, view.NEIGHBOUR_COUNT)
            return view.Neighbours(word_id, ids.tolist(), cosines.tolist(), bool(query))

        return self._neighbour_cache.get((word_id, bool(query), run.revision), compute_neighbours)

    @command
    def load_text(self, text: str) -> None:
        """Learn from a plain-text file of yours, up to the length of a long novel. It stays in your browser."""
        if not isinstance(text, str):
            raise ValueError(f"text must be a string; got {type(text).__name__}")
        load_corpus(text)
        self.file_text, self.settings.corpus = text, "file"
        self.restart()

    def save_work(self) -> Any:
        return {"file": encode_text(self.file_text)} if self.file_text else None

    def restore_work(self, work: Any) -> None:
        self.file_text = work["file"].decode()
        self.restart()

    def shows_work(self) -> bool:
        return self.settings.corpus != "sample"

    def inherit_work(self, previous: Self) -> None:
        self.file_text = previous.file_text
        if self.settings.corpus == "file":
            self.restart()

    def get_link_note(self) -> str:
        return "The link does not hold your file." if self.settings.corpus == "file" and self.file_text else ""

    def frame(self) -> Frame:
        if not (run := self.run):
            return view.EMPTY_FRAME
        cache, layout, state, neighbours = self._layer_cache, self.layout, run.state, self._find_neighbours()
        return (
            view.build_map_layers(run, layout, neighbours, self.settings.is_slow)
            | view.build_neighbour_layers(run.dataset, neighbours)
            | cache.get("strip", (state.example, layout), view.build_strip_layers, run, layout)
            | cache.get("history", state.history, view.build_history_layers, state.history)
        )

    def export_tables(self) -> Frame:
        return build_tables(self.run, self._find_neighbours()) if self.run else {}

    def readouts(self) -> Readouts:
        readouts = view.build_readouts(self.run, self._find_neighbours(), self._get_query(), self.settings.is_slow)
        return readouts | {"message": self.message}
