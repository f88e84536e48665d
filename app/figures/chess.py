"""Chess: play an engine, and see what each of its techniques saves."""

from typing import Any

from bokeh.core.properties import field
from bokeh.plotting import figure as BokehPlot

from sims.chess import evaluation, moves, negamax, search
from sims.figures.chess import model
from sims.figures.chess.model import DEFAULT_VIEW, Chess

from .. import Button, Figure, Plot, Poster, Readout, layer, plots, theme
from ..plots import create_text_style, map_label_colours

TEXT = r"""
## How it works

The engine tries every move, every reply, and so on to a fixed depth. There it scores each position $p$ by its material
and by where the pieces stand. What is good for one side is bad for the other, so **minimax** is one rule for both:

$$v(p, d) = \max_{m}\; -v(p \cdot m,\; d - 1)$$

The disc is that tree. The position is at the centre, each ring is one move further on, and the search runs clockwise
from the top. A branch is as wide as the work that it took. With $b$ moves to choose from, minimax visits about $b^d$
nodes. Each row of the chart searches the same position with one more technique than the row above.

| Technique | Idea | Same value |
| --- | --- | --- |
| Alpha-beta | Once one reply refutes a move, skip the other replies: a **cutoff**. | yes |
| Move ordering | Try likely refutations first: an earlier best move, big captures, an earlier refutation. | yes |
| Transposition table | Different orders of moves reach one position, so remember its value. | yes |
| Iterative deepening | Search to depth 1, then 2, and so on. Each pass orders the moves of the next. | yes |
| Aspiration windows | Guess that the value is close to an earlier pass's. If it is not, search again. | yes |
| Null moves | If a side is doing well enough even after passing, assume a cutoff. | no |
| Quiescence | At the last ring, play out the captures before scoring. This adds nodes, and prevents blunders. | no |

With perfect ordering, alpha-beta scores only

$$b^{\lceil d/2 \rceil} + b^{\lfloor d/2 \rfloor} - 1$$

positions, so it sees twice as far for the same work. Iterative deepening and aspiration windows are bets, and in a
shallow search the chart often shows them losing.

Values are in pawns, for White, and #2 is mate in two. The engine stops at a budget of nodes, so it always answers
quickly, and always in the same way.

## Things to try

- [Search with plain minimax](?position=start&techniques=). It takes 206,604 nodes to look four moves ahead.
- [Add only alpha-beta](?position=start&techniques=alpha_beta). The value is the same, for a twentieth of the work.
- [Stop in the middle of a trade](?position=horizon&depth=1&techniques=alpha_beta,ordering). The queen takes a defended
  pawn. Switch on quiescence, and it sees the recapture.
- [Lock the pawns](?position=pawns&depth=8). Only the kings can move, so the table saves most of what is left.
- [Find a queen sacrifice](?position=mate), which mates in two.
- [Promote with care](?position=promotion). A new queen is stalemate.
- [Look six moves into a middlegame](?position=italian&depth=6). Here both bets pay off.

Minimax for chess is due to Shannon (1950), and the analysis of alpha-beta to Knuth and Moore (1975).
"""

#: In the order of the colours in `sims.figures.chess.view.board`.
SQUARE_COLOURS = (
    theme.pair("#9db4c4", "#62798c"),
    theme.pair("#eef0ea", "#a9b6bf"),
    "#f2cf5b",
    "#57b894",
    "#e8502a",
    "#f7f3e3",
)
PIECE_FILLS, PIECE_OUTLINES = ("#fffdf6", "#3a3f4b"), ("#23262e", "#0b0c10")
#: By the kind of node in `sims.chess.negamax`.
NODE_COLOURS = (theme.BLUE, theme.FAINT, theme.RED, theme.GREEN, theme.PURPLE)
QUIESCENCE_COLOUR = theme.pair("#62bfd0", "#3d9aa8")
TEXT_COLOURS = (theme.INK, theme.MUTED, theme.pair("#067458", "#36c9a0"), theme.pair("#b04014", "#f67c4f"))


def draw_board(plot: BokehPlot) -> None:
    def draw_squares(name: str, **style: Any) -> None:
        fill = map_label_colours(SQUARE_COLOURS, "colour")
        plot.rect("x", "y", "size", "size", source=layer(name), fill_color=fill, **{"line_color": None} | style)

    def draw_pieces(name: str) -> None:
        fill, outline = map_label_colours(PIECE_FILLS, "side"), map_label_colours(PIECE_OUTLINES, "side")
        plot.patches(
            "xs", "ys", source=layer(name), fill_color=fill, line_color=outline, line_width=1.2, line_join="round"
        )

    draw_squares("squares")
    draw_squares("highlights", fill_alpha=0.65)
    plot.text("x", "y", source=layer("coordinates"), anchor="center", **create_text_style(9, "#1f2c38"))
    plot.circle("x", "y", "radius", source=layer("targets"), fill_color="#0a7d5c", fill_alpha=0.55, line_color=None)
    draw_pieces("pieces")
    plot.patches("xs", "ys", source=layer("arrow"), fill_color=theme.ORANGE, fill_alpha=0.85, line_color=None)
    draw_squares("promotion_squares", line_color="#0a7d5c", line_width=2)
    draw_pieces("promotion_pieces")
    draw_pieces("dragged_piece")


def build_stage() -> BokehPlot:
    plot = Plot(x=DEFAULT_VIEW[:2], y=DEFAULT_VIEW[2:4], axes=False, equal=True)
    # What is constant during a search comes first, so that it is painted from one bitmap.
    titles = {"source": layer("titles"), "anchor": "bottom_left"}
    plot.text("x", "y", "title", y_offset=-21, **titles, **create_text_style(14, theme.INK, text_font_style="bold"))
    plot.text("x", "y", "subtitle", y_offset=-5, **titles, **create_text_style(12, theme.MUTED))
    plot.line("x", "y", source=layer("rings"), color=theme.RULE)
    plot.line("x", "y", source=layer("all_edges"), color=theme.FAINT, line_width=0.6, alpha=0.5)
    plot.text("x", "y", source=layer("move_labels"), anchor="center", **create_text_style(11, theme.MUTED))
    text_style = create_text_style(11, map_label_colours(TEXT_COLOURS, "colour"), anchor=field("anchor"))
    plot.text("x", "y", source=layer("chart_labels"), **text_style)
    switch_fill = map_label_colours((theme.SURFACE, theme.BLUE), "is_enabled")
    plot.scatter(
        "x", "y", source=layer("switches"), marker="square", size=8, fill_color=switch_fill, line_color=theme.BLUE
    )
    draw_board(plot)
    plot.quad("left", "right", "top", "bottom", source=layer("bars"), color=theme.BLUE, alpha=0.25, line_color=None)
    plot.text("x", "y", source=layer("bar_numbers"), **text_style)
    plot.line("x", "y", source=layer("edges"), color=theme.BLUE, line_width=0.7, alpha=0.8)
    plot.line("x", "y", source=layer("quiescence_edges"), color=QUIESCENCE_COLOUR, line_width=0.8)
    plots.discs(plot, layer("nodes"), map_label_colours(NODE_COLOURS, "kind"))
    plot.line("x", "y", source=layer("best_line"), color=theme.ORANGE, line_width=3, line_cap="round")
    return plot


def figure() -> Figure:
    return Figure(
        Chess,
        title="Chess",
        summary="Play an engine, watch its search tree grow, and see what each of its techniques saves.",
        subjects=["Minimax", "Alpha-beta pruning", "Transposition tables", "Iterative deepening"],
        hint="Drag a piece, or click it and then a square. To switch a technique, click its row in the chart.",
        description="A chessboard, the engine’s search tree drawn as a disc with the current position at its centre, "
        "and a bar chart of the nodes that minimax visits as each of seven techniques is added.",
        stage=build_stage(),
        aspect=1.64,
        narrow_aspect=0.43,
        controls=["techniques", "depth", "position", "fen", Button("new_game"), Button("swap_sides")],
        key=[
            Readout("best_move", "Best line", colour=theme.ORANGE),
            Readout("cutoffs", "Cutoffs", colour=theme.RED),
            Readout("table_hits", "Table hits", colour=theme.GREEN),
            Readout("null_move_cutoffs", "Null moves", colour=theme.PURPLE),
            Readout("quiescence_nodes", "Quiescence", colour=QUIESCENCE_COLOUR),
        ],
        text=TEXT,
        source=[negamax, search, evaluation, moves, model],
        poster=Poster(steps=360, settings={"position": "italian"}, preview=range(180)),
    )
