import numpy as np

from livefig import Point, interact, theme

X, Y = np.meshgrid(np.linspace(-8, 8, 270), np.linspace(-4.4, 4.4, 150))
PALETTE = [theme.BLUE, theme.SURFACE, theme.RED]


@interact(
    first=Point(-1.5, 0), second=Point(1.5, 0), wavelength=(0.5, 3.0), equal=True, z_range=(-2, 2), palette=PALETTE
)
def interference(first, second, t, wavelength=1.2, in_phase=True):
    """Ripples spread from two sources, and cancel wherever a crest meets a trough.

    They cancel along hyperbolas, where the distances to the sources differ by an odd number of half wavelengths.
    [Put the sources out of phase](?in_phase=false), and the calm lines trade places with the rough ones.
    """

    def compute_wave(source):
        distance = np.hypot(X - source[0], Y - source[1])
        return np.cos(2 * np.pi * (distance / wavelength - t))

    sign = 1 if in_phase else -1
    return {"x": X, "y": Y, "height": compute_wave(first) + sign * compute_wave(second)}
