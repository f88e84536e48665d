from livefig import Figure, Plot

from .model import KnnWorkload


def figure() -> Figure:
    return Figure(
        KnnWorkload, Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y"), title="KnnWorkload", hint="For timing."
    )
