"""A puck that slides to the right, with a setting of every kind."""

import datetime

import numpy as np
import param

from sims import Simulation, command
from sims.errors import ParseError
from sims.settings import Logarithmic
from sims.tables import read_table, write_table


class Puck(Simulation):
    speed = param.Number(0.1, bounds=(0, 5), label="Speed (m/s)", doc="How fast it slides.")
    drag = Logarithmic(0.01, bounds=(0, 1), softbounds=(1e-4, 1), doc="What slows it.")
    surface = param.Selector(default="wood", objects=["wood", "ice"], doc="What it slides on.")
    size = param.Selector(default=1, objects=list(range(1, 20)), doc="How large it is.")
    marks = param.ListSelector(default=["dot"], objects=["dot", "ring"], doc="What is painted on it.")
    label = param.String("puck", doc="What it is called.")
    made = param.CalendarDate(
        datetime.date(2020, 1, 1), bounds=(datetime.date(1900, 1, 1), datetime.date(2050, 1, 1)), doc="Its birthday."
    )
    steps_left = param.Integer(10**6, bounds=(0, 10**6), doc="When it stops.")
    faulty = param.Boolean(False, doc="Makes the next step raise.")

    presets = {"surface": {"ice": {"drag": 0.0, "speed": 1.0}}}

    def setup(self):
        self.start = None
        self.view = None

    def reset(self):
        self.validate_label()
        self.position = np.array(self.start or [0.0, 0.0])

    def validate_label(self):
        if not self.label.strip():
            raise ValueError("the label must not be blank")
        if "!" in self.label:
            position = self.label.index("!")
            raise ParseError(f"too loud at character {position + 1}", position)

    def changed(self, names):
        self.validate_label()
        super().changed(names)

    def step(self):
        if self.faulty:
            raise RuntimeError("the puck <b>cracked</b>")
        self.position[0] += self.speed / 60
        if self.steps + 1 >= self.steps_left:
            self.halted = "converged"

    def pointer(self, event):
        if event.kind == "move":
            self.start = [event.x, event.y]
            self.position[:] = self.start
        return "hold" if np.hypot(*(self.position - (event.x, event.y))) < event.reach else None

    def look(self, view):
        self.view = view

    @command
    def centre(self):
        """Put the puck back in the middle."""
        self.start = None
        self.restart()

    @command
    def load(self, text):
        """Start from a table's first row."""
        table = read_table(text)
        self.restore([table.numbers(name)[0] for name in table.numeric])

    @command
    def export(self):
        """Save its name and place."""
        return write_table({"name": [self.label], "x": self.position[:1]})

    @command
    def spin(self):
        """Never return."""
        while True:
            pass

    def save(self):
        return self.start

    def restore(self, saved):
        self.start = [float(saved[0]), float(saved[1])]
        self.restart()

    def frame(self):
        return {"puck": {"x": self.position[:1], "y": self.position[1:]}}

    def readouts(self):
        return {"x_m": self.position[0], "label": self.label, "view": self.view, "speed_mark": [4, "limit"]}
