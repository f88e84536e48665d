"""The dashboard of the gradient descent figure."""

from typing import Any

from bokeh.models import LinearInterpolator
from bokeh.palettes import interp_palette
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap, transform

from sims.descent import GRADIENT_FREE_METHODS
from sims.figures.descent import custom_optimizer, model, surfaces
from sims.figures.descent.settings import OPTIMIZER_LABELS
from sims.numerics import optimizers

from .. import Button, Exercise, Figure, Plot, Poster, Readout, Stages, layer, theme
from ..plots import ROUND_LINE_STYLE, When, axes_inside, create_text_style, map_label_colours, only
from ..scene import Camera, ColourMap, Floor, Lines, Mesh, Points, Scene, Spheres

TEXT = r"""
## How it works

To train a model is to look for the lowest point of a *loss*, $f$, while seeing only the slope underfoot. Here the
model has two numbers, $x$ and $y$, so the whole landscape can be drawn. **Gradient descent** (SGD) steps against the
gradient $\mathbf{g} = \nabla f$, at a *rate* $\eta$:

$$\mathbf{x} \leftarrow \mathbf{x} - \eta \, \mathbf{g}$$

The steepest curvature, $L$, limits that rate. Above $2/L$ each step overshoots by more than the last. So in a narrow
valley the walls set the rate, and progress along the floor is slow. **Momentum** (Polyak, 1964) keeps a running sum of
gradients, in which the zigzags cancel and the steady pull adds up. **Nesterov** looks one step further along it.

$$\mathbf{v} \leftarrow \beta \, \mathbf{v} + \mathbf{g}, \qquad \mathbf{x} \leftarrow \mathbf{x} - \eta \, \mathbf{v}$$

**Adagrad** and **RMSprop** instead divide each coordinate's step by the size of its past gradients. **Adam** (Kingma
and Ba, 2015) does both, with running means $\hat{m}$ of the gradient and $\hat{s}$ of its square:

$$x \leftarrow x - \eta \, \frac{\hat{m}}{\sqrt{\hat{s}} + \varepsilon}$$

**AdamW** also shrinks $x$ a little at each step, and **Adamax** divides by the largest recent gradient. All eight
follow PyTorch's rules. The gradients are exact, by automatic differentiation.

Pause, or take single steps, to see what one racer feels; click another to change. The arrows are the two parts of its
next move, enlarged. The dashed cross shows the axes of the Hessian, with the curvature $\lambda$ along each.

## Things to try

- **Drag the ring** along a ridge. A hair's breadth decides which of the four minima each racer finds.
- [Zigzag down a valley](?surface=bowl&optimizers=sgd,momentum&momentum_rate=0.12&momentum_momentum=0.45). A little
  momentum gets there sooner. Then push the rate
  [just past the mark at 2/L](?surface=bowl&optimizers=sgd&sgd_rate=0.21).
- [Line the valley up with the axes](?surface=bowl&optimizers=sgd,adagrad,rmsprop&rotation=0&start_y=2), then turn it.
  Adagrad and RMSprop scale each coordinate alone, so they are at their best when it is lined up.
- [Follow Rosenbrock's bend](?surface=rosenbrock). Finding the valley is easy. Getting along it is not.
- [Balance on a saddle](?surface=saddle). SGD lingers where the slope vanishes, while Adam enlarges the faintest tilt.
- [Roll through many minima](?surface=many_minima&view=3d). SGD stops in the first dip that it meets.
- [Fit a line](?surface=line_fit), and drag its points. [Standardise them](?surface=line_fit&standardise=true), and the
  valley becomes a round bowl. With [one point at a time](?surface=line_fit&batch=single&optimizers=sgd&sgd_rate=0.05),
  the descent never settles.
- [Race without gradients](?surface=rosenbrock&optimizers=adam,random_search,evolution,nelder_mead). Hollow dots are
  the places tried. The rivals do well in two dimensions, but a network has millions.
- [Type a loss with a hole in it](?formula=ln(x%5E2%2By%5E2-2)%5E2%2Bsin(2x)%2B1). You can write `^` or `**`, `2x`,
  `pi`, `e`, `ln` and the usual functions. A formula is parsed, never run as code.

Drag the map to pan. Click it, and the wheel zooms. Contours are closer in value near the bottom, and the 3-D view
compresses great heights, so that valleys keep their shape.
"""

EXERCISES = [
    Exercise(
        "Enter Newton's method",
        r"""
        The racer called *Your own* starts as plain gradient descent. Replace its rate with the inverse of the Hessian,
        $\mathbf{x} \leftarrow \mathbf{x} - H^{-1} \mathbf{g}$, and count its steps along Rosenbrock's valley. Why
        does it need only one on the bowl? Then move its start around Himmelblau's surface. Does it always stop at a
        minimum?
        """,
        target="point = point - rate * gradient",
        solution="""
        # Unlike the inverse, the pseudoinverse also exists where the surface is flat in one direction.
        point = point - np.linalg.pinv(loss.hessian(*point)) @ gradient
        """,
        settings={"surface": "rosenbrock", "optimizers": ["sgd", "adam", "custom"], "playback": 5},
    ),
    Exercise(
        "Take the best step every time",
        r"""
        On a bowl, the lowest point in the direction of $-\mathbf{g}$ is at the rate
        $\mathbf{g} \cdot \mathbf{g} \, / \, \mathbf{g} \cdot H \mathbf{g}$. Give *Your own* that rate at every step.
        At what angle does its path turn, and why? Does the best step every time win the race?
        """,
        target="point = point - rate * gradient",
        solution="""
        # At the lowest point of a line, the gradient is perpendicular to that line.
        rate = (gradient @ gradient) / (gradient @ loss.hessian(*point) @ gradient)
        point = point - rate * gradient
        """,
        settings={
            "surface": "bowl",
            "optimizers": ["momentum", "custom"],
            "momentum_rate": 0.2,
            "momentum_momentum": 0.3,
            "start_y": -1.4,
            "sgd_rate": 0.05,
            "playback": 5,
        },
    ),
]

ROSE = theme.pair("#d6336c", "#ff7aa8")
VIOLET = theme.pair("#6741d9", "#a995ff")
BROWN = theme.pair("#8a5a2b", "#cfa06e")
TEAL = theme.pair("#0b8794", "#3fdbe6")
#: In the order of OPTIMIZER_LABELS.
COLOURS = (
    *(theme.INK, theme.RED, theme.ORANGE, theme.YELLOW, theme.GREEN, theme.BLUE, theme.SKY, theme.PURPLE),
    *(BROWN, ROSE, VIOLET, TEAL),
)
OPTIMIZER_COLOUR = map_label_colours(COLOURS, "racer")
#: From low loss to high. The paths gather at low loss, so that is closest to the page's background.
LOSS_PALETTE = [
    theme.pair(light.lower(), dark.lower())
    for light, dark in zip(
        interp_palette(["#fffaea", "#f6ecce", "#d5e3cd", "#a9cfcc", "#86b1c8", "#7793bb"], 32),
        interp_palette(["#080b18", "#111a35", "#172f4f", "#1d4863", "#286372", "#3f7f7f"], 32),
        strict=True,
    )
]
SHADE, LIGHT = theme.pair("#21405e", "#4f7fa8"), theme.pair("#fffffe", "#a8dde0")
LABEL_COLOUR = theme.pair("#27445c", "#b9d6e0")


def get_text_style(size_px: int, colour: str = theme.INK, align: str = "center") -> dict[str, Any]:
    return create_text_style(size_px, colour, text_align=align, text_baseline="middle")


def draw_contours(plot: BokehPlot) -> None:
    hatching: dict[str, Any] = {"hatch_pattern": "/", "hatch_color": theme.FAINT, "hatch_scale": 9, "hatch_weight": 0.6}
    plot.patches("xs", "ys", source=layer("undefined"), fill_color=theme.SURFACE, line_color=None, **hatching)
    band_colour = linear_cmap("height", LOSS_PALETTE, 0, 1)
    plot.patches("xs", "ys", source=layer("bands"), fill_color=band_colour, line_color=band_colour)
    plot.multi_line(
        *("xs", "ys"),
        source=layer("edges"),
        line_color=linear_cmap("facing", [SHADE] * 9 + [LIGHT] * 5, -1, 1),
        line_alpha=interpolate_by_facing(0.42, 0.33, 0.25, 0.18, 0.35, 0.6),
        line_width=interpolate_by_facing(2, 1.4, 1, 0.8, 1, 1.4),
    )
    plot.text("x", "y", "text", angle="angle", source=layer("levels"), **get_text_style(10, LABEL_COLOUR))
    plot.text("x", "y", "text", source=layer("undefined_label"), **get_text_style(13), **LABEL_BACKGROUND)


def interpolate_by_facing(*values: float) -> Any:
    """Interpolate `values` from a contour that faces away from the light to one that faces it."""
    facings = [2 * index / (len(values) - 1) - 1 for index in range(len(values))]
    return transform("facing", LinearInterpolator(x=facings, y=list(values), clip=False))


LABEL_BACKGROUND: dict[str, Any] = {
    "background_fill_color": theme.PAPER,
    "background_fill_alpha": 0.85,
    "padding": (2, 5),
    "border_radius": 4,
}
#: Animated glyphs are on Bokeh's overlay canvas, so that the contours are not repainted.
OVERLAY: dict[str, Any] = {"level": "overlay"}
STROKE = ROUND_LINE_STYLE | OVERLAY


def draw_trajectories(plot: BokehPlot) -> None:
    trails, positions, start = layer("trails"), layer("racers"), layer("start")
    plot.multi_line("xs", "ys", source=layer("routes"), color=OPTIMIZER_COLOUR, line_width=1.4, alpha=0.7, **STROKE)
    plot.patches("xs", "ys", source=layer("simplex"), color=VIOLET, fill_alpha=0.2, **OVERLAY)
    plot.multi_line("xs", "ys", source=trails, color=theme.PAPER, line_width=5.5, alpha=0.6, **STROKE)
    plot.multi_line("xs", "ys", source=trails, color=OPTIMIZER_COLOUR, line_width=2.6, **STROKE)
    plot.scatter("x", "y", source=layer("beads"), size=6, fill_color=OPTIMIZER_COLOUR, line_color=None, **OVERLAY)
    plot.scatter("x", "y", source=layer("probes"), size=5, fill_color=None, line_color=OPTIMIZER_COLOUR, **OVERLAY)

    arrow_colour = linear_cmap("kind", [theme.INK, ROSE], 0, 1)
    only(
        {"paused": [True]},
        plot.multi_line("xs", "ys", source=layer("curvature"), color=theme.INK, alpha=0.7, line_dash=[3, 3], **OVERLAY),
        plot.multi_line("xs", "ys", source=layer("arrows"), color=arrow_colour, line_width=2.5, **STROKE),
        plot.scatter(
            "x",
            "y",
            source=layer("arrow_tips"),
            marker="triangle",
            angle="angle",
            size=11,
            color=arrow_colour,
            **OVERLAY,
        ),
        plot.text("x", "y", "text", source=layer("arrow_names"), **get_text_style(11), **LABEL_BACKGROUND, **OVERLAY),
    )
    plot.scatter(
        "x", "y", source=positions, size=24, fill_color=OPTIMIZER_COLOUR, fill_alpha=0.2, line_color=None, **OVERLAY
    )
    plot.scatter(
        "x",
        "y",
        source=positions,
        size=12,
        fill_color=OPTIMIZER_COLOUR,
        line_color=theme.PAPER,
        line_width=1.5,
        **OVERLAY,
    )
    for colour, width in ((theme.PAPER, 6), (theme.INK, 2.2)):
        plot.scatter("x", "y", source=start, size=22, fill_color=None, line_color=colour, line_width=width, **OVERLAY)


def draw_inset(plot: BokehPlot) -> None:
    plot.patches(
        "xs", "ys", source=layer("inset"), fill_color=theme.PAPER, fill_alpha=0.95, line_color=theme.FAINT, **OVERLAY
    )
    plot.multi_line("xs", "ys", source=layer("fits"), color=OPTIMIZER_COLOUR, line_width=1.8, **OVERLAY)
    plot.scatter(
        "x", "y", source=layer("points"), size=9, fill_color=theme.PAPER, line_color=theme.INK, line_width=2, **OVERLAY
    )
    plot.text(
        "x",
        "y",
        "text",
        source=layer("inset_title"),
        x_offset=8,
        y_offset=13,
        **get_text_style(11, theme.MUTED, "left"),
        **OVERLAY,
    )


def create_contour_map() -> BokehPlot:
    view = surfaces.SURFACES["himmelblau"].default_view
    plot = Plot(x=view[:2], y=view[2:4], axes=False, equal=True, navigable=True, view="view")
    axes_inside(plot, "x", "y", LABEL_COLOUR)
    draw_contours(plot)
    draw_trajectories(plot)
    draw_inset(plot)
    return plot


def create_scene() -> Scene:
    optimizer_colour = ColourMap("racer", 0, len(COLOURS) - 1, palette=COLOURS)
    return Scene(
        Floor(y=-0.04, radius=2),
        Mesh("ground", faces="faces", colour_map=ColourMap("height", 0, 1, palette=LOSS_PALETTE)),
        Lines("rings", colour=LABEL_COLOUR, width=1, opacity=0.3),
        Lines("routes_3d", colour_map=optimizer_colour, width=1.2, opacity=0.45),
        Lines("trails_3d", colour_map=optimizer_colour, width=2.8),
        Points("start_3d", colour=theme.INK, size=22, on_top=True, pickable=True),
        Points("start_3d", colour=theme.PAPER, size=17, on_top=True),
        Spheres("racers_3d", colour_map=optimizer_colour, radius=0.034, shadow=False),
        # Behind a hill, only this halo shows.
        Points("racers_3d", colour_map=optimizer_colour, size=18, opacity=0.22, on_top=True),
        camera=Camera((0.8, 3.0, 2.8), (0, 0.24, 0), frame=(2.8, 1.95)),
    )


def create_loss_chart() -> BokehPlot:
    chart = Plot(title="Loss", x_label="Step", x=(0, 1), y=(1, 10), y_axis_type="log", view="loss_view")
    chart.multi_line("xs", "ys", source=layer("losses"), color=OPTIMIZER_COLOUR, alpha=0.25)
    chart.multi_line(
        "xs", "ys", source=layer("losses_so_far"), color=OPTIMIZER_COLOUR, line_width=1.8, line_join="round"
    )
    return chart


def figure() -> Figure:
    def when_selected(*names: str) -> When:
        return {"optimizers": list(names)}

    when_bowl: When = {"surface": ["bowl"]}
    when_line_fit: When = {"surface": ["line_fit"]}
    return Figure(
        model.Descent,
        title="Gradient descent",
        summary="Race the optimizers that train neural networks down any surface that you can write.",
        subjects=["Gradient descent", "Adam", "Momentum"],
        hint="Drag the ring to move the start. Pause and step to see what steers a racer.",
        description="A contour map of a loss, at first with four valleys. From one starting ring, a coloured path for "
        "each optimizer winds downhill. The list below says how each run ends.",
        stage=Stages("view", {"map": create_contour_map(), "3d": create_scene()}),
        aspect=3 / 2,
        charts=[create_loss_chart()],
        controls=[
            "view",
            "surface",
            "formula",
            "condition",
            "rotation",
            "standardise",
            "batch",
            "optimizers",
            "sgd_rate",
        ],
        more=[Button("restore_points")],
        when={
            "formula": {"surface": [name for name, surface in surfaces.SURFACES.items() if surface.formula]},
            **dict.fromkeys(("condition", "rotation"), when_bowl),
            **dict.fromkeys(("standardise", "batch", "restore_points"), when_line_fit),
            **{f"{name}_rate": when_selected(name) for name in optimizers.NAMES},
            "sgd_rate": when_selected("sgd", "custom"),
            **{f"{name}_momentum": when_selected(name) for name in optimizers.NAMES if optimizers.has_momentum(name)},
            "search_radius": when_selected(*GRADIENT_FREE_METHODS),
        },
        notes={"formula": "parsed_formula"},
        swatches={"optimizers": COLOURS},
        key=[
            Readout(f"{name}_progress", label, when=when_selected(name), colour=colour, lines=2)
            for (name, label), colour in zip(OPTIMIZER_LABELS.items(), COLOURS, strict=True)
        ],
        text=TEXT,
        exercises=EXERCISES,
        source=[custom_optimizer, optimizers, surfaces, model],
        poster=Poster(steps=40, settings={"arrows": False}, preview=range(72)),
        packages=["contourpy==1.4.0"],
    )
