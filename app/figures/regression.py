"""Regression: drag points under a polynomial, and see a penalty rein it in."""

from typing import Any

from bokeh.core.properties import field
from bokeh.models import FixedTicker
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap

from sims.figures.regression import Regression, fitting, model
from sims.figures.regression.parameter_sweep import MAX_STRENGTH, MIN_STRENGTH
from sims.figures.regression.view.stage import symlog
from sims.figures.regression.view.text import MAX_EQUATION_TERMS, SUBSCRIPTS
from sims.learning import cross_validation, homotopy, regularised_regression

from .. import Button, Figure, Plot, Poster, Readout, layer, points, theme
from ..plots import ROUND_LINE_STYLE, When, create_text_style

TEXT = r"""
## How it works

The curve is a polynomial, $f(x) = w_0 + w_1 x + w_2 x^2 + \dots + w_d x^d$. Each point misses it by a *residual*
$r_i = y_i - f(x_i)$, and the fit is the choice of weights that makes the mean error least. The usual error is $r^2$,
the area of the square drawn at each point. The absolute error $|r|$ is just the length of its side.

With many weights and few points, the curve can chase the noise, and it needs huge weights to do so. A *penalty*
charges for them:

$$\text{ridge:} \quad \frac{1}{n} \sum_i r_i^2 + \lambda \sum_{j \ge 1} w_j^2$$

$$\text{lasso:} \quad \frac{1}{n} \sum_i r_i^2 + \lambda \sum_{j \ge 1} |w_j|$$

The second picture is the plane of two weights, with the others held where they are. There the error is least at the
cross, and equal all round each orange ellipse. The penalty is equal all round a green disc, or for the lasso a
diamond. The fit lies where an ellipse just touches it. A diamond has corners, an ellipse tends to meet a corner first,
and at a corner a weight is exactly zero. That is why the lasso drops terms, while ridge only shrinks them.

The error on the points that were fitted always favours the most flexible curve. *Cross-validation* deals the points
into folds, fits all folds but one, and measures the error on the one held out. Each fold takes its turn, as the rings
and the dashed curve show when the figure starts. The band in the chart is one standard error either way.

## Things to try

- **Drag the dot in the plane** along its dotted track. That sets $\lambda$. The faint curves behind the fit are what
  other strengths would give, and you can [sweep through them](?sweep=1).
- [Take the penalty away](?penalty=none&degree=14), and nudge one point. The whole curve thrashes. *Choose the best*
  finds the degree that predicts held-out points best.
- [Tame the same curve with ridge](?penalty=ridge&degree=14&strength=0.001). All 14 weights stay in use, but small.
- [Meet a corner](?degree=3&strength=0.1): the lasso has dropped $x^3$. [The disc](?degree=3&penalty=ridge&strength=0.1)
  has no corner to meet.
- [Add outliers](?preset=outliers&degree=1&penalty=none&noise=0.15&count=21). Their great squares drag the line
  down. By [absolute error](?preset=outliers&degree=1&penalty=none&noise=0.15&count=21&error=absolute) it stays with the
  rest, however far down you pull them, and the ellipses become polygons.
- At [degree 0](?degree=0&penalty=none&preset=outliers&count=21), squared error finds the mean and
  [absolute error](?degree=0&penalty=none&preset=outliers&count=21&error=absolute) the median.
- [Bring more points](?penalty=none&degree=14&count=300). With enough of them, degree 14 needs no penalty.

## Your own points

A file's columns are scaled to run from about −1 to 1, so that $\lambda$ means the same in any units. The weights in
the plane and the chart are on that scale. The errors, the equation and the coefficients listed under the picture are
in your units, and *Download the numbers* in the Save menu has every digit of them.
"""

WHEN_PENALISED: When = {"penalty": ["ridge", "lasso"]}
#: A translucent orange would look brown on a dark background, so there the orange lines enclose violet.
ERROR_FILL = theme.pair("#e69414", "#7a58f5")
ERROR_STYLE: dict[str, Any] = {"fill_color": ERROR_FILL, "line_color": theme.ORANGE, "line_width": 1}
BOXED_TEXT_STYLE = create_text_style(12) | {"padding": 4, "background_fill_color": theme.SURFACE, "border_radius": 4}


def draw_plane(plot: BokehPlot) -> None:
    plot.patches("xs", "ys", source=layer("contours"), fill_alpha=0.05, line_alpha=0.9, **ERROR_STYLE)
    plot.multi_line("xs", "ys", source=layer("plane_axes"), color=theme.FAINT, line_width=1)
    plot.patches("xs", "ys", source=layer("allowed"), color=theme.GREEN, fill_alpha=0.25, line_width=2)
    plot.multi_line("xs", "ys", source=layer("touching"), color=theme.RED, line_width=2, **ROUND_LINE_STYLE)
    plot.multi_line(
        "xs", "ys", source=layer("track"), color=theme.INK, line_width=1.6, line_dash=[1, 5], **ROUND_LINE_STYLE
    )
    plot.scatter("x", "y", source=layer("centre"), marker="x", size=9, color=theme.RED, line_width=2)
    plot.scatter("x", "y", source=layer("fitted"), size=13, color=theme.INK, line_color=theme.PAPER, line_width=2)
    placement: dict[str, Any] = {"anchor": field("anchor"), "x_offset": "dx", "y_offset": "dy"}
    plot.text("x", "y", source=layer("plane_words"), color=theme.MUTED, **placement, **create_text_style(12))
    plot.scatter("x", "y", source=layer("plane_ticks"), marker="cross", size=7, color=theme.MUTED)
    corner: dict[str, Any] = {"anchor": "top_right", "x_offset": -6, "y_offset": 6}
    plot.text("x", "y", source=layer("plane_values"), color=theme.INK, **corner, **BOXED_TEXT_STYLE)


def build_stage() -> BokehPlot:
    plot = points.create_stage()
    draw_plane(plot)
    # This background covers the part of the weight plane that extends under the points.
    plot.quad("left", "right", "top", "bottom", source=layer("sheet"), color=theme.SURFACE, line_color=theme.RULE)
    plot.multi_line("xs", "ys", source=layer("fan"), color=theme.GREEN, alpha=0.3, line_width=1)
    plot.quad("x", "side", "point", "fit", source=layer("squares"), fill_alpha=0.25, line_alpha=0.9, **ERROR_STYLE)
    plot.segment("x", "point", "x", "fit", source=layer("residuals"), color=theme.RED, alpha=0.8, line_width=1.4)
    plot.multi_line("xs", "ys", source=layer("fit"), color=theme.INK, line_width=2.8, **ROUND_LINE_STYLE)
    plot.multi_line("xs", "ys", source=layer("fold_fit"), color=theme.PURPLE, line_width=2, line_dash=[6, 4])
    plot.scatter("x", "y", source=layer("fold"), size=21, fill_color=None, line_color=theme.PURPLE, line_width=2)
    points.draw_editor(plot)
    return plot


def create_strength_chart(title: str, **options: Any) -> BokehPlot:
    return Plot(
        title=title,
        x=(MIN_STRENGTH, MAX_STRENGTH),
        x_label="Strength λ",
        x_axis_type="log",
        when=WHEN_PENALISED,
        **options,
    )


def draw_selected_value(plot: BokehPlot) -> None:
    plot.vspan("choice", source=layer("chosen"), color=theme.INK, line_width=1.2)


def build_path_chart() -> BokehPlot:
    plot = create_strength_chart("Each weight, from x (blue) to the highest power")
    colours = linear_cmap("shade", theme.ramp(theme.BLUE, theme.PURPLE, theme.RED, theme.ORANGE), 0, 1)
    draw_selected_value(plot)
    plot.multi_line("xs", "ys", source=layer("paths"), color=colours, line_width=1.6)
    plot.scatter("x", "y", source=layer("path_dots"), color=colours, size=7, line_color=theme.PAPER)
    plot.text(
        "x", "y", source=layer("path_dots"), color=colours, anchor="bottom_left", x_offset=5, **create_text_style(12)
    )
    ticks = {float(symlog(weight)): f"{weight}".replace("-", "−") for weight in (-100, -10, -1, 0, 1, 10, 100)}
    plot.yaxis.update(ticker=FixedTicker(ticks=[*ticks]), major_label_overrides=ticks)
    plot.y_range.range_padding = 0.3
    plot.ygrid.ticker = plot.yaxis[0].ticker
    return plot


def draw_errors(plot: BokehPlot) -> BokehPlot:
    errors = layer("errors")
    plot.varea("choice", "low", "high", source=errors, color=theme.PURPLE, alpha=0.18)
    draw_selected_value(plot)
    plot.line("choice", "training", source=errors, color=theme.BLUE, line_width=2)
    plot.line("choice", "held_out", source=errors, color=theme.PURPLE, line_width=2)
    plot.scatter("choice", "held_out", source=layer("best"), size=9, color=theme.PURPLE, line_color=theme.PAPER)
    return plot


def build_coefficient_key() -> list[Readout]:
    """List the coefficients at the degrees where the equation may be too long for the stage."""

    def when_degree_includes(power: int) -> When:
        return {"degree": list(range(max(power, MAX_EQUATION_TERMS), fitting.MAX_DEGREE + 1))}

    coefficients = [
        Readout(
            f"coefficient_{power}", f"a{str(power).translate(SUBSCRIPTS)}", digits=5, when=when_degree_includes(power)
        )
        for power in range(fitting.MAX_DEGREE + 1)
    ]
    return [Readout("polynomial", "", when=when_degree_includes(0)), *coefficients]


def figure() -> Figure:
    title = "Cross-validation: mean error"
    by_degree = Plot(
        title=title, x=(-0.3, fitting.MAX_DEGREE + 0.3), x_label="Degree", y_axis_type="log", when={"penalty": ["none"]}
    )
    return Figure(
        Regression,
        title="Regression",
        summary="Drag points under a polynomial, and see why ridge shrinks its weights while the lasso drops them.",
        subjects=["Least squares", "Ridge and lasso", "Overfitting", "Cross-validation"],
        hint="Drag a point, then slide the strength. The fit lies where the error's ellipse touches the penalty.",
        hints={"Drag a point, then slide the degree, and watch the held-out error.": {"penalty": ["none"]}},
        drawing=points.WHEN_PAINTING,
        description="Points with a curve fitted through them, each joined to it by a line. Beside them is the plane of "
        "two of the curve's weights, where ellipses of equal error touch a diamond or a disc of equal penalty.",
        stage=build_stage(),
        aspect=1.8,
        narrow_aspect=0.66,
        charts=[
            build_path_chart(),
            draw_errors(create_strength_chart(title, y_axis_type="log")),
            draw_errors(by_degree),
        ],
        controls=[
            *("degree", "error", "penalty", "strength"),
            Button("choose_best", "Choose the best"),
            *(control for control in points.build_controls() if control != "tool"),
        ],
        more=points.MORE_CONTROLS,
        when=points.build_conditions(Regression) | {"strength": WHEN_PENALISED, "sweep": WHEN_PENALISED},
        readouts=[
            Readout("training_error", "Training", digits=2, colour=theme.BLUE),
            Readout("held_out_error", "Held out", digits=2, colour=theme.PURPLE),
            Readout("r_squared", "R²"),
            Readout("weights_in_use", "Weights in use"),
        ],
        key=build_coefficient_key(),
        text=TEXT + points.HELP,
        source=[fitting, regularised_regression, homotopy, cross_validation, model],
        poster=Poster(steps=0, preview="degree"),
    )
