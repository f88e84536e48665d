"""The adversarial figure's tables of one attacked digit. Rows and columns count from 0 at the top left."""

from collections.abc import Sequence

import numpy as np

from sims.arrays import F32Matrix
from sims.simulation import Frame, Layer

from .classifiers import NETWORK_NAMES
from .digits import CLASS_COUNT, PIXEL_COUNT, SIDE_PX
from .runs import Outcome


def build_tables(images: F32Matrix, outcomes: Sequence[Outcome]) -> Frame:
    if not outcomes:
        return {}
    rows, columns = np.divmod(np.arange(PIXEL_COUNT), SIDE_PX)
    pixels: Layer = {"row": rows, "column": columns, "input": images[0]}
    probabilities: Layer = {"digit": np.arange(CLASS_COUNT)}
    for name, outcome in zip(NETWORK_NAMES, outcomes, strict=True):
        pixels |= {f"{name}_attacked": outcome.image, f"{name}_saliency": outcome.saliency}
        probabilities[name] = outcome.probabilities
    return {"pixels": pixels, "probabilities": probabilities}
