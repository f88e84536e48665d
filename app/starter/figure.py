from livefig import Figure, Plot, layer, theme

from .model import Pendulum


def figure() -> Figure:
    stage = Plot(x=(-1.2, 1.2), y=(-1.2, 1.2), axes=False, equal=True)
    stage.line("x", "y", source=layer("rod"), color=theme.MUTED, line_width=3)
    stage.scatter([0], [0], color=theme.INK, size=9)
    stage.circle("x", "y", radius=0.1, source=layer("bob"), color=theme.BLUE)
    return Figure(Pendulum, stage, title="Pendulum", hint="Drag the bob, and let go.")
