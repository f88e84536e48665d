from livefig import Figure, Plot

from .model import PathfindingWorkload


def figure() -> Figure:
    return Figure(
        PathfindingWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="Routes", hint="For timing."
    )
