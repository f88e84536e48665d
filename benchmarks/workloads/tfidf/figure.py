from livefig import Figure, Plot

from .model import TfIdfWorkload


def figure() -> Figure:
    return Figure(
        TfIdfWorkload, Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y"), title="TF-IDF", hint="For timing."
    )
