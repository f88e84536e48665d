from livefig import Figure, Plot

from .model import PgdWorkload


def figure() -> Figure:
    return Figure(PgdWorkload, Plot(x=(0, 1), y=(0, 1), x_label="x", y_label="y"), title="PGD", hint="For timing.")
