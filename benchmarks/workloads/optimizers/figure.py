from livefig import Figure, Plot

from .model import OptimizerWorkload


def figure() -> Figure:
    return Figure(
        OptimizerWorkload, Plot(x=(-2, 2), y=(-2, 2), x_label="x", y_label="y"), title="Optimizers", hint="For timing."
    )
