import numpy as np

from livefig import interact

X, Y = np.meshgrid(np.linspace(0, 1, 61), np.linspace(0, 1, 61))


def compute_mode(m, n):
    return np.sin(m * np.pi * X) * np.sin(n * np.pi * Y)


@interact(m=(1, 6), n=(1, 6), mix=(-1.0, 1.0), t=(0, 4), z_range=(-1, 1), hint="Drag to look from another side.")
def square_drum(t, m=1, n=4, mix=1.0):
    r"""A standing wave on a square membrane, slowed to one cycle in four seconds.

    The mode $\sin(m \pi x) \sin(n \pi y)$ has the same pitch as its mirror image, so any mix of the two is a standing
    wave too. Compare [one mode alone](?m=2&n=3&mix=0) with [a ring](?m=1&n=3&mix=1).
    """
    shape = (compute_mode(m, n) + mix * compute_mode(n, m)) / (1 + abs(mix))
    pitch_ratio = np.hypot(m, n) / np.hypot(1, 1)
    return {"x": X, "y": Y, "z": shape * np.cos(2 * np.pi * t / 4), "pitch_ratio": pitch_ratio}
