"""Linear maps: a matrix to drag or type, and what it does to the plane."""

from typing import Any

from bokeh.models import LinearInterpolator
from bokeh.plotting import figure as BokehPlot
from bokeh.transform import linear_cmap, transform

from sims.figures.linear_map import model
from sims.figures.linear_map.model import MIN_HALF_EXTENTS, LinearMap
from sims.figures.linear_map.settings import TOPICS
from sims.figures.linear_map.view import animation
from sims.linear import algebra

from .. import Button, Figure, Plot, Poster, Readout, layer, points, theme
from ..plots import ROUND_LINE_STYLE, When, create_text_style, map_label_colours

TEXT = r"""
## How it works

A matrix is a record of where two arrows land. Its first column, $\mathbf{a}_1$, is the image of one step to the right,
and its second, $\mathbf{a}_2$, of one step up. Every other point follows:

$$A\mathbf{x} = x_1 \mathbf{a}_1 + x_2 \mathbf{a}_2$$

So the grid stays straight and evenly spaced, and the unit circle becomes an ellipse. Every area is multiplied by the
same number, the **determinant**. If that is negative, the colours of the wheel run the other way round.

$$\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc$$

An **eigenvector** stays on its own line: $A\mathbf{x} = \lambda\mathbf{x}$. Then $A - \lambda I$ flattens the plane,
so the eigenvalues $\lambda$ are the roots of $\det(A - \lambda I)$.

The **dot product** is the length of $\mathbf{u}$ times the length of the shadow that $\mathbf{v}$ casts on it. Divide
by both lengths and what is left is the *cosine similarity*, which depends on direction alone.

$$\mathbf{u} \cdot \mathbf{v} = u_1 v_1 + u_2 v_2 = |\mathbf{u}|\,|\mathbf{v}| \cos\theta$$

To **solve** $A\mathbf{x} = \mathbf{b}$ is to ask how much of each column it takes to reach $\mathbf{b}$. The chart
tells the same story by rows: each equation is a line, and $\mathbf{x}$ is where they cross.

The **singular value decomposition**, $A = U \Sigma V^\mathsf{T}$, says that every matrix is a rotation, a stretch along
the axes by $\sigma_1$ and $\sigma_2$, and another rotation. A matrix that mirrors the plane also needs a flip. That is
usually counted as part of $U$; here it happens during the stretch.

A cloud's **principal axes** are the eigenvectors of its covariance matrix, and the eigenvalues are the variances along
them. Of all lines, the first axis keeps the shadows most spread out, and the points closest to their shadows.

$$C = \frac{1}{n - 1} \sum_i (\mathbf{x}_i - \bar{\mathbf{x}})(\mathbf{x}_i - \bar{\mathbf{x}})^\mathsf{T}$$

## Things to try

- **Drag one arrow across the other.** The area shrinks to nothing, and comes back negative.
- [A shear](?example=shear) moves nearly everything, and changes no area. It has
  [only one line of eigenvectors](?topic=eigenvectors&example=shear), and
  [a rotation has none](?topic=eigenvectors&example=rotation).
- [Hunt for eigenvectors](?topic=eigenvectors&example=saddle). Drag $\mathbf{x}$ round until $A\mathbf{x}$ lines up
  with it. On one line it doubles, and on the other it is sent backwards.
- [Make a dot product vanish](?topic=dot_product). [A rotation](?topic=dot_product&mapped=true&example=rotation) keeps
  every dot product, and [a shear](?topic=dot_product&mapped=true&example=shear) does not.
- [Solve a nearly flat system](?topic=solve&example=nearly_flat&b=2,1.1), and nudge $\mathbf{b}$: the answer leaps.
  [A flat one](?topic=solve&example=projection) has no solution, until you drag $\mathbf{b}$ on to its line and it has
  [a whole line of them](?topic=solve&example=projection&b=2,1).
- [Play the SVD](?topic=svd&example=spiral). Even [a shear](?topic=svd&example=shear) is two turns and a stretch.
- [Find a cloud's axes](?topic=principal_axes). The line says how much of the variance it keeps. Drag its ring to
  try another, or
  [flatten the cloud](?topic=principal_axes&flatten=1) to one number a point.
  [A ring](?topic=principal_axes&preset=ring) has a clear pattern, but no direction that matters.

A dragged arrow is drawn to half numbers and to special lines. Hold Shift to weaken that pull. Drag empty space to pan.

## Your own points

Principal axes depend on units. Two columns keep theirs unless one has over ten times the spread of the other, when both
are standardised. *Scale of your columns* overrules that. The download adds each point's place along both axes.
"""

MAJOR, MINOR = theme.GREEN, theme.PURPLE
#: In the order of `sims.figures.linear_map.view.layer_builder.Role`.
ROLE_COLOURS = (theme.BLUE, theme.ORANGE, MAJOR, MINOR, theme.INK, theme.RED, theme.FAINT)
#: The width of a digit in the matrix.
CHARACTER_PX = 8.6
#: The colours around the unit circle, from the first column, which is blue, through the second, which is orange.
WHEEL_COLOURS = ("#2f9bff", "#3fe0b0", "#ffc93c", "#ff7a45", "#ff4f8b", "#d052e8", "#8a5cff", "#4f6dff", "#2f9bff")
MESH_COLOUR = "#4f7dff"


def when_topic(*topics: str) -> When:
    return {"topic": list(topics)}


def map_linearly(column: str, factor: float, offset: float = 0.0) -> Any:
    return transform(column, LinearInterpolator(x=[-100, 100], y=[offset - 100 * factor, offset + 100 * factor]))


def draw_background(plot: BokehPlot) -> None:
    """Draw the plane before and after the map."""
    role, hue = map_label_colours(ROLE_COLOURS, "role"), linear_cmap("turn", theme.ramp(*WHEEL_COLOURS, size=48), 0, 1)
    reference_colour = map_label_colours([theme.RULE, theme.FAINT], "axis")
    plot.multi_line("xs", "ys", source=layer("paper"), line_color=reference_colour, line_alpha=0.6)
    # A dim red would be brown, so the side of negative products is rose.
    sides = map_label_colours([WHEEL_COLOURS[4] if colour == theme.RED else colour for colour in ROLE_COLOURS], "role")
    plot.patches("xs", "ys", source=layer("sides"), color=sides, fill_alpha=0.2, line_alpha=0.6)
    plot.multi_line(
        "xs", "ys", source=layer("mesh"), line_color=MESH_COLOUR, line_alpha=map_linearly("weight", 0.3), line_width=0.7
    )
    plot.multi_line(
        "xs", "ys", source=layer("grid"), line_color=role, line_alpha=map_linearly("weight", 0.9), line_width=1.3
    )
    plot.multi_line(
        "xs",
        "ys",
        source=layer("halo"),
        color=MESH_COLOUR,
        alpha=0.11,
        line_width=map_linearly("spread", 12, 9),
        **ROUND_LINE_STYLE,
    )
    plot.patches("xs", "ys", source=layer("wheel"), fill_color=hue, line_color=theme.SPACE)
    plot.patches("xs", "ys", source=layer("rings"), color=theme.SPACE, fill_alpha=0.26)
    flipped = map_label_colours([theme.INK, theme.RED], "flipped")
    plot.patches("xs", "ys", source=layer("square"), color=flipped, fill_alpha=0.16, line_width=2, line_join="round")
    plot.line("x", "y", source=layer("circle"), color=theme.INK, alpha=0.8, line_dash=[3, 4])
    plot.line("x", "y", source=layer("goal"), color=theme.MUTED, alpha=0.6)
    plot.line("x", "y", source=layer("ellipse"), color=theme.INK, line_width=1.6)
    plot.multi_line("xs", "ys", source=layer("threads"), line_color=hue, line_width=1.6, line_alpha=0.8)
    plot.scatter("x", "y", source=layer("beads"), color=hue, size=6)
    plot.patches("xs", "ys", source=layer("contours"), color=MAJOR, fill_alpha=0.12, line_alpha=0.45)
    plot.multi_line("xs", "ys", source=layer("drops"), line_color=theme.RED, line_alpha=0.4)


def draw_vectors(plot: BokehPlot) -> None:
    """Draw the lines, arrows and handles."""
    role = map_label_colours(ROLE_COLOURS, "role")
    plot.patches("xs", "ys", source=layer("angle"), color=role, fill_alpha=0.1, line_alpha=0.6)
    plot.multi_line("xs", "ys", source=layer("lines"), line_color=role, line_width=1.8)
    plot.multi_line("xs", "ys", source=layer("guides"), line_color=role, line_width=1.5, line_dash=[5, 5])
    plot.multi_line("xs", "ys", source=layer("shadow"), line_color=role, line_width=11, line_alpha=0.4)
    plot.scatter("x", "y", source=layer("handles"), size=28, color=role, fill_alpha=0.22, line_width=2)
    plot.multi_line("xs", "ys", source=layer("shafts"), line_color=theme.SPACE, line_width=10, **ROUND_LINE_STYLE)
    plot.multi_line("xs", "ys", source=layer("shafts"), line_color=role, line_width=4.5, **ROUND_LINE_STYLE)
    plot.patches(
        "xs", "ys", source=layer("heads"), fill_color=role, line_color=theme.SPACE, line_width=2, **ROUND_LINE_STYLE
    )
    plot.scatter("x", "y", source=layer("dots"), size=11, fill_color=role, line_color=theme.PAPER, line_width=1.5)


def draw_labels(plot: BokehPlot) -> None:
    """Draw the labels, and the matrix in its brackets."""
    role = map_label_colours(ROLE_COLOURS, "role")

    def draw_text(source: Any, size: int, colour: Any, anchor: Any = "center", **style: Any) -> None:
        plot.text("x", "y", source=source, anchor=anchor, **create_text_style(size, colour, **style))

    draw_text(layer("numbers"), 10, theme.MUTED, anchor="top_right", x_offset=-3, y_offset=3)
    box: dict[str, Any] = {"background_fill_color": theme.SPACE, "background_fill_alpha": 0.85, "border_radius": 5}
    offsets: dict[str, Any] = {"x_offset": map_linearly("right", 5), "y_offset": map_linearly("up", -27)}
    draw_text(layer("labels"), 14, role, text_font_style="bold", padding=(4, 2), **offsets, **box)
    inset = map_linearly("inset", -CHARACTER_PX, -21)
    draw_text(layer("plate"), 14, theme.INK, anchor="center_right", x_offset=-6, y_offset=-36, padding=(10, 20), **box)
    draw_text(layer("brackets"), 42, theme.MUTED, x_offset=inset, y_offset=-37)
    draw_text(layer("entries"), 14, role, text_font_style="bold", x_offset=inset, y_offset=map_linearly("row", 20, -45))


def build_stage() -> BokehPlot:
    x, y = MIN_HALF_EXTENTS.tolist()
    plot = Plot(x=(-x, x), y=(-y, y), axes=False, equal=True, navigable=True, night=True, view="view")
    draw_background(plot)
    points.draw_editor(plot)
    draw_vectors(plot)
    draw_labels(plot)
    return plot


def build_chart(topic: str, title: str, x_label: str, y_label: str, **options: Any) -> BokehPlot:
    plot = Plot(title=title, x_label=x_label, y_label=y_label, when=when_topic(topic), **options)
    if topic == "solve":
        role = map_label_colours(ROLE_COLOURS, "role")
        plot.multi_line("xs", "ys", source=layer("equations"), line_color=role, line_width=2)
    else:
        plot.hspan(0, line_color=theme.FAINT)
        plot.line("x", "y", source=layer(f"{topic}_curve"), color=theme.BLUE, line_width=2)
    plot.scatter("x", "y", source=layer(f"{topic}_marker"), size=9, color=theme.INK)
    if "x" in options:
        plot.xaxis.ticker = [options["x"][1] * quarter // 4 for quarter in range(5)]
    else:
        plot.x_range.update(range_padding=0.03)
    return plot


def build_charts() -> list[BokehPlot]:
    return [
        build_chart("determinant", "The square's area on the way", "From I to A", "Signed area"),
        build_chart("eigenvectors", "The eigenvalues are the roots", "λ", "det(A − λI)"),
        build_chart("dot_product", "Cosine similarity", "Angle (°)", "Cosine", x=(0, 180), y=(-1.15, 1.15)),
        build_chart("solve", "Each equation is a line of possible x", "x₁", "x₂"),
        build_chart(
            "svd", "The singular values are the most and least stretch", "Direction of x (°)", "|Ax|", x=(0, 360)
        ),
        build_chart("principal_axes", "What each line keeps", "Direction (°)", "Variance (%)", x=(0, 180), y=(0, 108)),
    ]


def figure() -> Figure:
    _, eigen, dot, solve, svd, cloud = map(when_topic, TOPICS.values())
    animated_topics, matrix_topics = (
        ("determinant", "eigenvectors", "solve"),
        ("determinant", "eigenvectors", "solve", "svd"),
    )
    point_controls = ("preset", "tool", "tilt", "flatten", "scaling", "clear", "load", "download", "seed")
    return Figure(
        LinearMap,
        title="Linear maps",
        summary="Drag the columns of a matrix and watch the plane follow: determinants, eigenvectors and the SVD.",
        subjects=["Eigenvectors", "Determinants", "Singular value decomposition", "Principal components"],
        hint="Drag a ring, type a matrix or change the topic.",
        hints={
            "Drag the white ring round until Ax lines up with x.": eigen,
            "Drag u or v until they stand at a right angle.": dot,
            "Drag the target b, or the columns that must reach it.": solve,
            "Drag the ring to turn the line, or move the points.": cloud,
        },
        description="A blue and an orange arrow, the columns of a matrix, carry a glowing grid with them. A wheel of "
        "colours on the unit circle stretches into an ellipse, and the unit square into a parallelogram.",
        stage=build_stage(),
        charts=build_charts(),
        headline=["headline", "note"],
        controls=[
            *(
                "topic",
                "example",
                "u",
                "v",
                "mapped",
                "matrix",
                "b",
                "direction",
                "progress",
                "moves",
                "tilt",
                "flatten",
            ),
            *points.build_controls(),
            Button("replay"),
        ],
        more=points.MORE_CONTROLS,
        when={name: condition | cloud for name, condition in points.build_conditions(LinearMap).items()}
        | dict.fromkeys(point_controls, cloud)
        | dict.fromkeys(("u", "v", "mapped"), dot)
        | {
            "example": when_topic(*matrix_topics),
            "matrix": when_topic(*matrix_topics, "dot_product"),
            "progress": when_topic(*animated_topics),
        }
        | {"b": solve, "direction": eigen, "moves": svd},
        readouts=[
            Readout("determinant", "Determinant", when=when_topic(*matrix_topics)),
            Readout("trace", "Trace", when=when_topic("determinant", "eigenvectors")),
            Readout("rank", "Rank", when=when_topic("determinant", "solve", "svd")),
            Readout("turned", "x turns by", "°", when=eigen),
            Readout("eigenvalue_1", "λ₁", when=eigen, colour=MAJOR),
            Readout("eigenvalue_2", "λ₂", when=eigen, colour=MINOR),
            Readout("cosine", "Cosine", when=dot),
            Readout("angle", "Angle", "°", when=dot),
            Readout("dot", "Dot product", when=dot),
            Readout("dot_before", "Before A", when=dot | {"mapped": [True]}),
            Readout("miss", "|Ax − b|", when=solve),
            Readout("sigma_1", "σ₁", when=svd, colour=MAJOR),
            Readout("sigma_2", "σ₂", when=svd, colour=MINOR),
            Readout("condition", "Condition", when=when_topic("solve", "svd")),
            Readout("share", "PC 1 keeps", "%", when=cloud),
            Readout("axis_angle", "Its angle", "°", when=cloud),
            Readout("variance_1", "Variance 1", when=cloud, colour=MAJOR),
            Readout("variance_2", "Variance 2", when=cloud, colour=MINOR),
            Readout("points", "Points", when=cloud),
        ],
        text=TEXT + points.HELP,
        source=[algebra, animation, model],
        poster=Poster(steps=0),
    )
