from livefig import Figure, Plot

from .model import MfccWorkload


def figure() -> Figure:
    return Figure(MfccWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="MFCCs", hint="For timing.")
