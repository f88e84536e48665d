"""A Panel app with the probe figure, and a button that removes it."""

import sys
from pathlib import Path

import panel as pn

sys.path.insert(0, str(Path(__file__).parents[2] / "sites" / "media"))

from media_probe.figure import figure

button = pn.widgets.Button(label="Remove")
layout = pn.Column(button, figure().panel(width=800))
button.on_click(lambda _: layout.pop(1))
layout.servable()
