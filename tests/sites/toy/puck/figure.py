from livefig import Button, Download, Figure, Plot, Readout, Upload, layer, theme

from .model import Puck


def figure():
    stage = Plot(x=(-1, 1), y=(-1, 1), x_label="x (m)", y_label="y (m)", equal=True, navigable=True)
    stage.scatter("x", "y", source=layer("puck"), size=24, color=theme.BLUE)
    chart = Plot(x=(-1, 1), y=(-1, 1), x_label="x (m)", y_label="y (m)", title="From above")
    chart.scatter("x", "y", source=layer("puck"), color=theme.ORANGE)
    return Figure(
        Puck,
        stage,
        title="Puck",
        hint="Drag the puck.",
        hints={"Slide the puck.": {"surface": ["ice"]}},
        charts=[chart],
        controls=["speed", "drag", "surface", "label", Button("centre", key="c home")],
        more=[Upload("load", "Place from a file"), Download("export", file="puck.csv")],
        when={"drag": {"surface": ["wood"]}, "centre": {"marks": ["dot"]}},
        readouts=[Readout("x_m", "Position", unit="m"), Readout("label", "Name")],
        text="It moves as $x = vt$. <script>alert(1)</script> [Try ice](?surface=ice).",
    )
