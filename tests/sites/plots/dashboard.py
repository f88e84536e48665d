"""A layout that uses fitted ranges, tools, a legend, a colour bar and LaTeX."""

import numpy as np
import param
from bokeh.layouts import column, row
from bokeh.models import ColorBar, HoverTool, Label
from bokeh.plotting import figure as bokeh_figure

from livefig import Figure, Plot, layer, theme
from sims import Simulation


class Dashboard(Simulation):
    gain = param.Number(1.0, bounds=(0.001, 100))

    def reset(self):
        self.handle = (1.0, 1.0)
        self.views = {}
        self.last_event = {}

    def look(self, view):
        self.views[view.plot] = list(view[:4])

    def pointer(self, event):
        if event.kind not in {"hover", "leave"}:
            self.last_event = {name: getattr(event, name) for name in ("kind", "plot", "x", "y", "layer", "row")}
        if event.kind == "move":
            self.handle = (event.x, event.y)
        is_on_handle = event.plot == 1 and np.hypot(event.x - self.handle[0], event.y - self.handle[1]) < event.reach
        return "hold" if is_on_handle else None

    def frame(self):
        t = np.linspace(0, 7, 141)
        small = self.gain * np.sin(t)
        small[[3, 5]] = np.nan, np.inf
        return {
            "waves": {"t": t, "small": small, "large": 10 * self.gain * np.cos(t), "phase": np.degrees(t)},
            "points": {"x": [0, 2, self.handle[0]], "y": [0, 2, self.handle[1]]},
            "heat": {"image": [self.gain * np.outer(np.linspace(0, 0.93, 20), np.linspace(0, 1, 30))]},
            "decay": {"t": t, "energy": np.r_[0, np.exp(-t[1:])]},
        }

    def readouts(self):
        return {f"view_{index}": view for index, view in self.views.items()} | self.last_event


def figure():
    waves = Plot(title=r"Waves of $\omega_0 = 1$", x_label=r"$$\omega_0 t$$", y_label=r"$$\dot\theta_1$$ (rad/s)")
    waves.line("t", "small", source=layer("waves"), legend_label=r"$$\sin\omega t$$", line_width=2)
    waves.line("t", "large", source=layer("waves"), legend_label="large", line_width=2, color=theme.RED)
    waves.legend.click_policy = "hide"
    waves.add_tools(HoverTool(tooltips=[(r"$\varphi$", "@phase{0}"), ("t", "@t{0.00}")], mode="vline"))

    points = Plot(equal=True, tools="tap,crosshair")
    points.scatter("x", "y", source=layer("points"), size=10)
    points.add_layout(Label(x=0.2, y=1.4, text=r"$$\frac{\sqrt{x^2+1}}{2\pi}$$"))

    heat = Plot(tooltips=[("value", "@image")])
    image = heat.image("image", x=0, y=0, dw=3.3, dh=1.7, source=layer("heat"), palette=theme.HEAT)
    heat.add_layout(ColorBar(color_mapper=image.glyph.color_mapper, title=r"$|\psi|^2$", width=12), "right")

    decay = bokeh_figure(y_axis_type="log", title="Decay")
    decay.line("t", "energy", source=layer("decay"))

    chart = Plot(title=r"Energy $E/E_0$", tooltips=[("energy", "@energy{0.00}")])
    chart.line("t", "energy", source=layer("decay"), legend_label="energy")
    chart.legend.click_policy = "mute"
    return Figure(Dashboard, row(column(waves, points), column(heat, decay)), title="Dashboard", charts=[chart])
