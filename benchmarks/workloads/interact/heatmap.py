import numpy as np

from livefig import interact


@interact(frequency=(0.5, 5.0))
def heatmap(frequency: float = 1.0) -> np.ndarray:
    x = np.linspace(-3, 3, 200)
    return np.outer(np.sin(frequency * x), np.cos(2 * frequency * x))
