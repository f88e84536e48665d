"""Draw a curve: a neural network learns it as you draw."""

from typing import Any

from bokeh.core.properties import value
from bokeh.models import BasicTickFormatter, LinearInterpolator
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap, transform

from sims.figures.draw_a_curve import hyperparameters, model, training_run
from sims.figures.draw_a_curve.model import DrawACurve
from sims.figures.draw_a_curve.view import DEFAULT_EXTENT
from sims.numerics import optimizers

from .. import Button, Download, Exercise, Figure, Plot, Poster, Readout, Upload, layer, theme
from ..plots import ROUND_LINE_STYLE, create_text_style

TEXT = r"""
## How it works

A network with one hidden layer is a sum of $n$ copies of one simple shape, each shifted, stretched and weighted:

$$f(x) = c + \sum_{j=1}^{n} v_j \, \sigma(w_j x + b_j)$$

Each term is a *unit*, and one of the thin coloured lines. With the ReLU, $\sigma(z) = \max(0, z)$, a unit is a hinge:
flat on one side of $x = -b_j / w_j$, and a slope on the other. Their sum is a chain of straight pieces, with a bead
at every bend. Enough short pieces can follow any continuous curve over a closed interval, as closely as you like. That
is the **universal approximation theorem**, which Cybenko proved for sigmoids in 1989, and Leshno, Lin, Pinkus and
Schocken in 1993 for any continuous shape but a polynomial.

The theorem says that good weights exist. It does not say how to find them. Training measures the *loss*, the mean
squared error over the $N$ points of your ink,

$$L = \frac{1}{N} \sum_{i=1}^{N} \bigl(f(x_i) - y_i\bigr)^2$$

and *backpropagation*, the chain rule applied from the output backwards, finds how $L$ changes with each weight. The
optimizer moves every weight a little way downhill, and the next batch of points moves them again. An *epoch* is one
pass over all the points. The learning rate eases off as the run goes on, so that the fit settles.

## Things to try

- **Draw something hard.** Watch the beads gather where your line turns most sharply. Draw over a part to change it.
  Draw a circle: a function has one height at each $x$, so the best that it can do is the average.
- [Allow three units](?units=3), then [eight](?units=8), then [256](?units=256). To compare two, press *Pin this fit*
  and move the slider. With [no hidden layer](?layers=0), all that is left is a straight line.
- [Build with soft steps](?activation=tanh&units=12). The fit is now smooth, and has no bends at all.
- [Slow it down](?pace=1). The broad shape comes first, and the detail last.
- [Go wide](?preset=chirp&units=48) or [go deep](?preset=chirp&units=16&layers=3), with 48 units either way. In one
  layer a unit makes one bend. A deeper unit can make several, since its input already wiggles.
- [Look beyond the data](?preset=sine&beyond=1). The wave goes on, but the network has not learnt that it is a wave.
  ReLUs leave in a straight line, and [tanh units](?preset=sine&beyond=1&activation=tanh) level off.
- [Overfit](?preset=sine&noise=0.2&holdout=0.9&activation=tanh). The network trains on the few solid
  points, and is tested on the hollow ones. Its training loss keeps falling as it learns the noise, while the held-out
  loss turns and climbs. [Stopping early](?preset=sine&noise=0.2&holdout=0.9&activation=tanh&max_epochs=60)
  does better.
- [Use plain gradient descent](?optimizer=sgd), which is slower than Adam. At [too high a rate](?optimizer=sgd&rate=1)
  it diverges.

With a keyboard, Shift erases and Ctrl+Z undoes. Reset starts again from the same weights, *New weights* from others.
The link keeps your drawing.

*Your data* takes a CSV file, an Excel workbook or pasted cells, of up to 100,000 rows. You can also drop a file on the
picture. The axes, the loss and the downloaded fit are then in your own units, and the thin lines are measured from the
middle of the picture. The file never leaves your browser, so it is not in the link.
"""

EXERCISES = [
    Exercise(
        "Start every unit the same",
        """
        Why do networks start from random weights? Set every weight to 0.1 and every bias to 0, and see what 64 units
        can learn. Units that are equal get equal gradients. Can training ever tell them apart?
        """,
        target="return network",
        solution="""
        for weights, biases in network.get_layers(network.weights):
            weights[:], biases[:] = 0.1, 0
        return network
        """,
        settings={"preset": "waves", "units": 64, "activation": "tanh"},
    ),
    Exercise(
        "Write down the weights yourself",
        r"""
        Prove the theorem by construction, with training all but switched off. Give unit $j$ the weight $w_j = 1$, and
        put its bend at the $j$-th of some evenly spaced knots. Which $v_j$ makes the sum pass through the ink at every
        knot? A hinge changes the slope by just that much. Then add units, or draw another curve.
        """,
        target="return network",
        solution="""
        if settings.layers == 1 and settings.activation == "relu" and len(x):
            knots = np.linspace(-1, 1, settings.units + 1)
            heights = np.interp(knots, np.sort(x), y[np.argsort(x)])
            slopes = np.diff(heights) / np.diff(knots)
            (w, b), (v, c) = network.get_layers(network.weights)
            w[0], b[:] = 1, -knots[:-1]
            v[:, 0], c[0] = np.diff(slopes, prepend=0), heights[0]
        return network
        """,
        settings={"preset": "waves", "units": 16, "rate": 1e-5, "max_epochs": 1},
    ),
]


def create_decimal_formatter() -> BasicTickFormatter:
    """Avoid exponents, since imported data may be prices or populations."""
    return BasicTickFormatter(power_limit_low=-5, power_limit_high=10)


def build_stage() -> BokehPlot:
    x, y = DEFAULT_EXTENT.real, DEFAULT_EXTENT.imag
    plot = Plot(x=(-x, x), y=(-y, y), x_label="x", y_label="y", view="view")
    plot.grid.visible = False
    plot.axis.formatter = create_decimal_formatter()
    colour_by_x = linear_cmap("place", theme.ramp(theme.GREEN, theme.SKY, theme.PURPLE, theme.RED, theme.ORANGE), -1, 1)
    units, strokes, fit = layer("units"), layer("ink"), layer("fit")

    def interpolate_alpha(column: str, min_alpha: float, max_alpha: float) -> Any:
        """Map `column` to an opacity that decreases as the number of units grows."""
        return transform(column, LinearInterpolator(x=[0, 0.4, 1], y=[min_alpha, max_alpha, max_alpha]))

    plot.vstrip("left", "right", source=layer("outside"), fill_color=theme.RULE, fill_alpha=0.4, line_color=None)
    fill_alpha = interpolate_alpha("area_share", 0, 0.15)
    plot.patches("area_xs", "area_ys", source=units, fill_color=colour_by_x, fill_alpha=fill_alpha, line_color=None)
    plot.multi_line(
        "xs", "ys", source=units, line_color=colour_by_x, line_alpha=interpolate_alpha("share", 0.45, 1), line_width=1.1
    )
    for name in ("truth", "faint_ink"):
        plot.line("x", "y", source=layer(name), color=theme.BLUE, alpha=0.18, line_width=6, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=strokes, color=theme.SURFACE, alpha=0.8, line_width=20, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=strokes, color=theme.BLUE, alpha=0.42, line_width=14, **ROUND_LINE_STYLE)
    size = transform("share", LinearInterpolator(x=[0, 0.06, 0.2, 1], y=[1.5, 5, 10, 11]))
    plot.scatter("x", "y", size=size, source=layer("held"), line_color=theme.ORANGE, fill_color=None, line_width=1.2)
    plot.scatter("x", "y", size=size, source=layer("dots"), fill_color=theme.BLUE, fill_alpha=0.85, line_color=None)
    plot.line("x", "y", source=layer("pinned"), color=theme.RED, line_width=2, line_dash=[7, 4])
    plot.line("x", "y", source=layer("guess"), color=theme.INK, line_width=2.4, line_dash=[1, 6], **ROUND_LINE_STYLE)
    plot.line("x", "y", source=fit, color=theme.INK, line_width=2.6, **ROUND_LINE_STYLE)
    plot.scatter(
        "x", "y", size=size, source=layer("bends"), fill_color=colour_by_x, line_color=theme.INK, line_width=0.9
    )
    plot.scatter("x", "y", source=layer("nib"), size=17, fill_color=theme.BLUE, line_color=theme.PAPER, line_width=2)
    plot.line("x", "y", source=layer("eraser"), color=theme.MUTED, line_width=1.5)
    caption_style = create_text_style(12) | {
        "x_offset": 8,
        "padding": 3,
        "background_fill_color": theme.SURFACE,
        "border_radius": 4,
    }
    plot.text("x", "y", source=layer("pin_label"), color=theme.RED, anchor="top_left", y_offset=4, **caption_style)
    plot.text("x", "y", source=layer("notes"), color=theme.MUTED, anchor="bottom_left", y_offset=-6, **caption_style)
    return plot


def build_charts() -> list[BokehPlot]:
    losses = Plot(title="Loss: mean squared error", x_label="Epochs", x_axis_type="log", y_axis_type="log")
    losses.line("epochs", "training", source=layer("pinned_losses"), color=theme.RED, line_width=1.5, line_dash=[5, 3])
    for column, name, label, colour, anchor in (
        ("training", "losses", "Training", theme.BLUE, "top_right"),
        ("validation", "held_losses", "Held out", theme.ORANGE, "bottom_right"),
    ):
        losses.line("epochs", column, source=layer(name), color=colour, line_width=2)
        placement: dict[str, Any] = {"anchor": anchor, "padding": 4, "source": layer("loss_names")}
        losses.text("epochs", column, value(label), color=colour, **placement, **create_text_style(12))
    losses.y_range.range_padding = 0.7

    errors = Plot(title="Where it misses: the fit minus each point", x_label="x")
    for name, colour in (("held_misses", theme.ORANGE), ("misses", theme.BLUE)):
        errors.segment("x", 0, "x", "miss", source=layer(name), color=colour, alpha=0.6, line_width=1.2)
    errors.axis.formatter = create_decimal_formatter()
    return [losses, errors]


def figure() -> Figure:
    return Figure(
        DrawACurve,
        title="Draw a curve",
        summary="Draw any curve, and watch a neural network bend itself to fit while your pen is still moving.",
        subjects=["Neural networks", "Backpropagation", "Overfitting"],
        hint="Draw across the picture. The fit is the sum of the thin lines, one for each unit.",
        drawing=True,
        description="A broad wavy stroke of ink, and a thin line, the output of a neural network, that bends until it "
        "follows the stroke. Faint coloured lines behind them show what each hidden unit adds.",
        stage=build_stage(),
        charts=build_charts(),
        controls=[
            *("preset", "x_column", "y_column", "tool"),
            Button("undo", key="ctrl+z"),
            Button("clear", key="delete backspace"),
            Upload("load", "Your data"),
            *("units", "layers", "activation"),
            Button("pin", "Pin this fit", key="p"),
            Button("unpin"),
            Button("new_weights"),
            Download("download", "Download the fit", file="fit.csv"),
        ],
        when={
            "momentum": {"optimizer": [name for name in optimizers.NAMES if optimizers.has_momentum(name)]},
            "show_bends": {"activation": ["relu"]},
        },
        readouts=[
            Readout("loss", "Loss", digits=2),
            Readout("validation_loss", "Held-out loss", digits=2),
            Readout("epochs", "Epochs"),
            Readout("points", "Points"),
            Readout("weights", "Weights"),
        ],
        text=TEXT,
        exercises=EXERCISES,
        source=[hyperparameters, training_run, model],
        poster=Poster(steps=120, preview=range(54)),
    )
