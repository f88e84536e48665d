from livefig import Figure, Plot

from .model import FiltersWorkload


def figure() -> Figure:
    return Figure(
        FiltersWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="Filters", hint="For timing."
    )
