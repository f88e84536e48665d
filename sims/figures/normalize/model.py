"""Text normalisation in three views: decoding a sentence, training on a text, and finding its authors' styles."""

from typing import Any

from sims.normalize.language_model import load_english
from sims.normalize.normaliser import Normaliser
from sims.normalize.tokens import get_spelling, rewrite, tokenise
from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation
from sims.toolkit.memo import LastValueCache

from .export import build_tables
from .interaction import NormalizeInteraction
from .messages import parse_messages
from .sample_messages import SAMPLE
from .serialization import can_restore_training, parse_training
from .settings import NormalizeSettings
from .training_history import TrainingHistory
from .view.lattice import STEPS_PER_WORD, LatticeView
from .view.styles import StylesView
from .view.training import TrainingView

#: The candidates of each distinct word that may change are computed before training starts.
MAX_SPELLINGS = 4000
#: The settings that the normaliser depends on, and those that training depends on.
NORMALISER_SETTINGS = {"text", "slang", "change_known"}
TRAINING_SETTINGS = {*NORMALISER_SETTINGS, "penalty", "seed"}


class Normalize(Simulation):
    """Each view has its own timeline. The other two use the weights at the training view's last position."""

    settings = NormalizeSettings()
    glides = True

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return self.active_view.get_steps_per_second(self.steps)

    def setup(self) -> None:
        self.interaction = NormalizeInteraction(self._find_column, self._seek_column)
        self.frame_cache: LastValueCache[Frame] = LastValueCache()
        self._rebuild_view(TRAINING_SETTINGS)

    def _rebuild_view(self, names: set[str]) -> None:
        """Recompute whatever depends on the settings in `names`, and create the active view."""
        settings = self.settings
        if names & NORMALISER_SETTINGS:
            messages = parse_messages(settings.text) or parse_messages(SAMPLE)
            sentences = [tokens for _, tokens in messages]
            self._check_spelling_count(sentences)
            self.normaliser = Normaliser(sentences, settings.slang, settings.change_known)
            self.messages = messages
        # Changing `particles` in another view keeps the trained weights.
        if names & TRAINING_SETTINGS or (
            settings.particles != self.history.particles and (settings.view == "training" or not self.training_step)
        ):
            self._create_history(settings.particles, 0)
        weights = self.history.get_weights(self.training_step)
        self.tokens = tokenise(settings.sentence)
        self.active_view: LatticeView | TrainingView | StylesView
        if settings.view == "training":
            self.active_view = TrainingView(self.history)
        elif settings.view == "styles":
            self.active_view = StylesView(self.history, weights, settings.styles)
        else:
            note = f"After {self.training_step:,} steps of training." if self.training_step else ""
            decoding = self.normaliser.decode(self.tokens, weights, particles=settings.particles, seed=settings.seed)
            self.active_view = LatticeView(decoding, note)
            self.normalised_sentence = rewrite(settings.sentence, decoding.words)
        self.furthest_step = self.history.furthest_step if settings.view == "training" else 0

    def _create_history(self, particle_count: int, training_step: int) -> None:
        penalty, seed = self.settings.penalty, self.settings.seed
        self.history = TrainingHistory(self.normaliser, self.messages, particle_count, penalty, seed)
        #: The step of `history` whose weights are in use.
        self.training_step = training_step

    def _check_spelling_count(self, sentences: list[list[str]]) -> None:
        spellings, change_known = set(map(get_spelling, set().union(*sentences))), self.settings.change_known
        count = sum(change_known or word not in load_english() for word in spellings if word)
        if count > MAX_SPELLINGS:
            raise ValueError(f"the text has {count:,} different words that may change; the limit is {MAX_SPELLINGS:,}")

    def reset(self) -> None:
        self.seek(0)

    def step(self) -> None:
        self.seek(self.steps + 1)

    def last_step(self) -> int:
        # Only the lattice is computed in advance, so the other timelines end at the furthest step played.
        return self.active_view.step_count if self.settings.view == "sentence" else self.furthest_step

    def seek(self, step: int) -> None:
        self.furthest_step = max(self.furthest_step, step)
        self.halted = "finished" if step >= self.active_view.step_count else None
        if self.settings.view == "training":
            self.training_step = step
            self.history.get_weights(step)
        elif isinstance(self.active_view, StylesView):
            self.active_view.count_until(step)

    def _jump_to(self, step: int) -> None:
        self.steps, self.partway = step, 0.0
        self.seek(step)

    def changed(self, names: set[str]) -> None:
        view_name = self.settings.view
        if names in ({"sentence"}, {"styles"}) and view_name not in names:
            return
        previous_tokens, previous_view = self.tokens, self.active_view
        self._rebuild_view(names)
        step = self.training_step if view_name == "training" else 0
        if names == {"sentence"}:
            # The particles resume from the word that is being typed.
            is_unchanged = [old == new for old, new in zip(previous_tokens, self.tokens, strict=False)]
            step = STEPS_PER_WORD * max(0, min([*is_unchanged, False].index(False), len(self.tokens) - 1))
        elif names == {"styles"} and isinstance(previous_view, StylesView):
            self.active_view, step = previous_view, min(self.steps, previous_view.counting_step_count + 1)
            previous_view.set_style_count(self.settings.styles)
        self.interaction.hovered, self.frame_cache = None, LastValueCache()
        self._jump_to(step)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def _find_column(self, layer: str, row: int) -> int | None:
        return self.active_view.find_column(layer, row) if isinstance(self.active_view, LatticeView) else None

    def _seek_column(self, column: int) -> None:
        self._jump_to(STEPS_PER_WORD * (column + 1))

    def save(self) -> Any:
        has_training = self.training_step and self.settings.view != "training"
        return [self.history.particles, self.training_step] if has_training else None

    def save_work(self) -> Any:
        return self.save() if can_restore_training(self.settings.text) else None

    def restore(self, saved: Any) -> None:
        self._create_history(*parse_training(saved, self.settings.text, self.history.step_count, self.param.particles))
        self.changed({"view"})

    def frame(self) -> Frame:
        view, hovered = self.active_view, self.interaction.hovered
        if isinstance(view, LatticeView):
            return view.build_frame(self.steps + self.partway, hovered)
        # The other views do not change between steps.
        return self.frame_cache.get((view, self.steps, hovered), view.build_frame, self.steps, hovered)

    def export_tables(self) -> Frame:
        return build_tables(self.active_view, self.steps)

    def readouts(self) -> Readouts:
        readouts: Readouts = {"messages": len(self.messages), "trained": self.training_step}
        if isinstance(self.active_view, LatticeView):
            readouts |= self.active_view.build_readouts(self.steps + self.partway, self.interaction.hovered)
            readouts["standard"] = self.normalised_sentence
        return readouts
