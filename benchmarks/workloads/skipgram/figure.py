from livefig import Figure, Plot

from .model import SkipGramWorkload


def figure() -> Figure:
    plot = Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y")
    return Figure(SkipGramWorkload, plot, title="Skip-gram", hint="For timing.")
