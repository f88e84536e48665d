import numpy as np

from livefig import interact


@interact(frequency=(1.0, 5.0))
def ripple(frequency=2.0):
    x = np.linspace(0, 1, 50)
    return x, np.sin(frequency * x)
