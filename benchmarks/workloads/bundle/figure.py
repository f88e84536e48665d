from livefig import Figure, Plot

from .model import BundleWorkload


def figure() -> Figure:
    return Figure(
        BundleWorkload, Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y"), title="Bundle", hint="For timing."
    )
