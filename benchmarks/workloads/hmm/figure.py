from livefig import Figure, Plot

from .model import HmmWorkload


def figure() -> Figure:
    return Figure(HmmWorkload, Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y"), title="Chains", hint="For timing.")
