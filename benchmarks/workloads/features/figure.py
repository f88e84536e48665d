from livefig import Figure, Plot

from .model import FeatureKernelsWorkload


def figure() -> Figure:
    stage = Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y")
    return Figure(FeatureKernelsWorkload, stage, title="Features", hint="For timing.")
