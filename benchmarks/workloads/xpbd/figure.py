from livefig import Figure, Plot

from .model import XpbdWorkload


def figure() -> Figure:
    stage = Plot(x=(-1, 1), y=(-1, 1), x_label="x", y_label="y")
    return Figure(XpbdWorkload, stage, title="XPBD", hint="For timing.", undrawn=["particles"])
