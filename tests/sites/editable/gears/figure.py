from livefig import Figure, Plot, layer

from . import kernels, model, parts


def figure():
    stage = Plot()
    stage.scatter("x", "y", source=layer("dot"))
    return Figure(model.Gears, stage, title="Gears", source=[model, kernels, parts])
