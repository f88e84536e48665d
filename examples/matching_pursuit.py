import numpy as np

from livefig import Curve, Plot, interact, layer, theme

X = np.linspace(0, 1, 200)


def compute_gabor_atom(center, width, cycles=0, phase=0):
    """Return a cosine under a Gaussian window, with `cycles` periods in each `width`."""
    offset = (X - center) / width
    return np.exp(-np.pi * offset**2) * np.cos(2 * np.pi * cycles * offset + phase)


SHAPES = [(0, 0), *((cycles, phase) for cycles in (1, 2, 3, 4) for phase in (0, np.pi / 2))]
WINDOWS = [(center, 2 / count) for count in (4, 8, 16, 32) for center in np.linspace(0, 1, count + 1)]
DICTIONARIES = {
    "Gabor": [compute_gabor_atom(*window, *shape) for window in WINDOWS for shape in SHAPES],
    "Bumps": [compute_gabor_atom(*window) for window in WINDOWS],
    "Cosines": [np.cos(np.pi * k * X) for k in range(100)],
}
SIGNAL = 0.8 * np.exp(-40 * np.abs(X - 0.15)) + np.sin(50 * X**3) * np.sin(np.pi * X) ** 2 * 0.8


def pursue_matches(signal, dictionary, atom_count):
    """Matching pursuit (Mallat and Zhang 1993). Return a row for each chosen atom, scaled by its weight."""
    unit_atoms = dictionary / np.linalg.norm(dictionary, axis=1, keepdims=True)
    residual, components = signal, []
    for _ in range(atom_count):
        weights = unit_atoms @ residual
        best = np.abs(weights).argmax()
        components.append(weights[best] * unit_atoms[best])
        residual = residual - components[-1]
    return np.array(components)


def create_stage():
    stage = Plot(x=(-0.03, 1.03), y=(-3.6, 1.3), axes=False)
    stage.multi_line("xs", "ys", source=layer("atoms"), color=theme.GREEN, line_width=1.5, legend_label="Atoms")
    stage.line("x", "y", source=layer("data"), color=theme.BLUE, line_width=2.5, legend_label="Their sum")
    stage.legend.orientation = "horizontal"
    return stage


@interact(curve=Curve(X, SIGNAL), atoms=(1, 24), dictionary=DICTIONARIES, plot=create_stage, aspect=4 / 3)
def matching_pursuit(curve, dictionary, atoms=10):
    """A few well-chosen atoms describe a curve of 200 numbers.

    Each round picks the atom that is most like what is left of the curve, and subtracts it. The atoms are stacked
    below in that order. [Cosines](?dictionary=Cosines) are a poor match for anything brief.
    """
    x, y = curve
    components = pursue_matches(y, np.array(dictionary), atoms)
    approximation = components.sum(axis=0)
    baselines = np.linspace(-1.5, -3.4, atoms)[:, None]
    return {
        "x": x,
        "y": approximation,
        "atoms": {"xs": [x] * atoms, "ys": baselines + 0.5 * components},
        "RMS_error": np.sqrt(np.mean((y - approximation) ** 2)),
    }
