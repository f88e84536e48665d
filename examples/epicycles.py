import numpy as np

from livefig import Curve, Plot, interact, layer, theme

PERIOD_S = 12
SAMPLE_COUNT = 512
ANGLE = np.linspace(0, 2 * np.pi, 300)
BUTTERFLY = (np.exp(np.sin(ANGLE)) - 2 * np.cos(4 * ANGLE)) * np.exp(1j * ANGLE)


def compute_fourier_series(points):
    """Return the frequencies and coefficients of a path of complex `points`: the mean, and then the largest first."""
    loop = np.append(points, points[0])
    distance = np.append(0, np.abs(np.diff(loop)).cumsum())
    samples = np.interp(np.linspace(0, distance[-1], SAMPLE_COUNT, endpoint=False), distance, loop)
    coefficients = np.fft.fft(samples, norm="forward")
    order = np.append(0, 1 + np.argsort(-np.abs(coefficients[1:])))
    return np.fft.fftfreq(SAMPLE_COUNT, 1 / SAMPLE_COUNT)[order], coefficients[order]


def create_stage():
    stage = Plot(x=(-5, 5), y=(-3.2, 4.2), axes=False, equal=True, night=True)
    stage.line("x", "y", source=layer("input_path"), color=theme.FAINT, line_width=1.5)
    stage.circle("x", "y", "radius", source=layer("circles"), fill_alpha=0.05, line_alpha=0.5, color=theme.BLUE)
    stage.line("x", "y", source=layer("arm"), color=theme.INK, line_width=1.5)
    stage.line("x", "y", source=layer("trace"), color=theme.ORANGE, line_width=3, line_join="round")
    return stage


@interact(
    path=Curve(BUTTERFLY.real, BUTTERFLY.imag),
    circles=(1, 100),
    t=(0, PERIOD_S),
    plot=create_stage,
    hint="Draw any shape in one stroke.",
)
def fourier_epicycles(path, t, circles=40):
    r"""Circles that ride on circles can trace anything that you draw.

    A closed path is a sum of steady rotations, $z(t) = \sum_k c_k e^{2 \pi i k t / T}$, and each term is a circle of
    radius $|c_k|$. [Five circles](?circles=5) give the outline, and [a hundred](?circles=100) find the corners.
    """
    x, y = path
    frequencies, coefficients = (values[: circles + 1] for values in compute_fourier_series(x + 1j * y))
    times = np.linspace(0, t / PERIOD_S, SAMPLE_COUNT)
    terms = coefficients * np.exp(2j * np.pi * np.outer(times, frequencies))
    joints, trace = terms[-1].cumsum(), terms.sum(axis=1)
    return {
        "circles": {"x": joints.real[:-1], "y": joints.imag[:-1], "radius": np.abs(coefficients[1:])},
        "arm": {"x": joints.real, "y": joints.imag},
        "trace": {"x": trace.real, "y": trace.imag},
    }
