"""Trains a transformer from random weights. One step is one update on one batch."""

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.toolkit.memo import LastValueCache

from . import pig_latin
from .corpus import MAX_CHARACTERS, MIN_CHARACTERS, TextTask, load_text, normalise_text
from .export import build_tables
from .inference import Inspection, Output, create_draws, inspect_output, translate, write_sample
from .interaction import TransformerInteraction
from .settings import TransformerSettings
from .training_run import SAMPLE_INTERVAL, TrainingRun
from .view import Board, build_readouts


class TransformerLab(Simulation):
    settings = TransformerSettings()

    def setup(self) -> None:
        self.interaction = TransformerInteraction(self.settings, Board(None))
        self._output_cache: LastValueCache[Output] = LastValueCache()
        self._draft: list[int] = []

    def reset(self) -> None:
        task = load_text(self.settings.text) if self.settings.task == "text" else pig_latin.load_pig_latin()
        self.run = TrainingRun(task, self.settings)
        self.sample_index, self.draws = 0, create_draws(self.settings.seed, 0)
        self.interaction.token_index = None
        self._parse_word()

    def step(self) -> None:
        self.run.step()
        self._check_finished()

    def last_step(self) -> int:
        return self.run.recorded_count

    def seek(self, step: int) -> None:
        self.run.seek(step)
        self._check_finished()

    def _check_finished(self) -> None:
        if self.run.update_count == self.run.task.update_count:
            self.halted = "finished"

    def changed(self, names: set[str]) -> None:
        super().changed(names)
        if "text" in names and self.settings.task == "text":
            self.restart()
        if "word" in names:
            self._parse_word()

    def _parse_word(self) -> None:
        self.letters = pig_latin.parse_word(self.settings.word)[: pig_latin.MAX_WORD_LENGTH] or "pig"

    @command
    def load(self, text: str) -> None:
        """Train on a text file of 300 to 200,000 characters. It stays in this browser."""
        if not isinstance(text, str) or "\0" in text:
            raise ValueError("the file must be plain text")
        if len(text) > 2 * MAX_CHARACTERS:
            raise ValueError(f"the text must have at most {MAX_CHARACTERS:,} characters; got {len(text):,}")
        text = normalise_text(text)
        if not MIN_CHARACTERS <= len(text) <= MAX_CHARACTERS:
            raise ValueError(f"the text must have {MIN_CHARACTERS} to {MAX_CHARACTERS:,} characters; got {len(text):,}")
        self.settings.update(task="text", text=text)
        self.restart()

    @command
    def sample_again(self) -> None:
        """Draw other random numbers for the same probabilities."""
        self.sample_index += 1
        self.draws = create_draws(self.settings.seed, self.sample_index)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        self.interaction.board = Board(view)

    def get_output(self) -> Output:
        run, settings = self.run, self.settings
        key = run, self.sample_index, settings.temperature
        if isinstance(run.task, TextTask):
            arguments = run.sample_model, run.task, settings.prompt, settings.temperature, self.draws
            sample_key = key, settings.prompt, run.update_count // SAMPLE_INTERVAL
            return self._output_cache.get(sample_key, write_sample, *arguments)
        word_arguments = run.model, self.letters, settings.temperature, self.draws, self._draft
        output = self._output_cache.get((key, self.letters, run.update_count), translate, *word_arguments)
        self._draft = output.tokens[output.prompt_length :]
        return output

    def inspect_token(self, output: Output) -> Inspection:
        """Inspect the token that was last pointed at, or else a translation's first or a sample's last."""
        index, last_index = self.interaction.token_index, len(output.tokens) - 1
        if index is None:
            index = 0 if output.expected else last_index
        return inspect_output(self.run.model, output, min(max(index, output.prompt_length), last_index))

    def frame(self) -> Frame:
        output = self.get_output()
        return self.interaction.board.build_frame(self.run, self.settings, output, self.inspect_token(output))

    def export_tables(self) -> Frame:
        output = self.get_output()
        return build_tables(self.run, output, self.inspect_token(output), self.settings.temperature)

    def readouts(self) -> Readouts:
        return build_readouts(self.run, self.settings, self.get_output(), self.letters)
