from livefig import Figure, Plot

from .model import SimilarityWorkload


def figure() -> Figure:
    return Figure(
        SimilarityWorkload,
        Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"),
        title="Spelling",
        hint="For timing.",
        undrawn=["similarity"],
    )
