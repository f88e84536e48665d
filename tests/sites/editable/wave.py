import math

import numpy as np

from livefig import interact

UNUSED = math.tau
POINT_COUNT = 5


@interact(frequency=(0.5, 5.0), title="A wave")
def wave(frequency=1.0):
    t = np.linspace(0, 1, POINT_COUNT)
    return {"time": t, "height": np.sin(frequency * t), "peak": 2 * frequency}
