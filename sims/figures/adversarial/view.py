"""Lays out the pad, each network's images and probabilities, and the accuracy curves."""

from collections.abc import Sequence

import numpy as np

from sims.arrays import F32Matrix, F32Vector, U8Matrix
from sims.pointer import View
from sims.simulation import Frame, Layer, Readouts
from sims.toolkit.layers import transpose_rows

from .classifiers import NETWORK_NAMES
from .digits import CLASS_COUNT, SIDE_PX, Polyline
from .layout import EXAMPLES_STAGE, Layout, create_row
from .runs import DIGITS_PER_STEP, WIDTHS, Outcome, Run, TrainingRun, WidthRun

NETWORK_TITLES = ("Ordinary training", "Adversarial training")
CAPTIONS = ("Saliency", "Change, magnified", "Digit + change")
#: The colour indices of a prediction, and of a bar.
CORRECT, WRONG, OTHER = range(3)
TRAINING_COLUMNS = [f"{name}_{kind}" for name in NETWORK_NAMES for kind in ("clean", "robust")]


def build_boxes(boxes: Sequence[View], **columns: object) -> Layer:
    return transpose_rows(("left", "right", "bottom", "top"), boxes) | columns


def shade_ink(pixels: F32Vector) -> U8Matrix:
    """Map [0, 1] to a `field`'s levels, whose first row is lowest."""
    return (255 * pixels + 0.5).astype(np.uint8).reshape(SIDE_PX, SIDE_PX)[::-1]


def shade_signed(pixels: F32Vector, limit: float | None = None) -> U8Matrix:
    """Map [-limit, limit] to levels. The default `limit` is the largest magnitude."""
    return shade_ink(0.5 + pixels / max(2 * (limit or float(np.abs(pixels).max())), 1e-37))


def build_labels(layout: Layout) -> Frame:
    stage, button, rows = layout.stage, layout.clear_button, layout.rows
    titles = [(row.images[0].left, row.images[0].top, NETWORK_TITLES[i], i) for i, row in enumerate(rows)]
    titles.append((layout.pad.left, layout.pad.top, "Draw a digit", len(rows)))
    captioned = [pair for row in rows for pair in zip(row.images, CAPTIONS, strict=True)]
    captioned.append((layout.input_image, f"{SIDE_PX} × {SIDE_PX} input"))
    captions = [((box.left + box.right) / 2, box.bottom, text) for box, text in captioned]
    for bars in (row.bars for row in rows):
        captions += [
            (bars.left + bars.width * (k + 0.5) / CLASS_COUNT, bars.bottom, str(k)) for k in range(CLASS_COUNT)
        ]
    return {
        "view": {"x": [stage.left, stage.right], "y": [stage.bottom, stage.top]},
        "panels": build_boxes([layout.pad, button]),
        "bar_tracks": build_boxes([box for row in rows for box in split_bars(row.bars, [1.0] * CLASS_COUNT)]),
        "titles": transpose_rows(("x", "y", "text", "colour"), titles),
        "captions": transpose_rows(("x", "y", "text"), captions),
        "button": {"x": [(button.left + button.right) / 2], "y": [(button.top + button.bottom) / 2], "text": ["Clear"]},
    }


def split_bars(box: View, fractions: Sequence[float]) -> list[View]:
    """Return a bar within `box` for each class, with that fraction of its height."""
    left, pitch, bottom, height = box.left, box.width / CLASS_COUNT, box.bottom, box.height
    return [
        View(left + pitch * (k + 0.1), left + pitch * (k + 0.9), bottom, bottom + height * fraction)
        for k, fraction in enumerate(fractions)
    ]


def build_pad(layout: Layout, polyline: Polyline, images: F32Matrix) -> Frame:
    x, y = layout.pad_viewport.to_stage(*polyline.T)
    # A line does not draw a stroke of one point, so each stroke's last point also gets a disc.
    ends = np.flatnonzero(np.isnan(x)) - 1
    return {
        "strokes": {"x": x, "y": y},
        "stroke_ends": {"x": x[ends], "y": y[ends]},
        "input": build_boxes([layout.input_image], image=[shade_ink(images[0])]),
    }


def describe_outcome(outcome: Outcome) -> str:
    prediction = int(outcome.probabilities.argmax())
    verb = "Reads" if prediction == outcome.label else f"Read {outcome.label}, now"
    return f"{verb} {prediction} ({outcome.probabilities[prediction]:.0%})"


def build_outcomes(layout: Layout, outcomes: Sequence[Outcome], epsilon: float) -> Frame:
    """Return each network's row. A blank pad has no `outcomes`."""
    rows, signed, bars, colours, verdicts = layout.rows[: len(outcomes)], [], [], [], []
    for row, outcome in zip(rows, outcomes, strict=True):
        signed += [shade_signed(outcome.saliency), shade_signed(outcome.perturbation, epsilon * 1.001)]
        prediction = int(outcome.probabilities.argmax())
        bars += split_bars(row.bars, outcome.probabilities.tolist())
        colours += [CORRECT if k == outcome.label else WRONG if k == prediction else OTHER for k in range(CLASS_COUNT)]
        verdicts.append(
            (row.bars.right, row.images[0].top, describe_outcome(outcome), int(prediction != outcome.label))
        )
    return {
        "signed_images": build_boxes([box for row in rows for box in row.images[:2]], image=signed),
        "attacked": build_boxes([row.images[2] for row in rows], image=[shade_ink(item.image) for item in outcomes]),
        "bars": build_boxes(bars, colour=colours),
        "verdicts": transpose_rows(("x", "y", "text", "colour"), verdicts),
    }


def build_examples(run: TrainingRun, step: int) -> Frame:
    titles, predictions, groups = [], [], run.examples[step]
    ink_boxes: list[View] = []
    signed_boxes: list[View] = []
    for index, examples in enumerate(groups):
        top = 36 + 250 * index
        boxes = create_row(8, top, 80, len(examples.labels))
        titles.append((boxes[0].left, boxes[0].top, NETWORK_TITLES[index], index))
        for box, label, prediction in zip(boxes, examples.labels.tolist(), examples.predictions.tolist(), strict=True):
            text = f"{prediction} ✓" if prediction == label else f"{prediction} ✗"
            predictions.append(((box.left + box.right) / 2, box.bottom, text, int(prediction != label)))
        ink_boxes += boxes
        signed_boxes += create_row(8, top + 116, 80, len(boxes))
    inks = [shade_ink(image) for examples in groups for image in examples.images]
    saliency_maps = [shade_signed(gradient) for examples in groups for gradient in examples.saliency]
    return {
        "example_view": {"x": list(EXAMPLES_STAGE[:2]), "y": list(EXAMPLES_STAGE[2:4])},
        "example_titles": transpose_rows(("x", "y", "text", "colour"), titles),
        "example_predictions": transpose_rows(("x", "y", "text", "colour"), predictions),
        "example_images": build_boxes(ink_boxes, image=inks),
        "example_saliency": build_boxes(signed_boxes, image=saliency_maps),
    }


def build_curves(run: Run, step: int) -> Frame:
    """Return the accuracies up to `step`, as fractions."""
    steps, columns = np.arange(step + 1, dtype=np.int32), np.array(run.history[: step + 1]).T
    if isinstance(run, TrainingRun):
        return {"training": {"digits": DIGITS_PER_STEP * steps, **dict(zip(TRAINING_COLUMNS, columns, strict=True))}}
    if isinstance(run, WidthRun):
        training, held_out = np.split(columns, 2)
        return {
            "widths": {"units": list(WIDTHS), "training": training[:, -1], "held_out": held_out[:, -1]},
            "epochs": {"epoch": steps} | {f"held_out_{width}": held_out[i] for i, width in enumerate(WIDTHS)},
        }
    return {"accuracy": {"step": steps, **dict(zip(NETWORK_NAMES, columns, strict=True))}}


def build_label_limit(run: WidthRun) -> Frame:
    text = "Wrong labels memorised ↑" if run.correct_label_fraction < 1 else ""
    return {"label_limit": {"x": [WIDTHS[-1]], "y": [run.correct_label_fraction], "text": [text]}}


def build_accuracy_readouts(run: Run, step: int) -> Readouts:
    """Return the accuracies at `step`, as fractions and as the key's text."""
    row = run.history[step]
    if isinstance(run, WidthRun):
        training, held_out = row[: len(WIDTHS)], row[len(WIDTHS) :]
        return {
            f"{name}_summary": f"{values[0]:.0%} with {WIDTHS[0]} units,\n{values[-1]:.0%} with {WIDTHS[-1]}"
            for name, values in (("training", training), ("held_out", held_out))
        }
    if not isinstance(run, TrainingRun):
        row = [value for pair in zip(run.history[0], row, strict=True) for value in pair]
    return dict(zip(TRAINING_COLUMNS, row, strict=True)) | {
        f"{name}_summary": f"{clean:.1%} when clean,\n{robust:.1%} under attack"
        for name, clean, robust in zip(NETWORK_NAMES, row[::2], row[1::2], strict=True)
    }
