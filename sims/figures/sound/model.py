"""Analyses and classifies a stream of sound. One step is one hop of 16 ms, unless the microphone is the source."""

from typing import Any

import numpy as np

from sims import Frame, Grip, Pointer, Readouts, Simulation, View, command
from sims.arrays import F32Vector
from sims.media import Sound
from sims.toolkit.memo import LastValueCache

from .classifier import EXAMPLE_FRAMES, MAX_EXAMPLES_PER_CLASS, MIN_EXAMPLE_FRAMES, Classifier, Example, Recorder
from .export import build_tables
from .interaction import SoundInteraction
from .listener import HISTORY_FRAMES, Inspection, Listener
from .serialization import create_example, decode_work, encode_work
from .settings import FFT_SIZE, HOP_LENGTH, SAMPLE_RATE, SoundSettings
from .view import Board, build_readouts
from .voice import FORMANTS, VOWEL_GAIN, Voice, build_tour_track, build_track

ANALYSIS_SETTINGS = {"filters", "coefficients", "silence", "neighbours", "tolerance"}
#: The hops that a preview takes for the resonators to settle, and that a steady sound is played for.
PREVIEW_HOP_COUNT, PLAYBACK_HOP_COUNT, PLAYBACK_PEAK = 5, 80, 0.5


class SoundLab(Simulation):
    settings = SoundSettings()
    steps_per_second = SAMPLE_RATE / HOP_LENGTH

    def setup(self) -> None:
        self.examples: tuple[Example, ...] = ()
        self.file: Sound | None = None
        self.is_live = self.should_stop_microphone = False
        self.interaction = SoundInteraction(self.settings, Board(None), self.changed)
        self._inspection_cache: LastValueCache[Inspection] = LastValueCache()

    def reset(self) -> None:
        self.recorder: Recorder | None = None
        #: A frame of a newly selected sound, which is shown until the next step, as while the figure is paused.
        self.preview: F32Vector | None = None
        self.listener = Listener(Classifier(self.settings, self.examples), self.settings.silence)
        self.voice, self.hop_index = Voice(self.settings.seed), 0
        if not self.is_live:
            self.listener.push(self._read_source(HISTORY_FRAMES + 1))

    def step(self) -> None:
        if not self.is_live:
            self._process_chunk(self._read_source(1))

    def _read_source(self, hop_count: int) -> F32Vector:
        """Return the next `hop_count` hops of the file, which loops, or of the synthetic sound."""
        first_hop, self.hop_index = self.hop_index, self.hop_index + hop_count
        if self.settings.source == "file" and self.file:
            self.interaction.formants_hz, start = None, first_hop * HOP_LENGTH % len(self.file.samples)
            return self.file.samples[np.arange(start, start + hop_count * HOP_LENGTH) % len(self.file.samples)]
        return self._synthesise(self.voice, first_hop, hop_count)

    def _synthesise(self, voice: Voice, first_hop: int, hop_count: int) -> F32Vector:
        track = build_track(self.settings, first_hop, hop_count)
        self.interaction.formants_hz = tuple(track[-1, FORMANTS].tolist()[:2]) if track[-1, VOWEL_GAIN] else None
        return voice.generate_samples(track, self.settings.pitch, self.settings.whisper, self.settings.tract)

    def _process_chunk(self, samples: F32Vector) -> None:
        self.preview = None
        self.listener.push(samples, self.recorder if self.can_teach else None)
        if self.recorder and len(self.recorder.frames) == EXAMPLE_FRAMES:
            self._finish_recording()

    @property
    def can_teach(self) -> bool:
        """The tour mixes several sounds, so it is never taught."""
        return self.is_live or self.settings.source != "tour"

    def _finish_recording(self) -> None:
        recorder, self.recorder = self.recorder, None
        if recorder and len(recorder.frames) >= MIN_EXAMPLE_FRAMES:
            same_class = [example for example in self.examples if example.label == recorder.label]
            others = [example for example in self.examples if example.label != recorder.label]
            same_class.append(create_example(recorder.label, recorder.frames))
            self.examples, self.has_unsaved_work = (*others, *same_class[-MAX_EXAMPLES_PER_CLASS:]), True
            self._fit_classifier()

    def _restart_recording(self) -> None:
        """Discard the frames collected so far, which are of another source."""
        self.recorder = self.recorder and Recorder(self.recorder.label)

    def _fit_classifier(self) -> None:
        self.listener = self.listener.reanalyse_samples(Classifier(self.settings, self.examples), self.settings.silence)

    def changed(self, names: set[str]) -> None:
        if "seed" in names:
            self.restart()
        if names & ANALYSIS_SETTINGS:
            self._fit_classifier()
        if names & {"source", "f1", "f2"}:
            self.should_stop_microphone = self.is_live
        if "source" in names:
            self.hop_index = 0
            self._restart_recording()
        if names - ANALYSIS_SETTINGS - {"seed"} and (self.should_stop_microphone or not self.is_live):
            if self.settings.source == "file":
                self.preview, self.interaction.formants_hz = None, None
            else:
                samples = self._synthesise(Voice(self.settings.seed), self.hop_index, PREVIEW_HOP_COUNT)
                self.preview = samples[-FFT_SIZE:]

    @command
    def load_sound(self, sound: Sound) -> bool:
        """Analyse a sound file, or the microphone. The sound stays in this browser."""
        if sound.sample_rate != SAMPLE_RATE:
            raise ValueError(f"sample_rate must be {SAMPLE_RATE}; got {sound.sample_rate}")
        if not sound.is_live:
            self._open_file(sound)
        elif self.should_stop_microphone:
            self.stream_ended("load_sound")
            return False
        else:
            if not self.is_live:
                self.is_live, self.interaction.formants_hz = True, None
                self.listener = Listener(self.listener.classifier, self.settings.silence)
                self._restart_recording()
            self._process_chunk(sound.samples.clip(-1, 1))
        return True

    def _open_file(self, sound: Sound) -> None:
        if len(sound.samples) < FFT_SIZE:
            raise ValueError(f"a sound must last at least 32 ms; got {1000 * sound.duration_s:.1f} ms")
        self.stream_ended("load_sound")
        recorder, self.file = self.recorder, Sound(sound.samples.clip(-1, 1), SAMPLE_RATE)
        self.settings.source = "file"
        self.restart()
        self.recorder = recorder and Recorder(recorder.label)

    def stream_ended(self, command: str) -> None:
        if self.is_live:
            self.is_live = self.should_stop_microphone = False
            self._finish_recording()

    @command
    def get_sound(self) -> Sound:
        """Play the sound. With the microphone on, this is its last three seconds."""
        settings = self.settings
        if self.is_live:
            return Sound(self.listener.samples, SAMPLE_RATE)
        if settings.source == "file":
            if self.file is None:
                raise ValueError("no sound file is open")
            return self.file
        track = build_track(settings, 0, len(build_tour_track()) if settings.source == "tour" else PLAYBACK_HOP_COUNT)
        samples = Voice(settings.seed).generate_samples(track, settings.pitch, settings.whisper, settings.tract)
        ramp = np.minimum(np.arange(len(samples)) / FFT_SIZE, 1)
        return Sound(samples * ramp * ramp[::-1] * PLAYBACK_PEAK / np.abs(samples).max(), SAMPLE_RATE)

    def _toggle_recording(self, label: int) -> None:
        is_repeat = self.recorder is not None and self.recorder.label == label
        self._finish_recording()
        self.recorder = None if is_repeat else Recorder(label)

    @command
    def teach_a(self) -> None:
        """Learn the next second of sound as class A. Press again to stop."""
        self._toggle_recording(0)

    @command
    def teach_b(self) -> None:
        """Learn the next second of sound as class B. Press again to stop."""
        self._toggle_recording(1)

    @command
    def teach_c(self) -> None:
        """Learn the next second of sound as class C. Press again to stop."""
        self._toggle_recording(2)

    @command
    def teach_d(self) -> None:
        """Learn the next second of sound as class D. Press again to stop."""
        self._toggle_recording(3)

    @command
    def forget(self) -> None:
        """Forget what you taught, and go back to the built-in examples."""
        self.examples, self.recorder = (), None
        self._fit_classifier()

    def pointer(self, event: Pointer) -> Grip:
        return self.interaction.handle_event(event)

    def look(self, view: View) -> None:
        self.interaction.board = Board(view)

    def save_work(self) -> Any:
        return encode_work(self.examples, self.file)

    def restore_work(self, work: Any) -> None:
        self.examples, self.file = decode_work(work)
        self.restart()

    def shows_work(self) -> bool:
        return bool(self.examples or self.file)

    def get_link_note(self) -> str:
        return "Your recordings and what you taught stay in this browser, and are not in the link." * self.shows_work()

    def inspect_frame(self) -> Inspection:
        """Return the analysis of the frame under the pointer, or else of the latest."""
        listener, index = self.listener, self.interaction.frame_index
        if index is None and self.preview is not None:
            key = listener, self.preview.tobytes()
            return self._inspection_cache.get(key, listener.inspect_samples, self.preview)
        index = HISTORY_FRAMES - 1 if index is None else index
        return self._inspection_cache.get((listener, (listener.frame_count, index)), listener.inspect_frame, index)

    def frame(self) -> Frame:
        interaction = self.interaction
        return interaction.board.build_frame(
            self.listener, self.inspect_frame(), interaction.frame_index, interaction.formants_hz, self.recorder
        )

    def export_tables(self) -> Frame:
        return build_tables(self.listener, self.inspect_frame())

    def readouts(self) -> Readouts:
        source = "microphone" if self.is_live else self.settings.source
        return build_readouts(self.listener, self.inspect_frame(), self.recorder, source, self.file is not None)
