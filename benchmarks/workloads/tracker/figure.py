from livefig import Figure, Plot

from .model import TrackerWorkload


def figure() -> Figure:
    return Figure(
        TrackerWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="Tracker", hint="For timing."
    )
