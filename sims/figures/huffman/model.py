"""Huffman coding. A step is one merge until the tree is complete, and then one decoded bit."""

from sims.pointer import Grip, Pointer
from sims.simulation import Frame, Readouts, Simulation

from .encoding import Encoding, Progress
from .export import build_tables
from .interaction import HuffmanInteraction
from .settings import HuffmanSettings
from .view.stage import StageView, build_empty_frame

MERGES_PER_SECOND, BITS_PER_SECOND = 1.2, 3.0
#: A large alphabet merges faster, so that it takes about this long.
MAX_MERGING_DURATION_S = 20
MAX_STEPS_PER_SECOND = 240


class Huffman(Simulation):
    """The whole run is computed when the text changes, so `steps` is the only state."""

    settings = HuffmanSettings()
    glides = True

    @property
    def steps_per_second(self) -> float:  # type: ignore[override]
        rate = BITS_PER_SECOND
        if self.steps < self.merge_step_count:
            rate = max(MERGES_PER_SECOND, self.merge_step_count / MAX_MERGING_DURATION_S)
        return min(rate * self.settings.speed, MAX_STEPS_PER_SECOND)

    def reset(self) -> None:
        # An empty text has no tree.
        self.view = StageView(Encoding(self.settings.text)) if self.settings.text else None
        self.interaction = HuffmanInteraction(self.view, self._seek_bit)
        is_merging = self.settings.start == "merging"
        self.merge_step_count = self.view.encoding.tree.merge_count if self.view and is_merging else 0
        self.seek(0)

    def step(self) -> None:
        self.seek(self.steps + 1)

    def last_step(self) -> int:
        return self.merge_step_count + len(self.view.encoding.bits) if self.view else 0

    def seek(self, step: int) -> None:
        self.halted = "finished" if step >= self.last_step() else None

    def _seek_bit(self, bit_count: int) -> None:
        self.steps, self.partway = self.merge_step_count + bit_count, 0.0
        self.seek(self.steps)

    def _get_progress(self, encoding: Encoding, step: int) -> Progress:
        bit_count = min(step, self.last_step()) - self.merge_step_count
        return Progress(encoding.tree.merge_count + min(bit_count, 0), max(bit_count, 0))

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def frame(self) -> Frame:
        if not self.view:
            return build_empty_frame()
        current = self._get_progress(self.view.encoding, self.steps)
        target = self._get_progress(self.view.encoding, self.steps + (self.partway > 0))
        return self.view.build_frame(current, target, self.partway, self.interaction.hovered_node)

    def export_tables(self) -> Frame:
        return build_tables(self.view.encoding) if self.view else {}

    def readouts(self) -> Readouts:
        encoding, length = self.view and self.view.encoding, len(self.settings.text)
        return {
            "zero": 0,
            "one": 1,
            "characters": length,
            "distinct": encoding.tree.leaf_count if encoding else 0,
            "huffman_bits": len(encoding.bits) if encoding else 0,
            "entropy_bits": encoding.entropy * length if encoding else 0,
            "fixed_bits": encoding.fixed_length * length if encoding else 0,
        }
