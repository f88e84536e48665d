from livefig import Figure, Plot, layer

from .model import Spring

# An unpublished remark.


def figure():
    stage = Plot(x=(-2, 2), y=(-1, 1), x_label="Extension")
    stage.circle("x", "y", radius=0.1, source=layer("bob"), color="#0072b2")
    return Figure(Spring, stage, title="Spring")
