from livefig import Figure, Plot

from .model import TaggingWorkload


def figure() -> Figure:
    return Figure(
        TaggingWorkload,
        Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"),
        title="Tagging",
        hint="For timing.",
        undrawn=["tagging"],
    )
