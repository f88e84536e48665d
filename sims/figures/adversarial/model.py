"""Attacks a digit that the reader draws, trains a defence, or compares networks of several widths."""

from typing import Any

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.arrays import F32Matrix
from sims.toolkit.memo import LastValueCache, LayerCache

from . import view
from .classifiers import NETWORK_NAMES
from .digits import Polyline, rasterise_digit
from .export import build_tables
from .interaction import PadInteraction
from .layout import NARROW, WIDE
from .pad import Pad
from .runs import Attack, AttackRun, Outcome, Run, TrainingRun, WidthRun, attack_image
from .serialization import decode_strokes
from .settings import AdversarialSettings

#: For each topic, the settings that restart its run, and its steps per second.
RESTART_SETTINGS = {
    "attack": {"topic", "seed", "method", "iterations"},
    "training": {"topic", "seed", "epsilon", "training_epsilon"},
    "width": {"topic", "seed", "training_count", "label_noise"},
}
STEP_RATES = {"attack": 5, "training": 8, "width": 12}


class Adversarial(Simulation):
    """A step is one step of the attack, 640 training digits, or one epoch, depending on `topic`."""

    settings = AdversarialSettings()

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        return STEP_RATES[self.settings.topic]

    def setup(self) -> None:
        self.pad = Pad()
        self.interaction = PadInteraction(self.pad, self.settings)
        self._input, self._outcomes = LastValueCache[tuple[Polyline, F32Matrix]](), LastValueCache[list[Outcome]]()
        self._layers = LayerCache()

    def reset(self) -> None:
        settings = self.settings
        self.run: Run
        if settings.topic == "attack":
            self.run = AttackRun(self.get_attack())
        elif settings.topic == "training":
            self.run = TrainingRun(settings.epsilon, settings.training_epsilon, settings.seed)
        else:
            self.run = WidthRun(settings.training_count, settings.label_noise, settings.seed)

    def step(self) -> None:
        self.seek(self.steps + 1)

    def last_step(self) -> int:
        # Training is too slow to skip ahead, so its timeline ends at the furthest step taken.
        return self.run.step_count if isinstance(self.run, AttackRun) else len(self.run.history) - 1

    def seek(self, step: int) -> None:
        while len(self.run.history) <= step:
            self.run.advance()
        self.halted = "finished" if step >= self.run.step_count else None

    def changed(self, names: set[str]) -> None:
        if names & {"sample", "topic"}:
            self.interaction.cancel_drag()
        if "sample" in names:
            self.pad.replace_strokes(None)
        if names & RESTART_SETTINGS[self.settings.topic]:
            self.restart()
        elif isinstance(self.run, AttackRun) and self.run.attack != self.get_attack():
            # The timeline stays at its step, so that a slider shows its effect on the finished attack.
            self.reset()
            self.seek(self.steps)

    def get_attack(self) -> Attack:
        settings = self.settings
        target = None if settings.target == "any" else int(settings.target)
        return Attack(settings.method, settings.epsilon, settings.iterations, target)

    def get_input(self) -> tuple[Polyline, F32Matrix]:
        """Return the pad's polyline and its image."""
        return self._input.get(self._get_input_key(), self._build_input)

    def _get_input_key(self) -> tuple[Any, ...]:
        return self.pad.strokes, self.settings.sample

    def _build_input(self) -> tuple[Polyline, F32Matrix]:
        polyline = self.pad.build_polyline(int(self.settings.sample))
        return polyline, rasterise_digit(polyline)

    def get_outcomes(self) -> list[Outcome]:
        """Return each network's response to the pad's digit at this step, or an empty list if there is none."""
        if not isinstance(self.run, AttackRun) or self.pad.strokes == ():
            return []
        key = self._get_input_key(), self.run, self.steps
        return self._outcomes.get(key, attack_image, self.run.attack, self.get_input()[1], self.steps)

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        if self.settings.topic == "attack":
            self.interaction.layout = NARROW if view.is_narrow else WIDE

    @command
    def clear(self) -> None:
        """Empty the pad, to draw another digit."""
        self.interaction.cancel_drag()
        self.pad.replace_strokes(())

    @command
    def undo(self) -> None:
        """Take back the last stroke (Ctrl+Z)."""
        self.interaction.cancel_drag()
        self.pad.set_state(self.pad.undo_stack.pop())

    def save(self) -> Any:
        return self.pad.get_state() or None

    def restore(self, saved: Any) -> None:
        self.pad.strokes = decode_strokes(saved)

    def save_work(self) -> Any:
        state, history = self.pad.get_state(), self.pad.undo_stack.save()
        return {"state": state, "history": history} if state or history else None

    def restore_work(self, work: Any) -> None:
        self.pad.set_state(work["state"])
        self.pad.undo_stack.restore(work["history"])

    def frame(self) -> Frame:
        run, step, layout, get_layers = self.run, self.steps, self.interaction.layout, self._layers.get
        curves = get_layers("curves", (run, step), view.build_curves, run, step)
        if isinstance(run, TrainingRun):
            return curves | get_layers("examples", (run, step), view.build_examples, run, step)
        if isinstance(run, WidthRun):
            return curves | view.build_label_limit(run)
        pad_key, outcomes = (layout, self._get_input_key()), self.get_outcomes()
        return {
            **curves,
            **get_layers("labels", layout, view.build_labels, layout),
            **get_layers("pad", pad_key, view.build_pad, layout, *self.get_input()),
            **get_layers("outcomes", (pad_key, run, step), view.build_outcomes, layout, outcomes, run.attack.epsilon),
        }

    def export_tables(self) -> Frame:
        return build_tables(self.get_input()[1], self.get_outcomes()) | view.build_curves(self.run, self.steps)

    def readouts(self) -> Readouts:
        readouts = view.build_accuracy_readouts(self.run, self.steps)
        for name, outcome in zip(NETWORK_NAMES, self.get_outcomes(), strict=False):
            readouts |= {f"{name}_label": outcome.label, f"{name}_prediction": int(outcome.probabilities.argmax())}
        return readouts
