from livefig import Figure, Plot

from .model import KMeansWorkload


def figure() -> Figure:
    return Figure(
        KMeansWorkload, Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y"), title="Lloyd", hint="For timing."
    )
