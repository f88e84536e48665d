"""The dashboard of the sound figure: from a waveform to MFCCs, and a classifier that the reader teaches."""

from typing import Any

from bokeh.core.properties import field
from bokeh.palettes import Magma256
from bokeh.plotting import figure as BokehPlot

from sims.audio import fft, mel, mfcc, synthesis
from sims.figures.sound import SoundLab, classifier, listener, model

from .. import Button, Figure, Hint, Plot, Poster, Readout, SoundInput, SoundOutput, layer, plots, theme
from ..plots import ROUND_LINE_STYLE, create_text_style, map_label_colours

TEXT = r"""
## How it works

A vowel is a buzz from the vocal folds, shaped by the mouth. The buzz sets the pitch, and makes the fine stripes of the
spectrogram. The mouth resonates at a few frequencies, the *formants*, which make the broad bright bands. The lowest
two, F1 and F2, are nearly enough to name the vowel. The synthetic voice here is just that: pulses, passed through
resonators. To recognise a sound, we want to keep the shape and lose the pitch.

**1. The waveform** is cut into frames of $N = 512$ samples, or 32 ms. Each is faded in and out by a window $w$, the
dashed curve. The pane is scaled to the frame's peak.

**2. The spectrum** is the power at each frequency, found by a fast Fourier transform:

$$P_k = \Big| \sum_{n=0}^{N-1} w_n\, x_n\, e^{-2\pi i k n / N} \Big|^2$$

**3. Mel filters** pool that power into bands. The ear tells low frequencies apart better than high ones, so the
triangles $H_m$ are evenly spaced in *mels*, and widen to the right. Each is drawn as tall as its level $L_m$:

$$\text{mel}(f) = 2595 \log_{10}(1 + f / 700), \qquad L_m = 10 \log_{10} \sum_k H_{mk} P_k$$

**4. The MFCCs**, or mel-frequency cepstral coefficients, describe those $M$ levels as a sum of cosines:

$$c_j = \sqrt{2 / M}\, \sum_{m=0}^{M-1} L_m \cos\frac{\pi j (m + 1/2)}{M}$$

The first is the spectrum's tilt, and later ones are ever finer ripples. Their bars have a square-root scale. The smooth
curve over the spectrum is rebuilt from those that are kept.
Loudness only adds a constant to every level, which changes none of them.

**5. The classifier** stores the MFCCs of every frame that it was taught. A new frame's nearest neighbours among them
vote, and five frames are pooled. A neighbour that is too far away votes for none, and silence is neither taught nor
classified. The map shows the two directions in which the examples vary most, but distances use all of the MFCCs.

## Teach it your own sounds

Turn on the microphone, press *Teach A*, and hold a sound for a second: a vowel, a hum, a whistle or a hiss. Teach
another as B. Now make either one. If it hesitates, teach the same class again at another pitch. With no microphone,
teach it the synthetic sounds, or a file for each class. What you teach stays in this browser, and is in no link.

## Things to try

These use the built-in examples, so press *Forget* if you have taught your own.

- [Raise the pitch of “ah”](?source=hod&pitch=200). The stripes spread out, but the smooth curve and the guess hold.
- [Whisper it](?source=hod&whisper=true). There are no stripes at all, and it is still “ah”.
- [Shorten the vocal tract](?source=hod&tract=12) to a child's. Every formant rises, and it no longer knows the vowel.
- [Keep two coefficients](?source=heed&coefficients=2), and the curve is too smooth to show any formant.
  [Keep 24 of 64 filters](?source=heed&coefficients=24&filters=64&pitch=260) at a high pitch, and it starts to follow
  the lowest harmonics, which belong to the pitch and not to the vowel.
- [A hiss](?source=hiss) is like nothing that it knows. [Make it tolerant](?source=hiss&tolerance=30), and it names a
  class anyway.

The formants are the means for men in Peterson and Barney, *Control Methods Used in a Study of the Vowels* (1952). The
resonators follow Klatt, *Software for a Cascade/Parallel Formant Synthesizer* (1980). MFCCs are from Davis and
Mermelstein (1980).
"""

#: Classes A to D, then no class, then silence.
LABEL_COLOURS = (theme.BLUE, theme.ORANGE, theme.GREEN, theme.PURPLE, theme.MUTED, theme.MUTED)
#: For text on each of those.
LABEL_TEXT_COLOURS = (theme.PAPER, "#14120e", theme.PAPER, "#14120e", theme.PAPER, theme.PAPER)
#: For what the mel filters and the MFCCs keep of the spectrum.
FEATURE_COLOUR = theme.RED
BOX = ("left", "right", "top", "bottom")


def draw_text(plot: BokehPlot, name: str, anchor: Any, size_px: float, colour: Any, **style: Any) -> None:
    plot.text("x", "y", source=layer(name), anchor=anchor, **create_text_style(size_px, colour, **style))


def draw_background(plot: BokehPlot) -> None:
    """These layers seldom change, and come first so that the stage caches them in one bitmap."""
    plot.quad(*BOX, source=layer("panes"), fill_color=theme.PAPER, line_color=theme.RULE, border_radius=3)
    draw_text(plot, "titles", "bottom_left", 12, theme.INK, y_offset=-5, text_font_style="bold")
    draw_text(plot, "x_ticks", field("anchor"), 10, theme.MUTED, y_offset=3)
    draw_text(plot, "orders", "top_center", 10, theme.MUTED, y_offset=3)
    draw_text(plot, "y_ticks", "center_right", 10, theme.MUTED, x_offset=-4)
    plot.patch("x", "y", source=layer("vowel_outline"), fill_color=theme.SURFACE, line_color=theme.RULE)
    plot.scatter("x", "y", source=layer("words"), size=4, color=theme.MUTED)
    draw_text(plot, "words", "top_center", 10, theme.INK, y_offset=3)
    plot.line("x", "y", source=layer("window"), color=theme.FAINT, line_dash=[3, 3])
    colours = map_label_colours(LABEL_COLOURS)
    plot.scatter("x", "y", source=layer("examples"), size=5, fill_color=colours, fill_alpha=0.55, line_color=None)
    draw_text(plot, "class_names", "bottom_center", 12, theme.INK, y_offset=-4, text_font_style="bold")
    plot.segment("x", "y", "right", "y", source=layer("vote_rows"), color=theme.RULE, line_width=8)
    draw_text(plot, "vote_rows", "center_right", 11, theme.INK, x_offset=-6)


def draw_history(plot: BokehPlot) -> None:
    plots.field(plot, layer("spectrogram"), Magma256[::4])
    plot.quad(*BOX, source=layer("ribbon"), fill_color=map_label_colours(LABEL_COLOURS), line_color=None)
    draw_text(plot, "ribbon", "center", 10, map_label_colours(LABEL_TEXT_COLOURS), text_font_style="bold")
    plot.line("x", "y", source=layer("cursor"), color="#ffffff", line_width=1.5)


def draw_analysis(plot: BokehPlot) -> None:
    plot.line("x", "y", source=layer("waveform"), color=theme.INK, line_width=1)
    plot.line("x", "y", source=layer("spectrum"), color=theme.MUTED, line_width=1)
    plot.line("x", "y", source=layer("envelope"), color=FEATURE_COLOUR, line_width=2.2, **ROUND_LINE_STYLE)
    plot.patch("x", "y", source=layer("filters"), color=FEATURE_COLOUR, fill_alpha=0.25, line_width=1)
    plot.quad(*BOX, source=layer("mfcc"), fill_color=FEATURE_COLOUR, line_color=None)
    plot.scatter("x", "y", source=layer("vowel"), size=17, color=FEATURE_COLOUR, fill_alpha=0.3, line_width=2.5)


def draw_guess(plot: BokehPlot) -> None:
    colours = map_label_colours(LABEL_COLOURS)
    plot.line("x", "y", source=layer("trail"), color=theme.FAINT, line_width=1.5, **ROUND_LINE_STYLE)
    plot.line("x", "y", source=layer("links"), color=theme.INK, line_width=1, alpha=0.6)
    plot.scatter("x", "y", source=layer("current"), size=12, fill_color=colours, line_color=theme.INK, line_width=2)
    plot.segment("x", "y", "right", "y", source=layer("votes"), line_color=colours, line_width=8)
    style: dict[str, Any] = {"background_fill_color": colours, "padding": (7, 3), "border_radius": 5}
    text_colours = map_label_colours(LABEL_TEXT_COLOURS)
    draw_text(plot, "guess", "top_left", 14, text_colours, x_offset=4, y_offset=4, text_font_style="bold", **style)


def build_stage() -> BokehPlot:
    plot = Plot(x=(0, 1), y=(0, 1), axes=False, equal=True)
    for draw in draw_background, draw_history, draw_analysis, draw_guess:
        draw(plot)
    return plot


def figure() -> Figure:
    return Figure(
        SoundLab,
        title="The shape of a sound",
        summary="Speak or whistle, see the dozen numbers that a machine hears, and teach it to tell your sounds apart.",
        subjects=["Spectrograms", "MFCCs", "Nearest neighbours"],
        hint=Hint(
            "Drag a vowel round the chart, or point at a moment of the spectrogram.",
            touch="Drag a vowel round the chart, or tap a moment of the spectrogram.",
        ),
        description="A spectrogram of the last three seconds, with the classifier's guess under each moment, and a "
        "chart of vowels. Five panes follow one frame: its waveform, its spectrum, the mel filters, the MFCCs, and its "
        "nearest neighbours among the taught examples, with their votes.",
        stage=build_stage(),
        aspect=10 / 7,
        narrow_aspect=0.54,
        controls=[
            SoundInput("load_sound", "Sound file", max_duration_s=20),
            *(Button(f"teach_{name.lower()}", f"Teach {name}") for name in "ABCD"),
            Button("forget"),
            "source",
            SoundOutput("get_sound", "Hear it"),
            "pitch",
            "coefficients",
            "filters",
        ],
        when={name: {"source": ["custom"]} for name in ("f1", "f2")},
        readouts=[Readout("guess", "Guess"), Readout("level_db", "Level", "dBFS")],
        key=[Readout("advice", "")],
        text=TEXT,
        source=[mfcc, mel, fft, synthesis, classifier, listener, model],
        poster=Poster(steps=20),
    )
