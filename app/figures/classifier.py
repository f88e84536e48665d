"""Classifiers: paint some classes, and watch two models divide the plane between them."""

from typing import Any

from bokeh.core.properties import field
from bokeh.models import NumeralTickFormatter
from bokeh.palettes import interp_palette
from bokeh.plotting import figure as BokehPlot

from sims.figures.classifier import estimators, knn_grid, model, validation_curve
from sims.figures.classifier.decision_maps import LEVELS_PER_CLASS
from sims.figures.classifier.model import Classifier
from sims.figures.classifier.settings import MODEL_PREFIXES, MODELS

from .. import Figure, Hint, Plot, Poster, Stages, layer, plots, points, theme
from ..plots import When, create_text_style, map_label_colours
from ..scene import Camera, ColourMap, Labels, Lines, Mesh, Scene, Spheres

TEXT = r"""
## How it works

A classifier learns from labelled points to give a class to every other place. The tint shows its verdict, and is
stronger where it is surer. Each model has its own idea of what a region should look like.

**Nearest neighbours** lets the $k$ closest points vote. With a mouse, hover over its map to see them.

**Logistic regression** gives each class $c$ a score that is a weighted sum of *features* $\phi$, and turns the scores
into probabilities. With more than two classes it is called softmax regression.

$$p(c \mid \mathbf{x}) \propto \exp\bigl(\mathbf{w}_c \cdot \phi(\mathbf{x}) + b_c\bigr)$$

If the features are just $x$ and $y$, the borders are straight. Add $x^2$, $xy$ and $y^2$, or Gaussian bumps, and a flat
cut through that larger space is a curve in the plane. A **neural network** learns its features as well.

**Naive Bayes** fits each class with a normal distribution that cannot tilt, dashed at two standard deviations, and asks
which makes a place likeliest. The **support vector machine** puts a bump, its *kernel*, on every point:

$$f(\mathbf{x}) = b + \sum_i a_i \, e^{-\lVert \mathbf{x} - \mathbf{x}_i \rVert^2 / 2\sigma^2}$$

It seeks the widest margin between the classes, which leaves most $a_i$ at zero. The rest, the support vectors, are
ringed. Its scores are not probabilities, so its threshold only shifts the border.

## How good is it?

*Precision* is the share of the points called positive that are so, *recall* is the share of the positive points that
are found, and *F1* is their harmonic mean. The *ROC curve* shows every threshold at once. With more than two classes,
the threshold is on the positive class's chance against its strongest rival.

Scores on the training points flatter a model. *Cross-validation* (CV) deals the points into folds, trains without each
in turn, and counts the errors on the fold that was left out.

## Things to try

- [Set k = 1 beside k = 31](?preset=moons&noise=0.7&k=1&rival=knn&rival_k=31). The first makes no training errors, yet
  does worse on points that it has not seen. [Three neighbours](?preset=moons&noise=0.7&k=3&rival=knn&rival_k=31)
  already wash most of the islands away.
- [Hold out a fold](?preset=moons&noise=0.7&k=1&rival=knn&rival_k=31&fold=1). The hollow points are now a fair test.
- [No line can part a ring](?preset=ring&noise=0.3&model=logistic&rival=logistic&rival_features=polynomial), but
  squares can. [See it in 3-D](?preset=ring&noise=0.3&view_as=3d), and slide *Lift*: the height is a weighted sum of the
  features, and a flat plane passes between the classes.
  [One radial bump](?preset=ring&noise=0.3&view_as=3d&features=radial) does as well.
- [Raise the threshold](?preset=overlap&model=logistic&rival=bayes&threshold=0.9). Precision rises, recall falls, and
  the dot slides down the ROC curve.
- [Fool naive Bayes](?preset=xor&model=bayes&rival=network). Neither $x$ nor $y$ alone says anything about the class.
- [Narrow the kernel](?preset=overlap&model=svm&width=1&rival_width=0.04) until it learns each point by heart.
- [Starve a network](?model=network&units=2&rival=network&rival_units=24) of units.
"""

#: Each class's colour ramp in the dark theme. A dim orange would look brown, so it fades through dark red.
DARK_THEME_RAMPS = (
    ("#1c2742", "#1a3c7c", "#1c56b0"),
    ("#38202c", "#7c2824", "#bc4c16"),
    ("#1a2e34", "#0e5450", "#087a64"),
    ("#2a2240", "#522c78", "#823a9e"),
)


def build_class_ramp(colour: str, dark_colours: tuple[str, ...]) -> list[str]:
    """Return a class's colours, from the smallest margin to the largest."""
    light_colours = interp_palette((theme.SURFACE, colour), 16)[1:6:2]
    return theme.ramp(*map(theme.pair, light_colours, dark_colours, strict=True), size=LEVELS_PER_CLASS)


REGION_PALETTE = [
    tint for ramp in map(build_class_ramp, points.COLOURS, DARK_THEME_RAMPS, strict=True) for tint in ramp
]
#: Likewise, the pale boxes of a confusion matrix are redder in the dark theme.
BOX_COLOURS = {theme.ORANGE: theme.pair("#e69413", "#ff7e1f"), theme.RED: theme.pair("#d2501f", "#ff4f7e")}
COLOUR_BY_CLASS = map_label_colours(points.COLOURS)
WHEN_TWO_MODELS: When = {"rival": list(MODELS.values())}


def build_map_stage() -> BokehPlot:
    plot, titles = points.create_stage(), layer("titles")
    plots.field(plot, layer("regions"), REGION_PALETTE)
    # A border is over a thousand short segments, and round caps would double the time to paint them.
    plot.line("x", "y", source=layer("borders"), color=theme.MUTED, line_width=1.2)
    plot.line("x", "y", source=layer("ellipses"), color=theme.INK, alpha=0.6, line_dash=[4, 3])
    plot.line("x", "y", source=layer("reach"), color=theme.INK, alpha=0.8, line_width=1.2)
    plot.segment("from_x", "from_y", "x", "y", source=layer("neighbours"), color=COLOUR_BY_CLASS, line_width=1.8)
    plot.circle("x", "y", "radius", source=layer("support"), fill_color=None, line_color=theme.INK, line_alpha=0.65)
    plots.discs(plot, layer("points"), theme.PAPER, radius="rim")
    points.draw_editor(plot, text_colour=theme.INK)
    plots.discs(plot, layer("holes"), theme.PAPER)
    plot.scatter("x", "y", source=layer("probe"), size=7, fill_color=theme.INK, line_color=theme.PAPER)
    label_style: dict[str, Any] = {"background_fill_color": theme.PAPER, "padding": (6, 3), "border_radius": 4}
    plot.text(
        "x",
        "y",
        source=layer("verdict"),
        color=theme.INK,
        anchor="bottom_center",
        **label_style,
        **create_text_style(11),
    )
    title_placement: dict[str, Any] = {"source": titles, "anchor": "bottom_center"}
    bold = create_text_style(12, text_font_style="bold")
    plot.text("x", "y", "name", color=theme.INK, y_offset=-22, **title_placement, **bold)
    plot.text("x", "y", "errors", color=theme.MUTED, y_offset=-7, **title_placement, **create_text_style(11))
    return plot


def build_surface_scene() -> Scene:
    return Scene(
        Mesh(
            "sheet",
            faces="faces",
            colour_map=ColourMap("level", 0, len(REGION_PALETTE), palette=REGION_PALETTE),
            shadow=False,
        ),
        Lines("plane", colour=theme.INK, width=1, opacity=0.45),
        Labels("plane_name", colour=theme.MUTED),
        Spheres("lifted", radius="radius", colour_map=ColourMap("label", 0, 3, palette=points.COLOURS), shadow=False),
        camera=Camera((1.9, 1.6, 4.6), (0, -0.25, 0), frame=(3.3, 2.4)),
    )


def build_box_chart(name: str, title: str, when: When, **labels: Any) -> BokehPlot:
    """Return a chart of rectangles and text in a unit square."""
    chart = Plot(x=(-0.01, 1.01), y=(-0.01, 1.03), axes=False, title=title, when=when, **labels)
    fill = map_label_colours(
        [*(BOX_COLOURS.get(kind, kind) for kind in (*points.COLOURS, theme.RED)), theme.RULE, theme.RED], "kind"
    )
    chart.quad(
        "left", "right", "top", "bottom", source=layer(name), fill_color=fill, fill_alpha="strength", line_color=None
    )
    chart.text(
        "x", "y", source=layer(f"{name}_words"), anchor=field("anchor"), color=theme.INK, **create_text_style(11)
    )
    return chart


def build_confusion_chart(prefix: str, model_name: str, when: When) -> BokehPlot:
    return build_box_chart(
        f"{prefix}confusion", f"{model_name}: confusion matrix", when, x_label="verdict", y_label="true class"
    )


def build_validation_chart(prefix: str, model_name: str, when: When) -> BokehPlot:
    title, errors = f"{model_name}: error against complexity", layer(f"{prefix}errors")
    chart = build_box_chart(f"{prefix}complexity", title, when, x_label="complexity", y_label="error")
    chart.scatter("x", "y", source=layer(f"{prefix}fold_errors"), size=4, color=theme.RED, alpha=0.4, line_color=None)
    for x, column, name, colour in (
        (0.13, "training", "Training", theme.MUTED),
        (0.38, "validated", "Validated, and each fold", theme.RED),
    ):
        chart.line("x", column, source=errors, color=colour, line_width=2, line_join="round")
        chart.text([x], [1.0], [name], color=colour, anchor="top_left", **create_text_style(11))
    return chart


def build_roc_chart() -> BokehPlot:
    span = (-0.03, 1.05)
    chart = Plot(x=span, y=span, title="ROC curves, and the area under each", x_label="False alarms", y_label="Recall")
    chart.axis.formatter = NumeralTickFormatter(format="0%")
    chart.grid.visible = False
    chart.line([0, 1], [0, 1], color=theme.RULE, line_dash=[3, 3])
    for prefix, colour, y in zip(MODEL_PREFIXES, (theme.INK, theme.RED), (0.16, 0.0), strict=True):
        operating_point = layer(f"{prefix}roc_spot")
        chart.line("x", "y", source=layer(f"{prefix}roc"), color=colour, line_width=1.8)
        chart.scatter("x", "y", source=operating_point, size=9, fill_color=colour, line_color=theme.PAPER)
        chart.text(
            1.04, y, "text", source=operating_point, color=colour, anchor="bottom_right", **create_text_style(11)
        )
    return chart


def build_conditions() -> dict[str, When]:
    """Show each setting only with the model that uses it."""
    when: dict[str, When] = {"lift": {"view_as": ["3d"]}, "brush": {"tool": ["paint"]}}
    for prefix, selector in zip(MODEL_PREFIXES, ("model", "rival"), strict=True):
        for option, estimator in estimators.ESTIMATORS.items():
            for name in estimator.param_names:
                when.setdefault(prefix + name, {selector: []})[selector].append(option)
        for name, features in (("degree", "polynomial"), ("bumps", "radial")):
            when[prefix + name][f"{prefix}features"] = [features]
    return when


def figure() -> Figure:
    hyperparameters = ("k", "features", "degree", "bumps", "width", "units")
    return Figure(
        Classifier,
        title="Classifiers",
        summary="Paint some classes, and watch two models divide the plane between them.",
        subjects=["Nearest neighbours", "Logistic regression", "Naive Bayes", "Support vector machines"],
        hint=Hint(
            "Drag a point, paint more, or hover. More settings has a 3-D view.",
            touch="Drag a point, or paint more. More settings has a 3-D view.",
        ),
        hints={"Drag to look around the surface.": {"view_as": ["3d"]}},
        drawing={"view_as": ["map"]},
        description="Two maps of the same coloured points, at first three spiral arms. In each a classifier has tinted "
        "every place with the class that it would give there. The charts below score both.",
        stage=Stages("view_as", {"map": build_map_stage(), "3d": build_surface_scene()}),
        aspect=1.78,
        narrow_aspect=0.62,
        charts=[
            build_confusion_chart("", "First", {}),
            build_confusion_chart("rival_", "Second", WHEN_TWO_MODELS),
            build_roc_chart(),
            build_box_chart("folds", "Cross-validation", {}, x_label="fold", y_label="fit"),
            build_validation_chart("", "First", {}),
            build_validation_chart("rival_", "Second", WHEN_TWO_MODELS),
        ],
        controls=[
            *points.build_controls(is_labelled=True),
            *("model", *hyperparameters, "rival", *(f"rival_{name}" for name in hyperparameters if name != "width")),
            "lift",
        ],
        more=points.MORE_CONTROLS,
        when=points.build_conditions(Classifier) | build_conditions(),
        key=points.CLASS_KEY,
        text=TEXT + points.HELP,
        source=[estimators, knn_grid, validation_curve, model],
        poster=Poster(steps=300, preview=range(300)),
    )
