"""An author's Panel layout that shows the same figure twice."""

import panel as pn
from puck.figure import figure

puck = figure()
live = puck.panel({"speed": 0.6}, paused=True)
label = pn.widgets.TextInput.from_param(live.settings.param.label, css_classes=["python-input"])
pause = pn.widgets.Checkbox.from_param(live.param.paused, css_classes=["pause"])
steps = pn.bind(lambda readouts: f"Python saw **{readouts['steps']} steps**", live.param.readouts)
pn.Column(label, pause, steps, pn.Row(live, puck), sizing_mode="stretch_width").servable()
