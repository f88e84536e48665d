"""Converts the analysis to layers and readouts. The stage is divided into panes, each with its own axes."""

import math
from itertools import compress, pairwise
from typing import Any

import numpy as np

from sims import Frame, Layer, Readouts, View, kernel
from sims.arrays import F32Matrix, U8Matrix
from sims.audio import VOWEL_FORMANTS_HZ
from sims.toolkit.layers import freeze_frame, transpose_rows
from sims.toolkit.memo import LastValueCache, LayerCache
from sims.toolkit.viewport import Viewport

from .classifier import BUILT_IN_SOUNDS, EXAMPLE_FRAMES, SILENT, UNKNOWN, Classifier, Recorder
from .listener import FULL_SCALE_DB, HISTORY_FRAMES, Inspection, Listener
from .settings import CLASS_NAMES, F1_BOUNDS_HZ, F2_BOUNDS_HZ, FFT_SIZE, HOP_LENGTH, SAMPLE_RATE

BIN_HZ, HOP_S = SAMPLE_RATE / FFT_SIZE, HOP_LENGTH / SAMPLE_RATE
#: Puts a filter's output on the spectrum's scale, as the mean power of its bins.
MEL_OFFSET_DB = float(10 * math.log10(BIN_HZ) - FULL_SCALE_DB)
MIN_DB, MAX_DB, BRIGHTEST_DB, MAX_MFCC_ROOT = -95, -10, -20, 10
SPECTROGRAM_BIN_COUNT, TRAIL_FRAMES, MIN_LABELLED_FRAMES = 161, 14, 9
#: The size of each layout in nominal pixels, and each pane's left, top, width and height in it.
WIDE_SIZE, NARROW_SIZE = (800, 560), (320, 600)
WIDE_PANES = {
    "spectrogram": (40, 34, 484, 166),
    "ribbon": (40, 203, 484, 17),
    "vowels": (572, 344, 212, 190),
    "waveform": (40, 276, 220, 102),
    "spectrum": (304, 276, 220, 102),
    "filters": (40, 432, 220, 102),
    "mfcc": (304, 432, 220, 102),
    "map": (572, 34, 212, 186),
    "votes": (650, 228, 134, 84),
}
NARROW_PANES = {
    "spectrogram": (30, 26, 280, 82),
    "ribbon": (30, 110, 280, 14),
    "waveform": (30, 164, 122, 54),
    "spectrum": (188, 164, 122, 54),
    "filters": (30, 258, 122, 54),
    "mfcc": (188, 258, 122, 54),
    "vowels": (174, 438, 136, 140),
    "map": (10, 438, 130, 140),
    "votes": (90, 338, 220, 74),
}
TEACHING_PROMPTS = {"microphone": "make the sound, and hold it", "tour": "turn on the microphone, or choose one sound"}
KHZ_TICKS = {0: "0", 2000: "2", 4000: "4", 8000: "8 kHz"}
DB_TICKS = {-80: "−80", -50: "−50", -20: "−20"}
#: For each pane: its world, its title, and its x and y ticks.
AXES: dict[str, tuple[View, str, dict[Any, str], dict[Any, str]]] = {
    "spectrogram": (
        View(-HISTORY_FRAMES * HOP_S, 0, 0, SPECTROGRAM_BIN_COUNT * BIN_HZ),
        "Spectrogram (kHz) and guesses",
        {},
        {0: "0", 2000: "2", 4000: "4"},
    ),
    "ribbon": (View(0, HISTORY_FRAMES, 0, 1), "", {0.5: "−3 s", 63: "−2", 125.5: "−1", 188: "now"}, {}),
    "vowels": (
        View(math.log(F2_BOUNDS_HZ[1]), math.log(F2_BOUNDS_HZ[0]), F1_BOUNDS_HZ[1], F1_BOUNDS_HZ[0]),
        "Vowels: F1 by F2 (Hz)",
        {math.log(hz): str(hz) for hz in (2200, 1400, 900)},
        {300: "300", 500: "500", 700: "700"},
    ),
    "waveform": (View(0, FFT_SIZE, -1, 1), "1  Waveform", {0: "0", 256: "16", 512: "32 ms"}, {0: "0"}),
    "spectrum": (View(0, 8000, MIN_DB, MAX_DB), "2  Spectrum (dB)", KHZ_TICKS, DB_TICKS),
    "filters": (View(0, 8000, MIN_DB, MAX_DB), "3  Mel filters (dB)", KHZ_TICKS, DB_TICKS),
    "mfcc": (View(0, 1, -MAX_MFCC_ROOT, MAX_MFCC_ROOT), "4  MFCCs", {}, {-5: "−25", 0: "0", 5: "25", 10: "100"}),
    "map": (View(-1, 1, -1, 1), "5  Neighbours", {}, {}),
    "votes": (View(0, 1, UNKNOWN + 0.5, -0.5), "", {}, {}),
}


def get_label_names(classifier: Classifier) -> list[str]:
    """Return the name of each class, and of UNKNOWN and SILENT."""
    suffixes = [f" “{name}”" if classifier.is_built_in else "" for name in BUILT_IN_SOUNDS.values()]
    return [*(name + suffix for name, suffix in zip(CLASS_NAMES, suffixes, strict=True)), "None", "Silence"]


def _build_box_layer(*boxes: View) -> Layer:
    return transpose_rows(("left", "right", "bottom", "top"), boxes)


@kernel(boundscheck=False)
def shade_spectrogram(spectra_db: F32Matrix, image: U8Matrix) -> None:
    """Convert the lowest bins of spectra_db[frame][bin] to palette indices in image[bin][frame]."""
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            level = (spectra_db[column, row] - MIN_DB) * (255 / (BRIGHTEST_DB - MIN_DB))
            image[row, column] = int(min(max(level, 0.0), 255.0))


class Board:
    """The panes, stretched to fill `view`."""

    def __init__(self, view: View | None) -> None:
        if view is None or not (1e-3 < view.width < 1e3 and 1e-3 < view.height < 1e3):
            view = View(-0.2, 1.2, 0, 1)
        (width, height), boxes = (NARROW_SIZE, NARROW_PANES) if view.width < view.height else (WIDE_SIZE, WIDE_PANES)
        page, self.panes = Viewport(view, View(0, width, height, 0)), {}
        for name, (x, y, pane_width, pane_height) in boxes.items():
            (left, top), (right, bottom) = page.to_stage(x, y), page.to_stage(x + pane_width, y + pane_height)
            self.panes[name] = Viewport(View(left, right, bottom, top), AXES[name][0])
        self._static_layers, self._cache = freeze_frame(self._build_static_layers()), LayerCache()
        self._map_cache: LastValueCache[Viewport] = LastValueCache()

    def locate_vowel(self, f1_hz: float, f2_hz: float) -> tuple[float, float]:
        """Return the stage coordinates of a vowel, clamped to the chart."""
        f1_hz, f2_hz = (
            min(max(f1_hz, F1_BOUNDS_HZ[0]), F1_BOUNDS_HZ[1]),
            min(max(f2_hz, F2_BOUNDS_HZ[0]), F2_BOUNDS_HZ[1]),
        )
        return self.panes["vowels"].to_stage(math.log(f2_hz), f1_hz)

    def _build_static_layers(self) -> Frame:
        titles, x_ticks, y_ticks, panes = [], [], [], self.panes
        for name, (_, title, x_labels, y_labels) in AXES.items():
            pane, (left, _, bottom, top, _) = panes[name], panes[name].bounds
            titles.append((left, top, title))
            for x, text in x_labels.items():
                anchor = "top_right" if x == pane.world.right else "top_center"
                x_ticks.append((pane.to_stage(x, 0)[0], bottom, text, anchor))
            y_ticks += [(left, pane.to_stage(0, y)[1], text) for y, text in y_labels.items()]
        words = [(*self.locate_vowel(f1, f2), word) for word, (f1, f2, _) in VOWEL_FORMANTS_HZ.items()]
        outline = [words[index] for index in (0, 1, 2, 3, 4, 5, 7)]
        return {
            "panes": _build_box_layer(*(pane.bounds for name, pane in panes.items() if name != "votes")),
            "titles": transpose_rows(("x", "y", "text"), titles),
            "x_ticks": transpose_rows(("x", "y", "text", "anchor"), x_ticks),
            "y_ticks": transpose_rows(("x", "y", "text"), y_ticks),
            "words": transpose_rows(("x", "y", "text"), words),
            "vowel_outline": transpose_rows("xy", outline),
        }

    def build_frame(
        self,
        listener: Listener,
        inspection: Inspection,
        frame_index: int | None,
        formants_hz: tuple[float, float] | None,
        recorder: Recorder | None,
    ) -> Frame:
        classifier, cache = listener.classifier, self._cache
        return {
            **self._static_layers,
            **cache.get("classifier", classifier, self._build_classifier_layers, classifier),
            **cache.get("history", (listener, listener.frame_count), self._build_history_layers, listener),
            **self._build_analysis_layers(classifier, inspection),
            **self._build_map_layers(listener, inspection, frame_index),
            **self._build_vote_layers(classifier, inspection, recorder),
            **cache.get("cursor", frame_index, self._build_cursor_layers, frame_index),
            "vowel": transpose_rows("xy", [self.locate_vowel(*formants_hz)] if formants_hz else []),
        }

    def _build_cursor_layers(self, frame_index: int | None) -> Frame:
        x = [] if frame_index is None else [self.panes["ribbon"].to_stage(frame_index + 0.5, 0)[0]] * 2
        return {"cursor": {"x": x, "y": self.panes["spectrogram"].bounds[2:4][: len(x)]}}

    def _fit_map(self, classifier: Classifier) -> Viewport:
        points = classifier.project(classifier.features)
        low, high = points.min(axis=0), points.max(axis=0)
        half_width, half_height = 0.55 * (high - low) + 1.5
        # The guess is written over the top of the pane.
        bounds = self.panes["map"].bounds
        lower_bounds = bounds._replace(top=bounds.top - 0.2 * bounds.height)
        lower = Viewport.fit(lower_bounds, complex(*(low + high) / 2), half_width, half_height)
        return Viewport(bounds, lower.world._replace(top=lower.to_world(0, bounds.top)[1]))

    def _locate_features(self, classifier: Classifier, features: np.ndarray) -> Layer:
        """Return the stage coordinates of `features`, clamped to the map."""
        (bounds, world), points = (
            self._map_cache.get(classifier, self._fit_map, classifier),
            classifier.project(features),
        )
        return {
            "x": np.interp(points[:, 0], world[:2], bounds[:2]),
            "y": np.interp(points[:, 1], world[2:4], bounds[2:4]),
        }

    def _build_classifier_layers(self, classifier: Classifier) -> Frame:
        examples, labels, votes = (
            self._locate_features(classifier, classifier.features),
            classifier.labels,
            self.panes["votes"],
        )
        names, count = get_label_names(classifier)[:SILENT], classifier.features.shape[1]
        rows, taught_labels = np.arange(SILENT), sorted(set(labels.tolist()))
        centers = [
            (examples["x"][labels == label].mean(), examples["y"][labels == label].max(), CLASS_NAMES[label])
            for label in taught_labels
        ]
        if not classifier.is_built_in:
            names[:UNKNOWN] = [
                f"{name}  {(labels == label).sum() * HOP_S:.1f} s" for label, name in enumerate(CLASS_NAMES)
            ]
        orders = sorted({1, (count + 1) // 2, count})
        tick_x, tick_y = self.panes["mfcc"].to_stage(
            (np.array(orders) - 0.5) / count, np.full(len(orders), -MAX_MFCC_ROOT)
        )
        x, y = votes.to_stage(np.zeros(SILENT), rows)
        return {
            "examples": examples | {"label": labels},
            "class_names": transpose_rows(("x", "y", "text"), centers),
            "orders": {"x": tick_x, "y": tick_y, "text": [f"c{order}" for order in orders]},
            "vote_rows": {"x": x, "y": y, "right": np.full(SILENT, votes.bounds.right), "text": names},
        }

    def _build_history_layers(self, listener: Listener) -> Frame:
        guesses, ribbon = listener.guesses, self.panes["ribbon"]
        image = np.empty((SPECTROGRAM_BIN_COUNT, HISTORY_FRAMES), np.uint8)
        shade_spectrogram(listener.history.spectrum_db, image)
        edges = [0, *(np.flatnonzero(guesses[1:] != guesses[:-1]) + 1).tolist(), HISTORY_FRAMES]
        runs, left, scale = [], ribbon.bounds.left, ribbon.x_scale
        for start, end in pairwise(edges):
            if (label := int(guesses[start])) != SILENT:
                text = f"{CLASS_NAMES}?"[label] * (end - start >= MIN_LABELLED_FRAMES)
                runs.append((left + start * scale, left + end * scale, left + (start + end) / 2 * scale, label, text))
        bottom, top, count = ribbon.bounds.bottom, ribbon.bounds.top, len(runs)
        return {
            "spectrogram": _build_box_layer(self.panes["spectrogram"].bounds) | {"image": [image]},
            "ribbon": transpose_rows(("left", "right", "x", "label", "text"), runs)
            | {"bottom": [bottom] * count, "top": [top] * count, "y": [(bottom + top) / 2] * count},
        }

    def _build_axis_layers(self, classifier: Classifier) -> Frame:
        """Return the columns of the four stages that depend only on the settings."""
        panes, analyser, count = self.panes, classifier.analyser, classifier.features.shape[1]
        edges_x, base_y = panes["filters"].to_stage(analyser.edges_hz, MIN_DB)
        window_x, window_y = panes["waveform"].to_stage(np.arange(0, FFT_SIZE, 8), analyser.window[::8].astype(float))
        bar_x, zero_y = panes["mfcc"].to_stage((np.arange(count) + np.array([[0.14], [0.86]])) / count, 0)
        return {
            "window": {"x": window_x, "y": window_y},
            "waveform": {"x": panes["waveform"].to_stage(np.arange(FFT_SIZE, dtype=np.float32), 0)[0]},
            "spectrum": {"x": panes["spectrum"].to_stage(np.arange(FFT_SIZE // 2 + 1) * BIN_HZ, 0)[0]},
            "envelope": {"x": panes["spectrum"].to_stage(analyser.edges_hz[1:-1], 0)[0]},
            "filters": {
                "x": np.stack([edges_x[:-2], edges_x[1:-1], edges_x[2:]], axis=1).ravel(),
                "y": np.full(3 * len(analyser.filters), base_y),
            },
            "mfcc": {"left": bar_x[0], "right": bar_x[1], "bottom": np.full(count, zero_y)},
        }

    def _build_analysis_layers(self, classifier: Classifier, inspection: Inspection) -> Frame:
        axes, samples = self._cache.get("axes", classifier, self._build_axis_layers, classifier), inspection.samples

        def to_stage_y(name: str, values: np.ndarray) -> np.ndarray:
            """Convert `values`, and clamp them to the pane."""
            bounds, world = self.panes[name]
            return np.interp(values, world[2:4], bounds[2:4])

        filters_y, mfcc = axes["filters"]["y"].copy(), inspection.mfcc[1:]
        filters_y[1::3] = to_stage_y("filters", inspection.mel_db + MEL_OFFSET_DB)
        envelope_db = inspection.mfcc @ classifier.analyser.dct + MEL_OFFSET_DB
        # The waveform fills its pane, unless it is too quiet to be more than noise.
        gain = 0.92 / max(0.02, float(np.abs(samples).max()))
        return {
            "window": axes["window"],
            "waveform": axes["waveform"] | {"y": to_stage_y("waveform", gain * samples)},
            "spectrum": axes["spectrum"] | {"y": to_stage_y("spectrum", inspection.spectrum_db)},
            "envelope": axes["envelope"] | {"y": to_stage_y("spectrum", envelope_db)},
            "filters": axes["filters"] | {"y": filters_y},
            "mfcc": axes["mfcc"] | {"top": to_stage_y("mfcc", np.copysign(np.sqrt(np.abs(mfcc)), mfcc))},
        }

    def _build_map_layers(self, listener: Listener, inspection: Inspection, frame_index: int | None) -> Frame:
        """Return the inspected frame, lines to its neighbours, and the audible frames that led to it."""
        classifier, end = listener.classifier, HISTORY_FRAMES - 1 if frame_index is None else frame_index
        guesses, start = listener.guesses.tolist(), end
        while start > max(0, end - TRAIL_FRAMES) and guesses[start - 1] != SILENT:
            start -= 1
        neighbours = classifier.features[inspection.neighbours]
        points = self._locate_features(
            classifier, np.concatenate([listener.history.features[start:end], [inspection.features], neighbours])
        )
        x, y, count = points["x"], points["y"], 0 if inspection.guess == SILENT else end - start + 1
        first_neighbour, current = end - start + 1, slice(end - start, count)
        links_x, links_y = x[first_neighbour:].repeat(2), y[first_neighbour:].repeat(2)
        links_x[::2], links_y[::2] = x[end - start], y[end - start]
        return {
            "trail": {"x": x[:count], "y": y[:count]},
            "links": {"x": links_x, "y": links_y},
            "current": {"x": x[current], "y": y[current], "label": [inspection.guess] * bool(count)},
        }

    def _build_vote_layers(self, classifier: Classifier, inspection: Inspection, recorder: Recorder | None) -> Frame:
        """Return the votes and the guess or, during a recording, its progress."""
        pane, corner, fractions, label = (
            self.panes["votes"],
            self.panes["map"].bounds,
            inspection.votes,
            inspection.guess,
        )
        text = "?" if label == UNKNOWN else get_label_names(classifier)[label]
        if recorder:
            label, text = recorder.label, f"Teaching {CLASS_NAMES[recorder.label]}"
            fractions = (np.arange(SILENT) == label) * len(recorder.frames) / EXAMPLE_FRAMES
        rows = self._cache.get("classifier", classifier, self._build_classifier_layers, classifier)["vote_rows"]
        right = pane.bounds.left + fractions * pane.bounds.width
        return {
            "votes": {"x": rows["x"], "y": rows["y"], "right": right, "label": list(range(SILENT))},
            "guess": {"x": [corner.left], "y": [corner.top], "text": [text], "label": [label]},
        }


def build_readouts(
    listener: Listener, inspection: Inspection, recorder: Recorder | None, source: str, has_file: bool
) -> Readouts:
    """`source` is the setting of that name, or "microphone"."""
    classifier, message = listener.classifier, ""
    frame_counts = np.bincount(classifier.labels, minlength=UNKNOWN).tolist()
    taught = "" if classifier.is_built_in else "".join(compress(CLASS_NAMES, frame_counts))
    if source == "file" and not has_file:
        message = "No sound file is open. Open one, or choose another sound."
    elif recorder:
        prompt = TEACHING_PROMPTS.get(source, "it takes a second of this sound, while the figure plays")
        message = f"Teaching {CLASS_NAMES[recorder.label]}: {prompt}."
    if not taught:
        advice = "It knows four built-in sounds. To teach it yours, turn on the microphone and press Teach A."
    elif len(taught) == 1:
        advice = f"It has learnt {taught}. Now teach it a different sound as {'B' if taught == 'A' else 'A'}."
    else:
        advice = (
            f"It has learnt {', '.join(taught)}. Make any of them, and watch the guess. Teach again to add examples."
        )
    return {
        "guess": [*CLASS_NAMES, "unknown", "silence"][inspection.guess],
        "taught": taught,
        "level_db": round(inspection.level_db),
        "advice": advice,
        "message": message,
    }
