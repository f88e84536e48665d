from livefig import Figure, Plot

from .model import PerftWorkload


def figure() -> Figure:
    return Figure(PerftWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="Perft", hint="For timing.")
