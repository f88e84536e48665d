"""A Panel app whose model supplies option labels, and rejects text with a ParseError."""

import param

from livefig import Figure, Plot
from sims import Simulation
from sims.errors import ParseError
from sims.settings import Listed


class Labelled(Simulation):
    column = Listed(1, bounds=(1, 3), doc="The selected column.")
    group = param.Selector(default="a", objects=["a", "b"], doc="The selected group.")
    text = param.String("abc", doc="Any text without a question mark.")

    def changed(self, names):
        if "?" in self.text:
            raise ParseError("invalid character", self.text.index("?"))

    def reset(self):
        pass

    def step(self):
        pass

    def frame(self):
        return {}

    def readouts(self):
        return {"column_options": ["x", "y", "z"][: 2 + self.steps], "group_labels": [f"step {self.steps}", "other"]}


stage = Plot(x=(0, 1), y=(0, 1))
Figure(Labelled, stage, title="Labels", controls=["column", "group", "text"]).panel(paused=True).servable()
